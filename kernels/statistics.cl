#include <subgroup.h>
#include <picture.h>

// Each of GROUPS work-groups takes every GROUPSth row, and then one group pools their results.
#define GROUPS 256
#define ITEMS 256
#define BATCH 4

#define VALUES 2
#define STANDARDIZE 1

// squares is the sum of squared distances from the mean, which unlike a sum of squares keeps its digits.
typedef struct { float4 count, low, high, mean, squares; } summary;

float channel(float4 v, int c) { return c == 0 ? v.x : c == 1 ? v.y : c == 2 ? v.z : v.w; }

// Writes the summary of a whole work-group, as five float4.
__attribute__((always_inline)) void pool(subgroup_t team, summary own, global float *to) {
    #pragma unroll 1
    for (int c = 0; c < 4; c++, to++) {
        float own_count = channel(own.count, c), own_mean = channel(own.mean, c);
        float count = workgroup_reduce_add(team, own_count);
        float low = workgroup_reduce_min(team, channel(own.low, c)), high = workgroup_reduce_max(team, channel(own.high, c));
        float base = count > 0.0f ? low : 0.0f;
        float mean = base + workgroup_reduce_add(team, (own_mean - base) * (own_count / max(count, 1.0f)));
        float squares = workgroup_reduce_add(team, channel(own.squares, c) + own_count * (own_mean - mean) * (own_mean - mean));
        if (workgroup_item() == 0) to[0] = count, to[4] = low, to[8] = high, to[12] = mean, to[16] = squares;
    }
}

// Finds each channel's lowest and highest value, mean and standard deviation, leaving out what is not finite, and levels the colours by them.
// @resizes @then statistics_pool @count 65536
__attribute__((reqd_work_group_size(ITEMS, 1, 1)))
kernel void statistics(read_only image2d_t src,
                       global float4 *parts) // @bind scratch,count=1280
{
    SUBGROUP(team, ITEMS);
    int2 size = get_image_dim(src);
    summary s = {(float4)(0.0f), (float4)(INFINITY), (float4)(-INFINITY), (float4)(0.0f), (float4)(0.0f)};
    for (int y = get_group_id(0); y < size.y; y += GROUPS) {
        for (int x = get_local_id(0); x < size.x; x += BATCH * ITEMS) {
            float4 batch[BATCH];
            #pragma unroll
            for (int i = 0; i < BATCH; i++) batch[i] = read_imagef(src, nearest, (int2)(x + i * ITEMS, y));
            #pragma unroll
            for (int i = 0; i < BATCH; i++) {
                int4 counts = x + i * ITEMS < size.x ? isfinite(batch[i]) : (int4)(0);
                float4 c = counts ? batch[i] : s.mean, step = c - s.mean;
                s.count -= convert_float4(counts);
                s.low = counts ? min(s.low, c) : s.low;
                s.high = counts ? max(s.high, c) : s.high;
                s.mean += step / max(s.count, 1.0f);
                s.squares += step * (c - s.mean);
            }
        }
    }
    pool(team, s, (global float *)(parts + 5 * get_group_id(0)));
}

// @then statistics_show @count 256
__attribute__((reqd_work_group_size(GROUPS, 1, 1)))
kernel void statistics_pool(global const float4 *parts, // @bind scratch,count=1280
                            global float4 *whole)       // @bind scratch,count=5
{
    SUBGROUP(team, GROUPS);
    global const float4 *part = parts + 5 * get_local_id(0);
    pool(team, (summary){part[0], part[1], part[2], part[3], part[4]}, (global float *)whole);
}

// @checks_bounds @writes_all
kernel void statistics_show(read_only image2d_t src, write_only image2d_t dst,
                            global const float4 *whole, // @bind scratch,count=5
                            int2 size,                  // @bind size
                            int2 from,                  // @bind size:src
                            // Stretch fills 0 to 1. Standardize gives a mean of 0.5 and a deviation of 0.2. Values gives the four numbers, a column each: use --size 4x1.
                            // @menu Stretch, Standardize, Values @default 0
                            int show)
{
    int2 p = here();
    if (beyond(p, size)) return;

    int4 some = whole[0] > 0.0f;
    float4 low = some ? whole[1] : 0.0f, high = some ? whole[2] : 0.0f, mean = whole[3], deviation = sqrt(whole[4] / max(whole[0], 1.0f));
    if (show == VALUES) {
        int column = 4 * p.x / size.x;
        write_imagef(dst, p, column == 0 ? low : column == 1 ? high : column == 2 ? mean : deviation);
        return;
    }
    float4 c = read_imagef(src, nearest, (2 * p + 1) * from / (2 * size));
    float4 levelled = show == STANDARDIZE ? 0.5f + 0.2f * (c - mean) / deviation : (c - low) / (high - low);
    write_imagef(dst, p, (float4)((high > low ? levelled : c).xyz, c.w));
}
