// This file has three implementations of the same blur, and the annotations of `gaussian` choose among them:
//
//   gaussian, gaussian_down   two passes, for any device and any sigma
//   gaussian_4, _6 and _8     one pass through local memory, for a small sigma on a GPU
//   gaussian_tiled            one pass over large tiles, for a CPU

#include <alpha.h>

// Sigma is capped so that a typing mistake cannot keep the device busy for hours.
#define MAX_SIGMA 1000.0f

// Each work-item computes RUN pixels in a line, which must match the kernels' tiles. One read then serves RUN sums.
// Pixels are read BATCH at a time. There are OFFSETS different distances between a batch's pixels and the sums.
#define RUN 16
#define BATCH 8
#define OFFSETS (RUN + BATCH - 1)

// Adds a batch of pixels to the sums, one distance between pixel and sum at a time. At the ends of the filter (at_end),
// weights of zero are skipped, because zero times an infinite pixel would give NaN.
__attribute__((always_inline)) void add_batch(float4 *sums, const float4 *batch, const float *weights, bool at_end) {
    #pragma unroll
    for (int k = 0; k < OFFSETS; k++) {
        if (at_end && weights[k] == 0.0f) continue;
        #pragma unroll
        for (int i = 0; i < BATCH; i++) {
            int sum = i + RUN - 1 - k;
            if (sum >= 0 && sum < RUN) sums[sum] += weights[k] * batch[i];
        }
    }
}

// Blurs this work-item's RUN pixels in the direction `along`, and reports whether all the results are opaque.
__attribute__((always_inline))
bool blur_run(read_only image2d_t src, write_only image2d_t dst, float sigma, int2 along, bool premultiply,
              bool unpremultiply) {
    int2 size = get_image_dim(dst);
    int2 first = here() * (1 + (RUN - 1) * along);
    if (first.x >= size.x || first.y >= size.y) return true;

    sigma = sigma > 0.0f ? min(sigma, MAX_SIGMA) : 0.0f;
    int radius = (int)ceil(3.0f * sigma);
    float falloff = -0.5f * M_LOG2E_F / max(sigma * sigma, 1e-6f);
    float4 sums[RUN];
    float4 batch[BATCH];
    float weights[OFFSETS];
    float total = 0.0f;
    #pragma unroll
    for (int i = 0; i < RUN; i++) sums[i] = 0.0f;
    #pragma unroll
    for (int k = 0; k < OFFSETS; k++) weights[k] = 0.0f;

    for (int from = -radius; from < RUN + radius; from += BATCH) {
        // Slide the weights along by one batch, and then read the batch and compute its new weights.
        #pragma unroll
        for (int k = 0; k < RUN - 1; k++) weights[k] = weights[k + BATCH];
        #pragma unroll
        for (int i = 0; i < BATCH; i++) {
            int offset = from + i;
            batch[i] = read_weighted(src, first + min(offset, RUN - 1 + radius) * along, premultiply);
            weights[RUN - 1 + i] = offset <= radius ? native_exp2(falloff * (offset * offset)) : 0.0f;
            total += weights[RUN - 1 + i];
        }
        if (weights[0] > 0.0f && weights[OFFSETS - 1] > 0.0f) add_batch(sums, batch, weights, false);
        else add_batch(sums, batch, weights, true);
    }

    // Normalise the sums. An opaque pixel stays exactly opaque, despite rounding.
    bool opaque = true;
    #pragma unroll
    for (int i = 0; i < RUN; i++) {
        sums[i] = (float4)(sums[i].xyz * (1.0f / total), sums[i].w == total ? 1.0f : sums[i].w * (1.0f / total));
        opaque &= sums[i].w == 1.0f;
    }
    if (unpremultiply && !opaque) {
        #pragma unroll
        for (int i = 0; i < RUN; i++) sums[i] = to_straight(sums[i]);
    }

    #pragma unroll
    for (int i = 0; i < RUN; i++) {
        int2 p = first + i * along;
        if (p.x < size.x && p.y < size.y) write_imagef(dst, p, sums[i]);
    }
    return opaque;
}

