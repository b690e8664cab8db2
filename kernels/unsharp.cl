#include <blur.h>

// Sharpens by adding the difference between the picture and a Gaussian blur of it. Alpha stays.
// @then unsharp_down @checks_bounds @writes_all
kernel void unsharp(read_only image2d_t photo, write_only image2d_t dst, int2 dims,
                    float sigma) // The size of the detail, in pixels. @default 2 @range 0 32
{
    int2 p = here();
    if (!beyond(p, dims)) write_imagef(dst, p, blurred(photo, p, ACROSS, sigma));
}

// @checks_bounds @writes_all
kernel void unsharp_down(read_only image2d_t src, write_only image2d_t dst, int2 dims, float sigma,
                         read_only image2d_t photo, // @bind earlier
                         float amount,              // @default 1 @range 0 4
                         float threshold)           // Smaller differences, such as noise, are left alone. @default 0 @range 0 0.2
{
    int2 p = here();
    if (beyond(p, dims)) return;

    float4 c = read_imagef(photo, nearest, p), detail = c - blurred(src, p, DOWN, sigma);
    float4 sharp = select(c, c + amount * detail, fabs(detail) >= threshold);
    write_imagef(dst, p, (float4)(sharp.xyz, c.w));
}
