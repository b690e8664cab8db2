// Counting a picture's values, for histogram and equalize.
#ifndef KERNELSCOPE_BINS_H
#define KERNELSCOPE_BINS_H

#include <luma.h>
#include <picture.h>
#include <subgroup.h>

#define BINS 256

// A group of SIDE x SIDE work-items counts a square of the picture in local memory. Each takes TILE x TILE pixels, so its kernel has @tile 8x8.
#define SIDE 16
#define TILE 8

// Adds to four runs of counts: of red, green, blue, and alpha or luma. The end bins take what lies beyond them; NaN is not counted.
// bins is room for as many.
__attribute__((always_inline)) void count_values(read_only image2d_t src, global uint *counts, local uint *bins, float low, float high, bool by_luma) {
    for (int i = 0; i < 4; i++) bins[i * BINS + workgroup_item()] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    int2 size = get_image_dim(src);
    int2 first = (int2)(get_group_id(0), get_group_id(1)) * SIDE * TILE + (int2)(get_local_id(0), get_local_id(1));
    float scale = BINS / (high - low);
    for (int y = first.y; y < min(first.y + SIDE * TILE, size.y); y += SIDE) {
        float4 row[TILE];
        #pragma unroll
        for (int i = 0; i < TILE; i++) row[i] = read_imagef(src, nearest, (int2)(first.x + i * SIDE, y));
        #pragma unroll
        for (int i = 0; i < TILE; i++) {
            if (first.x + i * SIDE >= size.x) continue;
            float4 c = (float4)(row[i].xyz, by_luma ? luma(row[i].xyz) : row[i].w);
            int4 bin = convert_int4(fmin(fmax((c - low) * scale, 0.0f), BINS - 1.0f));
            if (!isnan(c.x)) atomic_inc(bins + bin.x);
            if (!isnan(c.y)) atomic_inc(bins + bin.y + BINS);
            if (!isnan(c.z)) atomic_inc(bins + bin.z + 2 * BINS);
            if (!isnan(c.w)) atomic_inc(bins + bin.w + 3 * BINS);
        }
    }

    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = workgroup_item(); i < 4 * BINS; i += SIDE * SIDE)
        if (bins[i] > 0) atomic_add(counts + i, bins[i]);
}

#endif