// Blurs with a Gaussian of radius ceil(3 sigma). Edges are clamped.
// @prefer gaussian_tiled
// @shortcut gaussian_4 sigma 0 1.33 @shortcut gaussian_6 sigma 1.67 2 @shortcut gaussian_8 sigma 1.33 2.66
// @then gaussian_down @tile 16x1 @writes_all
kernel void gaussian(read_only image2d_t src, write_only image2d_t dst,
                     float sigma,     // Standard deviation in pixels. @default 2 @range 0 32 @limit 0 1000
                     int weigh_alpha) // Off treats alpha as data, like any other channel. @menu Off, On @default 1 @limit 0 1
{
    // The run is blurred a second time, with weighting by alpha, only if it turns out not to be opaque.
    bool opaque = blur_run(src, dst, sigma, ACROSS, false, false);
    if (weigh_alpha && !opaque) blur_run(src, dst, sigma, ACROSS, true, false);
}

// @tile 1x16 @writes_all @fuses writes
kernel void gaussian_down(read_only image2d_t across, write_only image2d_t dst, float sigma, int weigh_alpha) {
    blur_run(across, dst, sigma, DOWN, false, weigh_alpha);
}

#ifndef KERNELSCOPE_CPU
#include <separable.h>

// A short filter is limited by memory bandwidth, so these kernels take one pass. Each is named after its largest radius.
// The kernel for the default sigma takes no other radius, which makes it a sixth faster in 8 bits.

// @group_tile 120x16 @writes_all @fuses reads writes
SEPARABLE_KERNEL void gaussian_4(read_only image2d_t src, write_only image2d_t dst, int2 dims, float sigma, int weigh_alpha) {
    local Batch batches[2];
    filter_band(gaussian_filter(sigma, 0, 4, weigh_alpha), 4, src, dst, dims, batches, 0);
}

// @group_tile 116x16 @writes_all @fuses reads writes
SEPARABLE_KERNEL void gaussian_6(read_only image2d_t src, write_only image2d_t dst, int2 dims, float sigma, int weigh_alpha) {
    local Batch batches[2];
    filter_band(gaussian_filter(sigma, 6, 6, weigh_alpha), 6, src, dst, dims, batches, 0);
}

// @group_tile 112x16 @writes_all @fuses reads writes
SEPARABLE_KERNEL void gaussian_8(read_only image2d_t src, write_only image2d_t dst, int2 dims, float sigma, int weigh_alpha) {
    local Batch batches[2];
    filter_band(gaussian_filter(sigma, 4, 8, weigh_alpha), 8, src, dst, dims, batches, 0);
}

#else
#include <blocks.h>

// On a CPU, one work-item takes a tile through both directions, so that the intermediate picture stays in the cache.
// Rows that have been blurred horizontally are kept in a ring buffer. If the radius is so large that the ring cannot
// hold enough whole rows, the tile is processed in narrower strips.
#define TILE_WIDTH 120 // With a power of two, the ring's rows would compete for a few sets of the cache.
#define TILE_HEIGHT 540
#define BAND_ROWS 4 // It must divide TILE_HEIGHT.
#define MAX_RADIUS 3000
#define RING_PIXELS ((2 * MAX_RADIUS + BAND_ROWS) * 8)

// Fills weights from the centre outwards, and returns the radius. Added up in the order in which the filter uses them,
// the weights give exactly 1, so an opaque pixel stays exactly opaque.
int compute_weights(float sigma, float *weights) {
    sigma = sigma > 0.0f ? min(sigma, MAX_SIGMA) : 0.0f;
    int radius = (int)ceil(3.0f * sigma);
    float falloff = -0.5f * M_LOG2E_F / max(sigma * sigma, 1e-6f);
    float total = 1.0f;
    float sides = 0.0f;
    for (int k = radius; k > 0; k--) {
        weights[k] = exp2(falloff * (k * k));
        total += 2.0f * weights[k];
    }
    for (int k = radius; k > 0; k--) {
        weights[k] /= total;
        sides += 2.0f * weights[k];
    }
    weights[0] = 1.0f - sides;

    while (radius > 0 && weights[radius] == 0.0f) radius--;
    return radius;
}

// Filters eight pixels horizontally. `in` points at the first.
CPU_INLINE void convolve_across(float4 *out, const float4 *in, const float *weights, int radius) {
    float16 first_four = 0.0f;
    float16 second_four = 0.0f;
    #pragma unroll 2
    for (long k = radius; k > 0; k--) {
        first_four += weights[k] * (FOUR(in - k) + FOUR(in + k));
        second_four += weights[k] * (FOUR(in + 4 - k) + FOUR(in + 4 + k));
    }
    FOUR(out) = first_four + weights[0] * FOUR(in);
    FOUR(out + 4) = second_four + weights[0] * FOUR(in + 4);
}

