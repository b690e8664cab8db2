// Copies runs of pixels between an image and private memory. This is for kernels that are written for a CPU, where
// each work-item processes a large tile.
#ifndef KERNELSCOPE_ROWS_H
#define KERNELSCOPE_ROWS_H

// Clang warns about the ABI of vectors that are wider than a register, which is harmless within one program.
#pragma clang diagnostic ignored "-Wpsabi"

// FOUR accesses four consecutive pixels of a float4 array as one vector. They may start at any index.
typedef float16 four_pixels __attribute__((aligned(16)));
#define FOUR(pixels) (*(four_pixels *)(pixels))

// Reads count pixels, starting at p and going right. Edges are clamped.
void read_row(read_only image2d_t src, int2 p, int count, float4 *pixels) {
    const sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    int i = 0;
#ifdef KERNELSCOPE_LOWERED
    for (; i < count && p.x + i < 0; i++) pixels[i] = read_imagef(src, edge, (int2)(0, p.y));
    i += kernelscope_read_run(src, p.x + i, p.y, count - i, pixels + i);
#endif
    for (; i < count; i++) pixels[i] = read_imagef(src, edge, (int2)(p.x + i, p.y));
}

// Writes count pixels, starting at p and going right. All of them must lie inside the image.
void write_row(write_only image2d_t dst, int2 p, int count, const float4 *pixels) {
    int i = 0;
#ifdef KERNELSCOPE_LOWERED
    i = kernelscope_write_run(dst, p.x, p.y, count, pixels);
#endif
    for (; i < count; i++) write_imagef(dst, (int2)(p.x + i, p.y), pixels[i]);
}

#endif
