#include <separable.h>

// Sharpens by adding the difference between the picture and a Gaussian blur of it. Alpha stays.
// @shortcut unsharp_4 sigma 0 1.33 @shortcut unsharp_6 sigma 1.67 2 @shortcut unsharp_8 sigma 1.33 2.66
// @then unsharp_down @checks_bounds @writes_all
kernel void unsharp(read_only image2d_t photo, write_only image2d_t dst, int2 dims,
                    float sigma,     // The size of the detail, in pixels. @default 2 @range 0 32 @limit 0 100
                    int weigh_alpha) // Off treats alpha as data, like any other channel. @menu Off, On @default 1 @limit 0 1
{
    int2 p = here();
    if (!beyond(p, dims)) write_imagef(dst, p, blurred_weighted(photo, p, ACROSS, sigma, weigh_alpha));
}

// @checks_bounds @writes_all
kernel void unsharp_down(read_only image2d_t src, write_only image2d_t dst, int2 dims, float sigma, int weigh_alpha,
                         read_only image2d_t photo, // @bind earlier
                         float amount,              // @default 1 @range 0 4
                         float threshold)           // Smaller differences, such as noise, are left alone. @default 0 @range 0 0.2
{
    int2 p = here();
    if (beyond(p, dims)) return;

    float4 mean = blurred(src, p, DOWN, sigma);
    if (weigh_alpha) mean = to_straight(mean);
    write_imagef(dst, p, sharpened(read_imagef(photo, nearest, p), mean, amount, threshold, weigh_alpha));
}

#ifndef KERNELSCOPE_CPU

// These kernels take one pass. Each is named after its largest radius.

SeparableFilter unsharp_mask(SeparableFilter blur, float amount, float threshold) {
    blur.kind = UNSHARP_MASK;
    blur.amount = amount;
    blur.threshold = threshold;
    return blur;
}

// @group_tile 120x16 @writes_all @fuses reads writes
SEPARABLE_KERNEL void unsharp_4(read_only image2d_t photo, write_only image2d_t dst, int2 dims, float sigma, int weigh_alpha,
                                float amount, float threshold) {
    local Batch batches[2];
    local UnfilteredBatch unfiltered[2];
    SeparableFilter filter = unsharp_mask(gaussian_filter(sigma, 0, 4, weigh_alpha), amount, threshold);
    filter_band(filter, 4, photo, dst, dims, batches, unfiltered);
}

// @group_tile 116x16 @writes_all @fuses reads writes
SEPARABLE_KERNEL void unsharp_6(read_only image2d_t photo, write_only image2d_t dst, int2 dims, float sigma, int weigh_alpha,
                                float amount, float threshold) {
    local Batch batches[2];
    local UnfilteredBatch unfiltered[2];
    SeparableFilter filter = unsharp_mask(gaussian_filter(sigma, 6, 6, weigh_alpha), amount, threshold);
    filter_band(filter, 6, photo, dst, dims, batches, unfiltered);
}

// @group_tile 112x16 @writes_all @fuses reads writes
SEPARABLE_KERNEL void unsharp_8(read_only image2d_t photo, write_only image2d_t dst, int2 dims, float sigma, int weigh_alpha,
                                float amount, float threshold) {
    local Batch batches[2];
    local UnfilteredBatch unfiltered[2];
    SeparableFilter filter = unsharp_mask(gaussian_filter(sigma, 4, 8, weigh_alpha), amount, threshold);
    filter_band(filter, 8, photo, dst, dims, batches, unfiltered);
}
#endif
