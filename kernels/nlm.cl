// This file has two implementations, and the annotations of `nlm` choose between them:
//
//   nlm                        each work-item filters 4x4 pixels on its own, for any device
//   nlm_shared, nlm_3x3        the work-items of a group share their patch sums, for a GPU

#include <alpha.h>

#define MAX_SEARCH 15
#define MAX_PATCH 5

// For premultiplied pixels the difference in alpha counts too, because black and transparent pixels would otherwise
// look alike.
float squared_difference(float4 a, float4 b, bool premultiplied) {
    float4 d = a - b;
    float squared = d.x * d.x + d.y * d.y + d.z * d.z;
    return premultiplied ? squared + d.w * d.w : squared;
}

// Returns the factor from a patch's sum of squared differences to the base-2 logarithm of its weight.
float patch_falloff(float strength, int patch) {
    return -M_LOG2E_F / (3 * (2 * patch + 1) * (2 * patch + 1) * fmax(strength * strength, 1e-12f));
}

// Returns the weights of four patches. The lower limit keeps them from becoming denormal, which is slow on a CPU.
float4 patch_weights(float falloff, float4 sums) { return native_exp2(fmax(falloff * sums, -86.0f)); }

// For each of the 4x4 pixels from `corner`, sums the squared colour differences between the patch around the pixel and
// the patch that is `shift` away. The patches overlap, so each difference is computed once and added to every patch
// that contains it. Each float4 of sums holds the results for one row.
static __attribute__((always_inline))
void compare_patches(read_only image2d_t src, int2 corner, int2 shift, int patch, bool premultiply, float4 *sums) {
    for (int j = 0; j < 4; j++) sums[j] = 0.0f;
    for (int y = -patch; y < 4 + patch; y++) {
        float4 row = 0.0f;
        for (int x = -patch; x < 4 + patch; x++) {
            int2 p = corner + (int2)(x, y);
            float squared = squared_difference(read_weighted(src, p, premultiply), read_weighted(src, p + shift, premultiply), premultiply);
            int4 offset = x - (int4)(0, 1, 2, 3);
            row += select((float4)0.0f, (float4)(squared), offset * offset <= patch * patch);
        }
        for (int j = 0; j < 4; j++)
            if (abs(y - j) <= (uint)patch) sums[j] += row;
    }
}

// Filters the 4x4 pixels that start at `corner`.
static __attribute__((always_inline)) void denoise(read_only image2d_t src, write_only image2d_t dst, int2 corner, int2 size,
                                            float strength, int search, int patch, bool premultiply) {
    float falloff = patch_falloff(strength, patch);
    float4 sum[16];
    float4 total[4];
    float4 difference[4];
    for (int i = 0; i < 16; i++) sum[i] = 0.0f;
    for (int j = 0; j < 4; j++) total[j] = 0.0f;

    for (int dy = -search; dy <= search; dy++)
        for (int dx = -search; dx <= search; dx++) {
            compare_patches(src, corner, (int2)(dx, dy), patch, premultiply, difference);
            #pragma unroll
            for (int j = 0; j < 4; j++) {
                int2 p = corner + (int2)(dx, dy + j);
                float4 weight = patch_weights(falloff, difference[j]);
                sum[4 * j] += weight.x * read_weighted(src, p, premultiply);
                sum[4 * j + 1] += weight.y * read_weighted(src, p + ACROSS, premultiply);
                sum[4 * j + 2] += weight.z * read_weighted(src, p + 2 * ACROSS, premultiply);
                sum[4 * j + 3] += weight.w * read_weighted(src, p + 3 * ACROSS, premultiply);
                total[j] += weight;
            }
        }

    #pragma unroll
    for (int i = 0; i < 16; i++) {
        int2 p = corner + (int2)(i % 4, i / 4);
        float4 row = total[i / 4];
        float4 mean = sum[i] / (i % 4 == 0 ? row.x : i % 4 == 1 ? row.y : i % 4 == 2 ? row.z : row.w);
        if (!beyond(p, size)) write_imagef(dst, p, premultiply ? to_straight(mean) : mean);
    }
}

// Removes noise by non-local means: each pixel becomes the mean of those nearby whose surroundings look like its own.
// @prefer nlm_shared
// @tile 4x4 @writes_all
kernel void nlm(read_only image2d_t src, write_only image2d_t dst,
                float strength,  // About twice the noise's standard deviation. @default 0.08 @range 0.005 0.5 @log
                int search,      // How far it looks, in pixels. @default 5 @range 1 15 @limit 0 15
                int patch,       // The radius of what is compared. @default 1 @range 0 5 @limit 0 5
                int weigh_alpha) // Off treats alpha as data, like any other channel. @menu Off, On @default 1 @limit 0 1
{
    int2 corner = 4 * here();
    int2 size = get_image_dim(dst);
    if (beyond(corner, size)) return;

    search = clamp(search, 0, MAX_SEARCH);
    patch = clamp(patch, 0, MAX_PATCH);
    int reach = search + patch;
    if (weigh_alpha && !all_opaque(src, corner - reach, corner + 3 + reach))
        denoise(src, dst, corner, size, strength, search, patch, true);
    else
        denoise(src, dst, corner, size, strength, search, patch, false);
}

