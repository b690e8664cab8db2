#include <alpha.h>

#define MAX_SEARCH 15
#define MAX_PATCH 5

// For each of the 4x4 pixels from `corner`, sums the squared colour differences between the patch around the pixel and
// the patch that is `shift` away. The patches overlap, so each difference is computed once and added to every patch
// that contains it. Each float4 of sums holds the results for one row. For premultiplied pixels the difference in
// alpha counts too, because black and transparent pixels would otherwise look alike.
__attribute__((always_inline))
void compare_patches(read_only image2d_t src, int2 corner, int2 shift, int patch, bool premultiply, float4 *sums) {
    for (int j = 0; j < 4; j++) sums[j] = 0.0f;
    for (int y = -patch; y < 4 + patch; y++) {
        float4 row = 0.0f;
        for (int x = -patch; x < 4 + patch; x++) {
            int2 p = corner + (int2)(x, y);
            float4 d = read_weighted(src, p, premultiply) - read_weighted(src, p + shift, premultiply);
            float squared = d.x * d.x + d.y * d.y + d.z * d.z;
            if (premultiply) squared += d.w * d.w;
            int4 offset = x - (int4)(0, 1, 2, 3);
            row += select((float4)0.0f, (float4)(squared), offset * offset <= patch * patch);
        }
        for (int j = 0; j < 4; j++)
            if (abs(y - j) <= (uint)patch) sums[j] += row;
    }
}

// Filters the 4x4 pixels that start at `corner`.
__attribute__((always_inline)) void denoise(read_only image2d_t src, write_only image2d_t dst, int2 corner, int2 size,
                                            float strength, int search, int patch, bool premultiply) {
    float falloff = -1.0f / (3 * (2 * patch + 1) * (2 * patch + 1) * fmax(strength * strength, 1e-12f));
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
                // The lower limit keeps the weights from becoming denormal, which is slow on a CPU.
                float4 weight = native_exp(fmax(falloff * difference[j], -60.0f));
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
