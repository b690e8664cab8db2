#include <alpha.h>
#include <bins.h>

// In counts, the height of the tallest bar follows the bins of the four channels, at this index.
#define PEAK (4 * BINS)

// Items of the menu `show`.
#define CHART 1
#define COUNTS 2

// Counts each channel's values in 256 bins, and draws red, green and blue. The end bins take what lies beyond them; NaN is not counted.
// @resizes @then histogram_peak @size input input @tile 8x8 @group 16x16
kernel void histogram(read_only image2d_t src,
                      global uint *counts, // @bind scratch,count=1025
                      float low,           // Where the first bin starts. @default 0 @range -1 1
                      float high,          // Where the last bin ends. @default 1 @range 0 16
                      int weigh_alpha)     // Off counts the colours of transparent pixels too. @menu Off, On @default 1 @limit 0 1
{
    local uint bins[4 * BINS];
    count_pixels(src, counts, bins, low, high, false, weigh_alpha);
}

// The end bins are left out of the peak, since what is clipped would dwarf the rest.
// @then histogram_draw @count 256
kernel void histogram_peak(global uint *counts) // @bind scratch,count=1025
{
    int bin = get_global_id(0);
    uint tallest = max(max(counts[bin], counts[BINS + bin]), counts[2 * BINS + bin]);
    atomic_max(counts + PEAK, bin > 0 && bin < BINS - 1 ? tallest : 1u);
}

// @checks_bounds @writes_all
kernel void histogram_draw(read_only image2d_t src, write_only image2d_t dst, int weigh_alpha,
                           global const uint *counts, // @bind scratch,count=1025
                           int2 size,                 // @bind size
                           int2 from,                 // @bind size:src
                           int show) // Counts gives the numbers themselves, a column a bin: use --size 256x1. @menu Overlay, Chart, Counts @numbers Counts @default 0 @limit 0 2
{
    int2 p = here();
    if (beyond(p, size)) return;

    int bin = (2 * p.x + 1) * BINS / (2 * size.x);
    float4 count = (float4)(counts[bin], counts[BINS + bin], counts[2 * BINS + bin], counts[3 * BINS + bin]);
    // The height of this pixel as a fraction of the tallest bar. An overlay covers the lowest third of the picture.
    float height = (size.y - p.y - 0.5f) / size.y * (show == CHART ? 1.0f : 3.0f);
    float4 bars = (float4)(count.xyz > height * counts[PEAK] ? (float3)(0.9f) : (float3)(0.0f), 1.0f);
    if (show == COUNTS || show == CHART) {
        write_imagef(dst, p, show == COUNTS ? count : bars);
        return;
    }

    float4 c = read_imagef(src, nearest, (2 * p + 1) * from / (2 * size));
    if (height < 1.0f)
        c = weigh_alpha && c.w != 1.0f ? to_straight(mix(to_premultiplied(c), bars, 0.75f)) : mix(c, bars, 0.75f);
    write_imagef(dst, p, c);
}
