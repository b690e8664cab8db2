// Copies runs of pixels between an image and private memory. This is for kernels that are written for a CPU, where
// each work-item processes a large tile.
#ifndef KERNELSCOPE_ROWS_H
#define KERNELSCOPE_ROWS_H

// Clang warns about the ABI of vectors that are wider than a register, which is harmless within one program.
// NVIDIA's compiler does not know that warning, and would warn about its name.
#pragma clang diagnostic ignored "-Wunknown-warning-option"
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
    for (uint8 pairs[2]; i + 4 <= count && kernelscope_read_blocks(src, p.x + i, p.y, 2, pairs, 4); i += 4)
        FOUR(pixels + i) = (float16)(as_float8(pairs[0]), as_float8(pairs[1]));
#endif
    for (; i < count; i++) pixels[i] = read_imagef(src, edge, (int2)(p.x + i, p.y));
}

// Writes count pixels, starting at p and going right. All of them must lie inside the image.
void write_row(write_only image2d_t dst, int2 p, int count, const float4 *pixels) {
    int i = 0;
#ifdef KERNELSCOPE_LOWERED
    for (; i + 8 <= count; i += 8) {
        float16 first = FOUR(pixels + i);
        float16 second = FOUR(pixels + i + 4);
        uint8 pairs[4] = {as_uint8(first.lo), as_uint8(first.hi), as_uint8(second.lo), as_uint8(second.hi)};
        if (!kernelscope_write_blocks(dst, p.x + i, p.y, 4, pairs, 4)) break;
    }
#endif
    for (; i < count; i++) write_imagef(dst, (int2)(p.x + i, p.y), pixels[i]);
}

#endif
