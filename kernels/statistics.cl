#include <subgroup.h>
#include <picture.h>

// Each of GROUPS work-groups summarises every GROUPS-th row, and then a single work-group pools their summaries.
// A device whose work-groups have fewer than ITEMS work-items launches more groups. The extra groups do nothing.
#define GROUPS 256
#define ITEMS 256
#define BATCH 4 // the pixels that a work-item reads at a time

// Items of the menu `show`.
#define VALUES 2
#define STANDARDIZE 1

// The statistics of a set of pixels, for each channel.
typedef struct {
    float4 count; // the sum of the pixels' weights
    float4 low, high, mean;
    // The weighted sum of squared distances from the mean. Unlike a plain sum of squares, it keeps its precision.
    float4 squares;
} summary;

// Replaces a count of zero in a division.
#define NO_COUNT 1e-30f

float channel(float4 v, int c) { return c == 0 ? v.x : c == 1 ? v.y : c == 2 ? v.z : v.w; }

// Pools the summaries of all the work-items of a work-group. If `wanted`, it writes the result to `to` as five float4.
__attribute__((always_inline)) void pool_work_group(subgroup_t team, summary own, global float *to, bool wanted) {
    #pragma unroll 1
    for (int c = 0; c < 4; c++, to++) {
        float own_count = channel(own.count, c);
        float own_mean = channel(own.mean, c);
        float count = workgroup_reduce_add(team, own_count);
        float low = workgroup_reduce_min(team, channel(own.low, c));
        float high = workgroup_reduce_max(team, channel(own.high, c));

        // The mean is summed relative to the lowest value, which keeps the terms small.
        float base = count > 0.0f ? low : 0.0f;
        float mean = base + workgroup_reduce_add(team, (own_mean - base) * (own_count / max(count, NO_COUNT)));
        float squares =
            workgroup_reduce_add(team, channel(own.squares, c) + own_count * (own_mean - mean) * (own_mean - mean));

        if (wanted && workgroup_item() == 0) {
            to[0] = count;
            to[4] = low;
            to[8] = high;
            to[12] = mean;
            to[16] = squares;
        }
    }
}

// Finds each channel's lowest and highest value, mean and standard deviation, leaving out what is not finite, and levels the colours by them.
// @resizes @then statistics_pool @count 65536 @group 256
kernel void statistics(read_only image2d_t src,
                       global float4 *parts, // @bind scratch,count=1280
                       int weigh_alpha)      // Off gives every pixel's colour the same weight. @menu Off, On @default 1 @limit 0 1
{
    SUBGROUP(team, ITEMS);
    int2 size = get_image_dim(src);
    int group = get_group_id(0);
    int items = get_local_size(0);
    int rows = group < GROUPS ? size.y : 0;
    summary s = {(float4)(0.0f), (float4)(INFINITY), (float4)(-INFINITY), (float4)(0.0f), (float4)(0.0f)};

    for (int y = group; y < rows; y += GROUPS) {
        for (int x = get_local_id(0); x < size.x; x += BATCH * items) {
            float4 batch[BATCH];
            #pragma unroll
            for (int i = 0; i < BATCH; i++) batch[i] = read_imagef(src, nearest, (int2)(x + i * items, y));

            // Add each pixel by the weighted form of Welford's algorithm.
            #pragma unroll
            for (int i = 0; i < BATCH; i++) {
                float alpha = weigh_alpha && batch[i].w < 1.0f ? batch[i].w : 1.0f;
                float4 weight = (float4)(alpha, alpha, alpha, 1.0f);
                int4 valid = x + i * items < size.x ? isfinite(batch[i]) & (weight > 0.0f) : (int4)(0);
                float4 c = valid ? batch[i] : s.mean;
                float4 delta = weight * (c - s.mean);
                s.count += valid ? weight : 0.0f;
                s.low = valid ? min(s.low, c) : s.low;
                s.high = valid ? max(s.high, c) : s.high;
                s.mean += delta / max(s.count, NO_COUNT);
                s.squares += delta * (c - s.mean);
            }
        }
    }
    pool_work_group(team, s, (global float *)(parts + 5 * min(group, GROUPS - 1)), group < GROUPS);
}

summary read_summary(global const float4 *parts, int i) {
    global const float4 *part = parts + 5 * i;
    return (summary){part[0], part[1], part[2], part[3], part[4]};
}

// Returns the summary of two sets together, by the pairwise update of Chan, Golub and LeVeque.
summary merge_summaries(summary a, summary b) {
    float4 count = a.count + b.count;
    float4 delta = b.mean - a.mean;
    float4 share = b.count / max(count, NO_COUNT);
    return (summary){
        count,
        min(a.low, b.low),
        max(a.high, b.high),
        a.mean + share * delta,
        a.squares + b.squares + a.count * share * delta * delta,
    };
}

// @then statistics_show @count 256 @group 256
kernel void statistics_pool(global const float4 *parts, // @bind scratch,count=1280
                            global float4 *whole)       // @bind scratch,count=5
{
    SUBGROUP(team, GROUPS);
    int item = get_local_id(0);
    int items = get_local_size(0);
    summary own = read_summary(parts, item);
    for (int i = item + items; i < GROUPS; i += items) own = merge_summaries(own, read_summary(parts, i));
    pool_work_group(team, own, (global float *)whole, get_group_id(0) == 0);
}

// @checks_bounds @writes_all
kernel void statistics_show(read_only image2d_t src, write_only image2d_t dst,
                            global const float4 *whole, // @bind scratch,count=5
                            int2 size,                  // @bind size
                            int2 from,                  // @bind size:src
                            // Stretch fills 0 to 1. Standardize gives a mean of 0.5 and a deviation of 0.2. Values gives the four numbers, a column each: use --size 4x1.
                            // @menu Stretch, Standardize, Values @numbers Values @default 0 @limit 0 2
                            int show)
{
    int2 p = here();
    if (beyond(p, size)) return;

    // `whole` holds the fields of a summary in order: count, low, high, mean and squares.
    int4 has_values = whole[0] > 0.0f;
    float4 low = has_values ? whole[1] : 0.0f;
    float4 high = has_values ? whole[2] : 0.0f;
    float4 mean = whole[3];
    float4 deviation = sqrt(whole[4] / max(whole[0], NO_COUNT));
    if (show == VALUES) {
        int column = 4 * p.x / size.x;
        write_imagef(dst, p, column == 0 ? low : column == 1 ? high : column == 2 ? mean : deviation);
        return;
    }

    float4 c = read_imagef(src, nearest, (2 * p + 1) * from / (2 * size));
    float4 levelled = show == STANDARDIZE ? 0.5f + 0.2f * (c - mean) / deviation : (c - low) / (high - low);
    write_imagef(dst, p, (float4)((high > low ? levelled : c).xyz, c.w));
}
