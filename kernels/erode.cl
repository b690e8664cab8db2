#include <window.h>

// Gives each channel its least value in a square, so that bright shapes shrink.
// @prefer erode_tiled @prefer erode_sliding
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

#else
#include <separable.h>
#include <sliding.h>

// @shortcut erode_2 radius 0 2 @shortcut erode_4 radius 3 4 @shortcut erode_8 radius 5 8
// @then erode_sliding_down @group_tile 384x4 @writes_all @fuses reads
SLIDING_KERNEL void erode_sliding(read_only image2d_t src, write_only image2d_t dst, int2 dims, int radius, int weigh_alpha) {
    local float4 memory[SLIDING_MEMORY];
    write_sliding_windows((SlidingWindow){LEAST, ACROSS, radius, weigh_alpha}, src, dst, dims, false, memory);
}

// @group_tile 4x384 @writes_all @fuses writes
SLIDING_KERNEL void erode_sliding_down(read_only image2d_t src, write_only image2d_t dst, int2 dims, int radius, int weigh_alpha) {
    local float4 memory[SLIDING_MEMORY];
    write_sliding_windows((SlidingWindow){LEAST, DOWN, radius, false}, src, dst, dims, weigh_alpha, memory);
}

// The next kernels take one pass. Each is named after its largest radius.

// @group_tile 124x16 @writes_all @fuses reads writes
SEPARABLE_KERNEL void erode_2(read_only image2d_t src, write_only image2d_t dst, int2 dims, int radius, int weigh_alpha) {
    local Batch batches[2];
    filter_band(square_filter(MINIMUM, radius, weigh_alpha), 2, src, dst, dims, batches, 0);
}

// @group_tile 120x16 @writes_all @fuses reads writes
SEPARABLE_KERNEL void erode_4(read_only image2d_t src, write_only image2d_t dst, int2 dims, int radius, int weigh_alpha) {
    local Batch batches[2];
    filter_band(square_filter(MINIMUM, max(radius, 3), weigh_alpha), 4, src, dst, dims, batches, 0);
}

// @group_tile 112x16 @writes_all @fuses reads writes
SEPARABLE_KERNEL void erode_8(read_only image2d_t src, write_only image2d_t dst, int2 dims, int radius, int weigh_alpha) {
    local Batch batches[2];
    filter_band(square_filter(MINIMUM, max(radius, 5), weigh_alpha), 8, src, dst, dims, batches, 0);
}
#endif
