// Basics for kernels that read neighbouring pixels: a sampler, the work-item's position and a bounds test.
#ifndef KERNELSCOPE_PICTURE_H
#define KERNELSCOPE_PICTURE_H

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// Steps of one pixel to the right and one pixel down.
#define ACROSS (int2)(1, 0)
#define DOWN (int2)(0, 1)

// Returns the position of this work-item.
int2 here(void) { return (int2)(get_global_id(0), get_global_id(1)); }

// Reports whether p lies past the right or bottom edge. Let the kernel take the size as an argument named dims: on
// NVIDIA GPUs, a call of get_image_dim costs a simple kernel a quarter of its run time.
bool beyond(int2 p, int2 size) { return p.x >= size.x || p.y >= size.y; }

// Interpolates between the four pixels around `at`, where pixel centres are at whole numbers. The arithmetic is done
// here because a GPU's own linear filter rounds the weights to eight bits.
float4 bilinear(read_only image2d_t src, int2 size, float2 at) {
    at = fmin(fmax(at, 0.0f), convert_float2(size - 1));
    int2 p = convert_int2(at);
    float2 f = at - convert_float2(p);
    return mix(mix(read_imagef(src, nearest, p), read_imagef(src, nearest, p + ACROSS), f.x),
               mix(read_imagef(src, nearest, p + DOWN), read_imagef(src, nearest, p + 1), f.x), f.y);
}

#endif
