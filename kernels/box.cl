#include <window.h>

// Gives each channel its mean over a square. Edges are clamped.
// @then box_down @tile 4x1 @writes_all
kernel void box(read_only image2d_t src, write_only image2d_t dst, int2 dims,
                int radius) // The square's side is 2 radius + 1. @default 4 @range 0 64
{
    write_windows(MEAN, src, dst, dims, ACROSS, radius);
}

// @tile 1x4 @writes_all
kernel void box_down(read_only image2d_t src, write_only image2d_t dst, int2 dims, int radius) {
    write_windows(MEAN, src, dst, dims, DOWN, radius);
}
