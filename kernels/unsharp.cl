#include <blur.h>

// Sharpens by adding the difference between the picture and a Gaussian blur of it. Alpha stays.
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

    float4 c = read_imagef(photo, nearest, p);
    float4 mean = blurred(src, p, DOWN, sigma);
    if (weigh_alpha) mean = c.w <= 0.0f ? c : to_straight(mean); // A transparent pixel is left unchanged.
    float4 detail = c - mean;
    float4 sharp = select(c, c + amount * detail, fabs(detail) >= threshold);
    write_imagef(dst, p, (float4)(sharp.xyz, c.w));
}
