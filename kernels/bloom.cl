// The glow has no fine detail, so it is computed at a quarter of the picture's width and height:
//
//   threshold and shrink -> blur across -> blur down -> enlarge and add

#include <blur.h>

// Makes bright parts glow: blurs the light above a threshold and adds it back. Alpha stays.
// @then bloom_across @size 1/4 @checks_bounds @writes_all
kernel void bloom(read_only image2d_t photo, write_only image2d_t dst, int2 dims,
                  float threshold, // @default 0.65 @range 0 2
                  int weigh_alpha) // Off lets transparent pixels glow too. @menu Off, On @default 1 @limit 0 1
{
    int2 p = here();
    if (beyond(p, dims)) return;

    // Average the light above the threshold over 4x4 pixels.
    float4 sum = 0.0f;
    for (int i = 0; i < 16; i++) {
        float4 c = read_imagef(photo, nearest, 4 * p + (int2)(i % 4, i / 4));
        sum += (weigh_alpha ? c.w : 1.0f) * fmax(c - threshold, 0.0f);
    }
    write_imagef(dst, p, sum / 16.0f);
}

// @then bloom_down @size 1/4 @checks_bounds @writes_all
kernel void bloom_across(read_only image2d_t src, write_only image2d_t dst, int2 dims,
                         float sigma) // How far the glow spreads, in pixels. @default 20 @range 4 128 @log @limit 0 400
{
    int2 p = here();
    if (!beyond(p, dims)) write_imagef(dst, p, blurred(src, p, ACROSS, sigma / 4.0f));
}

// @then bloom_add @size 1/4 @checks_bounds @writes_all
kernel void bloom_down(read_only image2d_t src, write_only image2d_t dst, int2 dims, float sigma) {
    int2 p = here();
    if (!beyond(p, dims)) write_imagef(dst, p, blurred(src, p, DOWN, sigma / 4.0f));
}

// @checks_bounds @writes_all
kernel void bloom_add(read_only image2d_t glow, write_only image2d_t dst, int2 dims,
                      read_only image2d_t photo, // @bind earlier
                      float amount)              // @default 1 @range 0 4
{
    int2 p = here();
    if (beyond(p, dims)) return;

    float4 c = read_imagef(photo, nearest, p);
    float4 light = bilinear(glow, (dims + 3) / 4, (convert_float2(p) - 1.5f) / 4.0f);
    write_imagef(dst, p, (float4)(c.xyz + amount * light.xyz, c.w));
}
