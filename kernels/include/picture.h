// What kernels that read their neighbours have in common.
#ifndef KERNELSCOPE_PICTURE_H
#define KERNELSCOPE_PICTURE_H

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

#define ACROSS (int2)(1, 0)
#define DOWN (int2)(0, 1)

int2 here(void) { return (int2)(get_global_id(0), get_global_id(1)); }

// Take the size as an argument named dims: on NVIDIA, get_image_dim costs a light kernel a quarter of its time.
bool beyond(int2 p, int2 size) { return p.x >= size.x || p.y >= size.y; }

// Pixel centres are at whole numbers. A GPU's own filter would round the weights to eight bits.
float4 bilinear(read_only image2d_t src, int2 size, float2 at) {
    at = fmin(fmax(at, 0.0f), convert_float2(size - 1));
    int2 p = convert_int2(at);
    float2 f = at - convert_float2(p);
    return mix(mix(read_imagef(src, nearest, p), read_imagef(src, nearest, p + ACROSS), f.x),
               mix(read_imagef(src, nearest, p + DOWN), read_imagef(src, nearest, p + 1), f.x), f.y);
}

#endif
