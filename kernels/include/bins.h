// Counts a picture's values into bins. The built-ins histogram and equalize share this code.
#ifndef KERNELSCOPE_BINS_H
#define KERNELSCOPE_BINS_H

#include <luma.h>
#include <picture.h>
#include <subgroup.h>

#define BINS 256

// A work-group of up to SIDE x SIDE work-items counts a rectangle of the picture in local memory. Each work-item takes
// TILE x TILE pixels, so a kernel that uses this header needs the annotations @group 16x16 and @tile 8x8.
#define SIDE 16
#define TILE 8

// Adds the work-group's pixels to counts, which holds four histograms of BINS entries: red, green, blue, and then alpha
// or, with by_luma, luma. Values below low and above high go into the end bins, and NaN is not counted. With
// only_visible, the colour of a transparent pixel is not counted either. bins is scratch memory as large as counts.
__attribute__((always_inline))
void count_pixels(read_only image2d_t src, global uint *counts, local uint *bins, float low, float high,
                  bool by_luma, bool only_visible) {
    for (uint i = workgroup_item(); i < 4 * BINS; i += workgroup_size()) bins[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    int2 size = get_image_dim(src);
    int2 group = (int2)(get_local_size(0), get_local_size(1));
    int2 first = (int2)(get_group_id(0), get_group_id(1)) * group * TILE + (int2)(get_local_id(0), get_local_id(1));
    float scale = BINS / (high - low);
    for (int y = first.y; y < min(first.y + group.y * TILE, size.y); y += group.y) {
        float4 row[TILE];
        #pragma unroll
        for (int i = 0; i < TILE; i++) row[i] = read_imagef(src, nearest, (int2)(first.x + i * group.x, y));
        #pragma unroll
        for (int i = 0; i < TILE; i++) {
            if (first.x + i * group.x >= size.x) continue;
            float3 colour = only_visible && row[i].w <= 0.0f ? (float3)(NAN) : row[i].xyz;
            float4 c = (float4)(colour, by_luma ? luma(colour) : row[i].w);
            int4 bin = convert_int4(fmin(fmax((c - low) * scale, 0.0f), BINS - 1.0f));
            if (!isnan(c.x)) atomic_inc(bins + bin.x);
            if (!isnan(c.y)) atomic_inc(bins + bin.y + BINS);
            if (!isnan(c.z)) atomic_inc(bins + bin.z + 2 * BINS);
            if (!isnan(c.w)) atomic_inc(bins + bin.w + 3 * BINS);
        }
    }

    // Add the work-group's histograms to the global ones.
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = workgroup_item(); i < 4 * BINS; i += workgroup_size())
        if (bins[i] > 0) atomic_add(counts + i, bins[i]);
}

// Counts every pixel, whatever its alpha.
__attribute__((always_inline))
void count_values(read_only image2d_t src, global uint *counts, local uint *bins, float low, float high, bool by_luma) {
    count_pixels(src, counts, bins, low, high, by_luma, false);
}

#endif