// Filters two columns of a band vertically. in[taps[k]] is the first pixel's neighbour at the signed distance k. From
// one distance to the next, each of the band's rows takes over its taps from a neighbouring row, so only two are
// loaded.
CPU_INLINE void convolve_down(float4 *out, const float4 *in, const int *taps, const float *weights, int radius) {
    float8 sums[BAND_ROWS];
    float8 above[BAND_ROWS];
    float8 below[BAND_ROWS];
    UNROLLED(j, BAND_ROWS) {
        sums[j] = 0.0f;
        above[j] = *(const float8 *)(in + taps[j - radius]);
        below[j] = *(const float8 *)(in + taps[j + radius]);
    }
    #pragma unroll 2
    for (long k = radius; k > 0; k--) {
        UNROLLED(j, BAND_ROWS) sums[j] += weights[k] * (above[j] + below[j]);
        UNROLLED(j, BAND_ROWS - 1) {
            above[j] = above[j + 1];
            below[BAND_ROWS - 1 - j] = below[BAND_ROWS - 2 - j];
        }
        above[BAND_ROWS - 1] = *(const float8 *)(in + taps[BAND_ROWS - k]);
        below[0] = *(const float8 *)(in + taps[k - 1]);
    }
    UNROLLED(j, BAND_ROWS) *(float8 *)(out + j * TILE_WIDTH) = sums[j] + weights[0] * above[j];
}

// @tile 120x540 @writes_all
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void gaussian_tiled(read_only image2d_t src, write_only image2d_t dst, float sigma, int weigh_alpha) {
    float4 ring[RING_PIXELS] __attribute__((aligned(64)));
    float4 line[TILE_WIDTH + 2 * MAX_RADIUS] __attribute__((aligned(64)));
    float4 band[BAND_ROWS * TILE_WIDTH] __attribute__((aligned(64)));
    int down[TILE_HEIGHT + 2 * MAX_RADIUS]; // the vertical taps, which are indices into ring
    float weights[MAX_RADIUS + 1];

    int2 tile = (int2)(TILE_WIDTH, TILE_HEIGHT);
    int2 first = here() * tile;
    int2 end = min(first + tile, get_image_dim(dst));
    int radius = compute_weights(sigma, weights);
    int last_row = get_image_height(dst) - 1;
    int slots = min(2 * radius + BAND_ROWS, last_row + 1);    // the number of rows in the ring
    int strip = min(RING_PIXELS / slots / 8 * 8, TILE_WIDTH); // the width of each
    int length = round_up(strip + 2 * radius, 8);             // the pixels that are read for each
    for (int k = 0; k < TILE_HEIGHT + 2 * radius; k++)
        down[k] = clamp(first.y - radius + k, 0, last_row) % slots * strip;

    for (int x = first.x; x < end.x; x += strip) {
        int count = min(strip, end.x - x);
        int next_row = max(first.y - radius, 0);
        bool premultiplied = false; // whether any row of this strip has been premultiplied
        for (int y = first.y; y < end.y; y += BAND_ROWS) {
            // Blur horizontally, into the ring, the rows that the band from y on needs and that are not there yet.
            int rows = min(BAND_ROWS, end.y - y);
            for (; next_row <= min(y + rows - 1 + radius, last_row); next_row++) {
                int2 p = (int2)(x - radius, next_row);
                premultiplied |= read_weighted_row(FLOATS, src, p, length, (uint *)line, weigh_alpha);
                float4 *slot = ring + next_row % slots * strip;
                for (int i = 0; i < count; i += 8) convolve_across(slot + i, line + radius + i, weights, radius);
            }

            // Blur vertically out of the ring.
            for (int i = 0; i < count; i += 2)
                convolve_down(band + i, ring + i, down + radius + y - first.y, weights, radius);
            for (int j = 0; j < rows; j++)
                write_weighted_row(FLOATS, dst, (int2)(x, y + j), count, (uint *)(band + j * TILE_WIDTH), premultiplied);
        }
    }
}
#endif
