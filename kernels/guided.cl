// The guided filter of He, Sun and Tang. Each window fits a line, slope * value + base, and a pixel
// takes the mean of the lines of all the windows that it is in.

#include <window.h>

// Smooths flat areas and keeps edges, with each channel as its own guide.
// @then guided_fit @tile 4x1 @writes_all
kernel void guided(read_only image2d_t photo, write_only image2d_t means, write_only image2d_t squares, int2 dims,
                   int radius) // @default 6 @range 1 64
{
    write_windows(MEAN, photo, means, dims, ACROSS, radius);
    write_windows(MEAN_SQUARE, photo, squares, dims, ACROSS, radius);
}

// @then guided_across @tile 1x4 @writes_all
kernel void guided_fit(read_only image2d_t means, write_only image2d_t slopes, write_only image2d_t bases, int2 dims, int radius,
                       read_only image2d_t squares, // @bind earlier
                       float epsilon)               // Variance below this is smoothed away. @default 0.01 @range 0.0001 1
{
    int2 p = first_of_four(DOWN);
    if (beyond(p, dims)) return;

    float4 mean[4], square[4];
    four_windows(MEAN, means, DOWN, radius, mean);
    four_windows(MEAN, squares, DOWN, radius, square);
    for (int i = 0; i < 4; i++, p.y++) {
        if (beyond(p, dims)) continue;
        float4 variance = fmax(square[i] - mean[i] * mean[i], 0.0f), slope = variance / (variance + fmax(epsilon, 1e-12f));
        write_imagef(slopes, p, slope);
        write_imagef(bases, p, (1.0f - slope) * mean[i]);
    }
}

// @then guided_apply @tile 4x1 @writes_all
kernel void guided_across(read_only image2d_t slopes, write_only image2d_t row_slopes, write_only image2d_t row_bases, int2 dims, int radius,
                          read_only image2d_t bases) // @bind earlier
{
    write_windows(MEAN, slopes, row_slopes, dims, ACROSS, radius);
    write_windows(MEAN, bases, row_bases, dims, ACROSS, radius);
}

// @tile 1x4 @writes_all
kernel void guided_apply(read_only image2d_t row_slopes, write_only image2d_t dst, int2 dims, int radius,
                         read_only image2d_t row_bases, // @bind earlier
                         read_only image2d_t photo)     // @bind earlier
{
    int2 p = first_of_four(DOWN);
    if (beyond(p, dims)) return;

    float4 slope[4], base[4];
    four_windows(MEAN, row_slopes, DOWN, radius, slope);
    four_windows(MEAN, row_bases, DOWN, radius, base);
    for (int i = 0; i < 4; i++, p.y++)
        if (!beyond(p, dims)) write_imagef(dst, p, slope[i] * read_imagef(photo, nearest, p) + base[i]);
}
