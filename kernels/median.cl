#include <alpha.h>

#define MAX_RADIUS 16

// Each work-item computes a row of RUN pixels, which must match the kernel's tile.
#define RUN 4

// Once these functions are inlined and their loops unrolled, every index is a constant. The arrays then become
// registers, and the compiler drops the comparisons that cannot affect a median.
#define INLINE __attribute__((always_inline))

// Merges the sorted runs v[-before..-1] and v[0..after-1], of up to 10 values each, by Batcher's odd-even merge.
INLINE void merge(float4 *v, int before, int after) {
    #pragma unroll
    for (int level = 4; level >= 0; level--) {
        #pragma unroll
        for (int i = -10; i < 10; i++) {
            int j = i + (1 << level);
            if (i < -before || j >= after || !(i & 1 << level)) continue;
            float4 low = fmin(v[i], v[j]);
            v[j] = fmax(v[i], v[j]);
            v[i] = low;
        }
    }
}

// Copies up to 10 values.
INLINE void copy_values(float4 *to, const float4 *from, int count) {
    #pragma unroll
    for (int i = 0; i < 10; i++)
        if (i < count) to[i] = from[i];
}

// Merges the sorted runs a and b into `to`.
INLINE void merge_into(float4 *to, const float4 *a, int count_a, const float4 *b, int count_b) {
    copy_values(to, a, count_a);
    copy_values(to + count_a, b, count_b);
    merge(to + count_a, count_a, count_b);
}

// Reads the column of 3 or 5 pixels that is centred on p, and sorts each channel.
INLINE void read_sorted_column(float4 *v, read_only image2d_t src, int2 p, int side, bool premultiply) {
    #pragma unroll
    for (int i = 0; i < 5; i++)
        if (i < side) v[i] = read_weighted(src, p + (i - side / 2) * DOWN, premultiply);
    merge(v + 1, 1, 1);
    merge(v + 2, 2, 1);
    if (side == 3) return;
    merge(v + 4, 1, 1);
    merge(v + 3, 3, 2);
}

// Filters RUN pixels with a window of side 3 or 5, using a sorting network. Each column is sorted once. The windows
// of two adjacent pixels share all their columns but one, and only the middle side + 1 of the shared values can be a
// median. Each pixel merges these values with the one column that it does not share.
// The function reports whether all the pixels that it read were opaque.
INLINE bool median_by_network(read_only image2d_t src, write_only image2d_t dst, int2 p, int width, int side,
                              bool premultiply) {
    float4 columns[RUN + 4][5];    // sorted columns
    float4 pairs[RUN / 2 + 1][10]; // pairs of adjacent columns, merged
    float4 common[20];             // the columns that two adjacent windows share, merged
    float4 candidates[11];         // the values that can be the median of one window
    int radius = side / 2;
    #pragma unroll
    for (int i = 0; i < 4; i++)
        if (i < side - 1) read_sorted_column(columns[i], src, p + (i - radius) * ACROSS, side, premultiply);
    if (side == 5) merge_into(pairs[0], columns[1], 5, columns[2], 5);

    #pragma unroll
    for (int x = 0; x < RUN; x += 2) {
        int next = x + side - 1;
        read_sorted_column(columns[next], src, p + (x + radius) * ACROSS, side, premultiply);
        read_sorted_column(columns[next + 1], src, p + (x + radius + 1) * ACROSS, side, premultiply);
        merge_into(pairs[x / 2 + 1], columns[next - 1], side, columns[next], side);
        if (side == 5) merge_into(common, pairs[x / 2], 10, pairs[x / 2 + 1], 10);
        else copy_values(common, pairs[x / 2 + 1], 6);
        #pragma unroll
        for (int i = 0; i < 2; i++) {
            merge_into(candidates, common + side * side / 2 - side, side + 1, columns[x + i * side], side);
            if (p.x + x + i < width)
                write_imagef(dst, p + (x + i) * ACROSS, premultiply ? to_straight(candidates[side]) : candidates[side]);
        }
    }

    // The first value of a sorted column has the lowest alpha, so the sum of those values shows whether all are opaque.
    float4 sum_of_minima = 0.0f;
    #pragma unroll
    for (int i = 0; i < RUN + 4; i++)
        if (i < RUN + side - 1) sum_of_minima += columns[i][0];
    return sum_of_minima.w == RUN + side - 1;
}

// Maps a float's bits to an integer that sorts in the same order as the float. The function is its own inverse.
int4 sortable_bits(int4 bits) { return bits ^ (bits >> 31 & INT_MAX); }

// Returns the median of a window of any size, by bisection. Each sweep over the window halves the range that contains
// the median, and then narrows the range further so that it ends on a value that occurs in the window.
INLINE float4 median_by_bisection(read_only image2d_t src, int2 p, int radius, bool premultiply) {
    int4 low = INT_MIN;
    int4 high = INT_MAX;
    while (any(low < high)) {
        int4 guess = hadd(low, high);
        int4 count = 0;
        int4 below = low;
        int4 above = high;
        for (int y = -radius; y <= radius; y++) {
            for (int x = -radius; x <= radius; x++) {
                int4 v = sortable_bits(as_int4(read_weighted(src, p + (int2)(x, y), premultiply)));
                int4 not_above = v <= guess;
                count -= not_above; // A true vector comparison is -1.
                below = not_above ? max(below, v) : below;
                above = not_above ? above : min(above, v);
            }
        }
        int4 median_not_above = count > 2 * radius * (radius + 1);
        low = median_not_above ? low : above;
        high = median_not_above ? below : high;
    }
    return as_float4(sortable_bits(low));
}

// Gives each channel its median over a square of side 2 radius + 1. Edges are clamped.
// @tile 4x1 @writes_all
kernel void median(read_only image2d_t src, write_only image2d_t dst,
                   int2 size,       // @bind size
                   int radius,      // In pixels. 1 and 2 are by far the fastest. @default 1 @range 0 8 @limit 0 16
                   int weigh_alpha) // Off treats alpha as data, like any other channel. @menu Off, On @default 1 @limit 0 1
{
    int2 p = here() * (int2)(RUN, 1);
    if (beyond(p, size)) return;

    radius = clamp(radius, 0, MAX_RADIUS);
    int end = min(p.x + RUN, size.x);

    // Pixels are filtered a second time, with weighting by alpha, only if they turn out not to be opaque.
    if (radius == 1) {
        bool opaque = median_by_network(src, dst, p, size.x, 3, false);
        if (weigh_alpha && !opaque) median_by_network(src, dst, p, size.x, 3, true);
    } else if (radius == 2) {
        bool opaque = median_by_network(src, dst, p, size.x, 5, false);
        if (weigh_alpha && !opaque) median_by_network(src, dst, p, size.x, 5, true);
    } else if (weigh_alpha && !all_opaque(src, p - radius, (int2)(end - 1, p.y) + radius)) {
        for (; p.x < end; p.x++) write_imagef(dst, p, to_straight(median_by_bisection(src, p, radius, true)));
    } else {
        for (; p.x < end; p.x++) write_imagef(dst, p, median_by_bisection(src, p, radius, false));
    }
}
