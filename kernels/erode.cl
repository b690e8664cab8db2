#include <window.h>

// Gives each channel its least value in a square, so that bright shapes shrink.
// @prefer erode_tiled
// @then erode_down @tile 4x1 @writes_all
kernel void erode(read_only image2d_t src, write_only image2d_t dst, int2 dims,
                  int radius,      // The square's side is 2 radius + 1. @default 2 @range 0 32 @limit 0 1000
                  int weigh_alpha) // Off treats alpha as data, like any other channel. @menu Off, On @default 1 @limit 0 1
{
    write_windows_across(LEAST, src, dst, dims, radius, weigh_alpha);
}

// @tile 1x4 @writes_all
kernel void erode_down(read_only image2d_t src, write_only image2d_t dst, int2 dims, int radius, int weigh_alpha) {
    write_windows_down(LEAST, src, dst, dims, radius, weigh_alpha);
}

#ifdef KERNELSCOPE_CPU
#include <window_tiled.h>

// @tile 1920x120 @writes_all
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void erode_tiled(read_only image2d_t src, write_only image2d_t dst, int radius, int weigh_alpha) {
    filter_squares(SQUARE_MIN, src, dst, radius, weigh_alpha);
}
#endif
