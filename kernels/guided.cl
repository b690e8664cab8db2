// The guided filter of He, Sun and Tang. A linear model, slope * value + base, is fitted to each window. Each pixel
// then gets the mean of the models of all the windows that contain it. Each mean takes two passes:
//
//   means across -> means down, fit the models -> models across -> models down, apply
//
// With weigh_alpha, the fit for a colour weights each pixel by its alpha. A transparent window gets the identity model.
//
// The passes whose names have `sliding` are for a GPU, and cost the same for any radius.

#include <window.h>

// Fits the model of one window to its means, and writes it at p.
void write_model(write_only image2d_t slopes, write_only image2d_t bases, int2 p, float4 mean, float4 square,
                 float epsilon, bool weigh_alpha) {
    if (weigh_alpha) {
        square.xyz = to_straight((float4)(square.xyz, mean.w)).xyz;
        mean = to_straight(mean);
    }
    float4 variance = fmax(square - mean * mean, 0.0f);
    float4 slope = variance / (variance + fmax(epsilon, 1e-12f));
    if (weigh_alpha && mean.w <= 0.0f) slope.xyz = 1.0f;
    write_imagef(slopes, p, slope);
    write_imagef(bases, p, (1.0f - slope) * mean);
}

// Applies the mean model to the pixel c. If the pixel gains alpha, the gain must not reveal the pixel's hidden colour.
// The gained part therefore takes the model's fixed point, which is a mean of the visible windows around the pixel.
float4 apply_model(float4 c, float4 slope, float4 base, bool weigh_alpha) {
    float4 result = slope * c + base;
    if (!weigh_alpha || c.w >= 1.0f) return result;
    if (result.w <= 0.0f) return (float4)(0.0f, 0.0f, 0.0f, result.w);

    float3 fixed_point = base.xyz / fmax(1.0f - slope.xyz, 1e-7f);
    float own_share = clamp(c.w / result.w, 0.0f, 1.0f);
    return (float4)(own_share * result.xyz + (1.0f - own_share) * fixed_point, result.w);
}

// Smooths flat areas and keeps edges, with each channel as its own guide.
// @prefer guided_sliding
// @then guided_fit @tile 4x1 @writes_all
kernel void guided(read_only image2d_t photo, write_only image2d_t means, write_only image2d_t squares, int2 dims,
                   int radius,      // @default 6 @range 1 64 @limit 0 1000
                   int weigh_alpha, // Off treats alpha as data, like any other channel. @menu Off, On @default 1 @limit 0 1
                   float epsilon)   // Variance below this is smoothed away. @default 0.01 @range 0.0001 1 @limit 0 inf
{
    write_windows_across(MEAN, photo, means, dims, radius, weigh_alpha);
    write_windows_across(MEAN_SQUARE, photo, squares, dims, radius, weigh_alpha);
}

// @then guided_across @tile 1x4 @writes_all
kernel void guided_fit(read_only image2d_t means, write_only image2d_t slopes, write_only image2d_t bases,
                       int2 dims, int radius, int weigh_alpha, float epsilon,
                       read_only image2d_t squares) // @bind earlier
{
    int2 p = first_of_four(DOWN);
    if (beyond(p, dims)) return;

    float4 mean[4];
    float4 square[4];
    four_windows(MEAN, means, DOWN, radius, mean);
    four_windows(MEAN, squares, DOWN, radius, square);
    for (int i = 0; i < 4; i++, p.y++)
        if (!beyond(p, dims)) write_model(slopes, bases, p, mean[i], square[i], epsilon, weigh_alpha);
}

// @then guided_apply @tile 4x1 @writes_all
kernel void guided_across(read_only image2d_t slopes, write_only image2d_t row_slopes,
                          write_only image2d_t row_bases, int2 dims, int radius,
                          read_only image2d_t bases) // @bind earlier
{
    write_windows(MEAN, slopes, row_slopes, dims, ACROSS, radius);
    write_windows(MEAN, bases, row_bases, dims, ACROSS, radius);
}