#ifndef KERNELSCOPE_CPU

// Each work-item takes a column of four pixels. For each shift it sums the squared differences down its column, and gets
// the sums of the neighbouring columns through local memory. The shifted column stays in registers and slides down, so a
// shift takes only one new read. The outermost columns of a work-group only serve their neighbours.
#define COLUMNS 128
#define ROWS 4

float4 four_floats(const float *from) { return (float4)(from[0], from[1], from[2], from[3]); }

// Filters the work-group's tile. `reach` is a constant that the patch's radius does not exceed. column_sums has two
// rows, so that each shift needs only one barrier.
static __attribute__((always_inline))
void denoise_together(read_only image2d_t src, write_only image2d_t dst, int2 size, float strength, int search,
                      int patch, int reach, bool premultiply, local float4 *column_sums) {
    int item = get_local_id(0);
    int middle = clamp(item, reach, COLUMNS - 1 - reach); // It equals item in the columns that are written.
    int2 p = (int2)(get_group_id(0) * (COLUMNS - 2 * reach) + item - reach, get_group_id(1) * ROWS);
    int height = ROWS + 2 * reach;
    search = clamp(search, 0, MAX_SEARCH);
    patch = clamp(patch, 0, reach);
    float falloff = patch_falloff(strength, patch);

    float4 own[ROWS + 2 * MAX_PATCH];
    float4 shifted[ROWS + 2 * MAX_PATCH];
    float4 sums[ROWS] = {0};
    float4 totals = 0.0f;
    int turn = 0;
    #pragma unroll
    for (int i = 0; i < height; i++) own[i] = read_weighted(src, p + (i - reach) * DOWN, premultiply);

    for (int dx = -search; dx <= search; dx++) {
        int2 next = p + (int2)(dx, -search - reach);
        #pragma unroll
        for (int i = 1; i < height; i++, next.y++) shifted[i] = read_weighted(src, next, premultiply);
        float4 ahead = read_imagef(src, nearest, next);

        for (int dy = -search; dy <= search; dy++) {
            #pragma unroll
            for (int i = 1; i < height; i++) shifted[i - 1] = shifted[i];
            shifted[height - 1] = premultiply ? to_premultiplied(ahead) : ahead;
            next.y++;
            ahead = read_imagef(src, nearest, next);

            // Sum the patches' differences down, and then across. Each float4 has a number for each row.
            float squares[ROWS + 2 * MAX_PATCH];
            #pragma unroll
            for (int i = 0; i < height; i++) squares[i] = squared_difference(own[i], shifted[i], premultiply);
            float4 differences = four_floats(squares + reach);
            #pragma unroll
            for (int k = 1; k <= reach; k++)
                if (k <= patch) differences += four_floats(squares + reach - k) + four_floats(squares + reach + k);
            turn = COLUMNS - turn;
            column_sums[turn + item] = differences;
            barrier(CLK_LOCAL_MEM_FENCE);
            #pragma unroll
            for (int k = 1; k <= reach; k++)
                if (k <= patch) differences += column_sums[turn + middle - k] + column_sums[turn + middle + k];

            float4 weights = patch_weights(falloff, differences);
            sums[0] += weights.x * shifted[reach];
            sums[1] += weights.y * shifted[reach + 1];
            sums[2] += weights.z * shifted[reach + 2];
            sums[3] += weights.w * shifted[reach + 3];
            totals += weights;
        }
    }

    float4 means[ROWS] = {sums[0] / totals.x, sums[1] / totals.y, sums[2] / totals.z, sums[3] / totals.w};
    #pragma unroll
    for (int i = 0; i < ROWS; i++, p.y++)
        if (item == middle && !beyond(p, size)) write_imagef(dst, p, premultiply ? to_straight(means[i]) : means[i]);
}

// @shortcut nlm_3x3 patch 0 1
// @group_tile 118x4 @writes_all @fuses writes
__attribute__((reqd_work_group_size(COLUMNS, 1, 1)))
kernel void nlm_shared(read_only image2d_t src, write_only image2d_t dst, int2 dims, float strength, int search, int patch,
                       int weigh_alpha) {
    local float4 column_sums[2 * COLUMNS];
    denoise_together(src, dst, dims, strength, search, patch, MAX_PATCH, weigh_alpha, column_sums);
}

// @group_tile 126x4 @writes_all @fuses writes
__attribute__((reqd_work_group_size(COLUMNS, 1, 1)))
kernel void nlm_3x3(read_only image2d_t src, write_only image2d_t dst, int2 dims, float strength, int search, int patch,
                    int weigh_alpha) {
    local float4 column_sums[2 * COLUMNS];
    denoise_together(src, dst, dims, strength, search, patch, 1, weigh_alpha, column_sums);
}
#endif
