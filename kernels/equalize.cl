#include <bins.h>

#define CHANNELS 1 // the second item of the menu `by`

// Equalises the histogram: spreads the values from 0 to 1 so that each level is about as common as any other. Alpha stays.
// @then equalize_sum @size input input @tile 8x8 @group 16x16
kernel void equalize(read_only image2d_t src,
                     global uint *counts, // @bind scratch,count=1024
                     int weigh_alpha)     // Off counts the colours of transparent pixels too. @menu Off, On @default 1 @limit 0 1
{
    local uint bins[4 * BINS];
    count_pixels(src, counts, bins, 0.0f, 1.0f, true, weigh_alpha);
}

// Turns each run of counts into a curve, from 0 at the first bin that is used to 1 at the last. A work-item makes one point.
// @then equalize_apply @count 1024
kernel void equalize_sum(global const uint *counts, // @bind scratch,count=1024
                         global float *curves)      // @bind scratch,count=1024
{
    // counts holds four histograms, one after another. Each curve is the normalised running sum of one histogram.
    int point = get_global_id(0);
    int bin = point % BINS;
    global const uint *histogram = counts + point - bin;
    uint sum = 0;   // the count of all bins up to and including this one
    uint total = 0; // the count of all bins
    uint first = 0; // the count of the first occupied bin
    #pragma unroll 32
    for (int i = 0; i < BINS; i++) {
        total += histogram[i];
        if (first == 0) first = total;
        if (i == bin) sum = total;
    }
    curves[point] = total > first ? (float)sub_sat(sum, first) / (total - first) : bin / (BINS - 1.0f);
}

// Returns the curve's value at v. Each 8-bit level falls on a point of the curve, and finer values are interpolated.
float curve_at(global const float *curve, float v) {
    float at = fmin(fmax(v, 0.0f), 1.0f) * (BINS - 1);
    int i = min((int)at, BINS - 2);
    return mix(curve[i], curve[i + 1], at - i);
}

// @checks_bounds @writes_all
kernel void equalize_apply(read_only image2d_t src, write_only image2d_t dst,
                           global const float *curves, // @bind scratch,count=1024
                           int2 size,                  // @bind size
                           int by,                     // Luma keeps the colours; Channels also takes out a cast. @menu Luma, Channels @default 0 @limit 0 1
                           float amount)               // @default 1 @range 0 1
{
    int2 p = here();
    if (beyond(p, size)) return;

    float4 c = read_imagef(src, nearest, p);
    float3 equalized = by == CHANNELS
        ? (float3)(curve_at(curves, c.x), curve_at(curves + BINS, c.y), curve_at(curves + 2 * BINS, c.z))
        : c.xyz + (curve_at(curves + 3 * BINS, luma(c.xyz)) - luma(c.xyz));
    write_imagef(dst, p, (float4)(mix(c.xyz, equalized, amount), c.w));
}
