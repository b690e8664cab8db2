#include <picture.h>

#define MAX_RADIUS 16

// A work-item makes a column of RUN pixels, as @tile says.
#define RUN 4

// Once these functions are inlined, every index is a constant: the arrays are registers, and comparisons that cannot affect a median are dropped.
#define INLINE __attribute__((always_inline))

// Batcher's odd-even merge of the sorted runs v[-before..-1] and v[0..after-1], of up to 10 values each.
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

INLINE void put(float4 *to, const float4 *from, int count) {
    #pragma unroll
    for (int i = 0; i < 10; i++)
        if (i < count) to[i] = from[i];
}

INLINE void join(float4 *to, const float4 *a, int in_a, const float4 *b, int in_b) {
    put(to, a, in_a);
    put(to + in_a, b, in_b);
    merge(to + in_a, in_a, in_b);
}

// Reads the 3 or 5 pixels around p, in order of value.
INLINE void sorted_row(float4 *row, read_only image2d_t src, int2 p, int side) {
    #pragma unroll
    for (int i = 0; i < 5; i++)
        if (i < side) row[i] = read_imagef(src, nearest, p + (int2)(i - side / 2, 0));
    merge(row + 1, 1, 1);
    merge(row + 2, 2, 1);
    if (side == 3) return;
    merge(row + 4, 1, 1);
    merge(row + 3, 3, 2);
}

// Windows of side 3 or 5. Each row is sorted once. Two pixels, one above the other, share all rows but one, and of those
// only the side + 1 middle values can be a median. Each pixel merges these with the row that is its own.
INLINE void by_network(read_only image2d_t src, write_only image2d_t dst, int2 p, int side) {
    float4 rows[RUN + 4][5], pairs[RUN / 2 + 1][10], four[20], last[11];
    int radius = side / 2;
    #pragma unroll
    for (int i = 0; i < 4; i++)
        if (i < side - 1) sorted_row(rows[i], src, p + (int2)(0, i - radius), side);
    if (side == 5) join(pairs[0], rows[1], 5, rows[2], 5);

    #pragma unroll
    for (int y = 0; y < RUN; y += 2) {
        int low = y + side - 1;
        sorted_row(rows[low], src, p + (int2)(0, y + radius), side);
        sorted_row(rows[low + 1], src, p + (int2)(0, y + radius + 1), side);
        join(pairs[y / 2 + 1], rows[low - 1], side, rows[low], side);
        if (side == 5) join(four, pairs[y / 2], 10, pairs[y / 2 + 1], 10);
        else put(four, pairs[y / 2 + 1], 6);
        #pragma unroll
        for (int i = 0; i < 2; i++) {
            join(last, four + side * side / 2 - side, side + 1, rows[y + i * side], side);
            if (p.y + y + i < get_image_height(dst)) write_imagef(dst, p + (int2)(0, y + i), last[side]);
        }
    }
}

// Turns a float's bits into an integer of the same order, and back.
int4 ordinal(int4 bits) { return bits ^ (bits >> 31 & INT_MAX); }

// Any window. Each sweep halves the span that holds the median, and draws its ends in to values that occur.
float4 by_bisection(read_only image2d_t src, int2 p, int radius) {
    int4 low = INT_MIN, high = INT_MAX;
    while (any(low < high)) {
        int4 guess = hadd(low, high), count = 0, below = low, above = high;
        for (int y = -radius; y <= radius; y++) {
            for (int x = -radius; x <= radius; x++) {
                int4 v = ordinal(as_int4(read_imagef(src, nearest, p + (int2)(x, y)))), within = v <= guess;
                count -= within;
                below = within ? max(below, v) : below;
                above = within ? above : min(above, v);
            }
        }
        int4 enough = count > 2 * radius * (radius + 1);
        low = enough ? low : above;
        high = enough ? below : high;
    }
    return as_float4(ordinal(low));
}

// Gives each channel its median over a square of side 2 radius + 1. Edges are clamped.
// @tile 1x4 @checks_bounds @writes_all
kernel void median(read_only image2d_t src, write_only image2d_t dst,
                   int radius) // In pixels, up to 16. 1 and 2 are by far the fastest. @default 1 @range 0 8
{
    int2 size = get_image_dim(dst), p = here() * (int2)(1, RUN);
    if (beyond(p, size)) return;

    if (radius == 1) by_network(src, dst, p, 3);
    else if (radius == 2) by_network(src, dst, p, 5);
    else
        for (int end = min(p.y + RUN, size.y); p.y < end; p.y++) write_imagef(dst, p, by_bisection(src, p, clamp(radius, 0, MAX_RADIUS)));
}