// @tile 1x4 @writes_all
kernel void guided_apply(read_only image2d_t row_slopes, write_only image2d_t dst, int2 dims, int radius,
                         int weigh_alpha,
                         read_only image2d_t row_bases, // @bind earlier
                         read_only image2d_t photo)     // @bind earlier
{
    int2 p = first_of_four(DOWN);
    if (beyond(p, dims)) return;

    float4 slope[4];
    float4 base[4];
    four_windows(MEAN, row_slopes, DOWN, radius, slope);
    four_windows(MEAN, row_bases, DOWN, radius, base);
    for (int i = 0; i < 4; i++, p.y++)
        if (!beyond(p, dims))
            write_imagef(dst, p, apply_model(read_imagef(photo, nearest, p), slope[i], base[i], weigh_alpha));
}

#ifndef KERNELSCOPE_CPU
#include <sliding.h>

// @then guided_sliding_fit @group_tile 384x4 @writes_all
SLIDING_KERNEL void guided_sliding(read_only image2d_t photo, write_only image2d_t means, write_only image2d_t squares,
                                   int2 dims, int radius, int weigh_alpha, float epsilon) {
    local float4 memory[SLIDING_MEMORY];
    write_sliding_windows((SlidingWindow){MEAN, ACROSS, radius, weigh_alpha}, photo, means, dims, false, memory);
    barrier(CLK_LOCAL_MEM_FENCE);
    write_sliding_windows((SlidingWindow){MEAN_SQUARE, ACROSS, radius, weigh_alpha}, photo, squares, dims, false, memory);
}

// Computes the work-item's means down each of two pictures.
static __attribute__((always_inline))
void slide_down_both(read_only image2d_t a, read_only image2d_t b, int radius, local float4 *memory, float4 *means_a,
                     float4 *means_b) {
    SlidingWindow window = {MEAN, DOWN, radius, false};
    slide_window(window, a, memory, means_a);
    barrier(CLK_LOCAL_MEM_FENCE);
    slide_window(window, b, memory, means_b);
}

// @then guided_sliding_across @group_tile 4x384 @writes_all
SLIDING_KERNEL void guided_sliding_fit(read_only image2d_t means, write_only image2d_t slopes, write_only image2d_t bases,
                                       int2 dims, int radius, int weigh_alpha, float epsilon,
                                       read_only image2d_t squares) // @bind earlier
{
    local float4 memory[SLIDING_MEMORY];
    float4 mean[WINDOWS_PER_ITEM];
    float4 square[WINDOWS_PER_ITEM];
    slide_down_both(means, squares, radius, memory, mean, square);
    #pragma unroll
    for (int i = 0; i < WINDOWS_PER_ITEM; i++) {
        int2 p = window_position(DOWN, i);
        if (!beyond(p, dims)) write_model(slopes, bases, p, mean[i], square[i], epsilon, weigh_alpha);
    }
}

// @then guided_sliding_apply @group_tile 384x4 @writes_all
SLIDING_KERNEL void guided_sliding_across(read_only image2d_t slopes, write_only image2d_t row_slopes,
                                          write_only image2d_t row_bases, int2 dims, int radius,
                                          read_only image2d_t bases) // @bind earlier
{
    local float4 memory[SLIDING_MEMORY];
    SlidingWindow window = {MEAN, ACROSS, radius, false};
    write_sliding_windows(window, slopes, row_slopes, dims, false, memory);
    barrier(CLK_LOCAL_MEM_FENCE);
    write_sliding_windows(window, bases, row_bases, dims, false, memory);
}

// @group_tile 4x384 @writes_all @fuses writes
SLIDING_KERNEL void guided_sliding_apply(read_only image2d_t row_slopes, write_only image2d_t dst, int2 dims, int radius,
                                         int weigh_alpha,
                                         read_only image2d_t row_bases, // @bind earlier
                                         read_only image2d_t photo)     // @bind earlier
{
    local float4 memory[SLIDING_MEMORY];
    float4 slope[WINDOWS_PER_ITEM];
    float4 base[WINDOWS_PER_ITEM];
    slide_down_both(row_slopes, row_bases, radius, memory, slope, base);
    #pragma unroll
    for (int i = 0; i < WINDOWS_PER_ITEM; i++) {
        int2 p = window_position(DOWN, i);
        if (!beyond(p, dims))
            write_imagef(dst, p, apply_model(read_imagef(photo, nearest, p), slope[i], base[i], weigh_alpha));
    }
}
#endif
