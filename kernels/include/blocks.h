// Moves blocks of packed pixels between an image and private memory. This is for kernels that are written for a CPU, where each
// work-item processes a large tile. Once a kernel is lowered, 8-bit and float pixels move 32 bytes at a time.
#ifndef KERNELSCOPE_BLOCKS_H
#define KERNELSCOPE_BLOCKS_H

#include <alpha.h>
#include <rows.h>

// Clang warns about a loop that it has chosen not to unroll.
#pragma clang diagnostic ignored "-Wpass-failed"

// Such a function is compiled only where it is called, with the caller's constants.
#define CPU_INLINE static __attribute__((always_inline))
// Such a function stays out of its callers' loops, which keeps their values in registers and shortens the build.
#define CPU_SLOW_PATH static __attribute__((noinline))

// A row in private memory is an array of 32-bit words. A pixel is either four bytes in one word, or four floats. The
// value of each constant is the number of words in a pixel. BYTES may be used only where holds_bytes reports true.
typedef int Packing; // The type of an enum would be unsigned.
enum { BYTES = 1, FLOATS = 4 };

// A block is a uint8, which holds eight pixels of BYTES or two of FLOATS. BLOCK accesses one at any index of a row.
typedef uint8 eight_words __attribute__((aligned(4)));
#define BLOCK(words) (*(eight_words *)(words))

// read_blocks and write_blocks take up to MAX_BLOCKS.
#define MAX_BLOCKS 8

// UNROLLED counts i up to a count of at most 8, and leaves no loop, so that the arrays it indexes become registers. The
// count may become a constant only by inlining. Clang would unroll a plain loop before that, and only in part.
#define UNROLLED(i, count) _Pragma("unroll") for (int i = 0; i < 8; i++) if (i < (count))
#define EACH_BLOCK(n) _Pragma("unroll") for (int n = 0; n < MAX_BLOCKS; n++)

CPU_INLINE int round_up(int n, int multiple) { return (n + multiple - 1) / multiple * multiple; }

// Reports whether both images are plain memory of 8-bit pixels.
CPU_INLINE bool holds_bytes(read_only image2d_t src, write_only image2d_t dst) {
#ifdef KERNELSCOPE_LOWERED
    return kernelscope_holds_bytes(src, dst);
#else
    return false;
#endif
}

// Returns the lesser of each of the 32 pairs of bytes.
CPU_INLINE uint8 min_bytes(uint8 a, uint8 b) {
#ifdef KERNELSCOPE_LOWERED
    kernelscope_min_bytes(&a, b);
#else
    a.lo = as_uint4(min(as_uchar16(a.lo), as_uchar16(b.lo)));
    a.hi = as_uint4(min(as_uchar16(a.hi), as_uchar16(b.hi)));
#endif
    return a;
}

// Returns the greater of each of the 32 pairs of bytes. The compiler makes one instruction of it.
CPU_INLINE uint8 max_bytes(uint8 a, uint8 b) { return ~min_bytes(~a, ~b); }

// Returns a block whose alphas are zero where the pixels are exactly opaque. The results for many blocks can be joined
// with |, and then tested once with any_translucent.
CPU_INLINE uint8 translucency(Packing packing, uint8 block) {
    return block ^ (packing == BYTES ? UINT_MAX : as_uint(1.0f));
}

CPU_INLINE bool any_translucent(Packing packing, uint8 translucencies) {
    uint4 four = translucencies.lo | translucencies.hi;
    return packing == BYTES ? as_uchar4(four.x | four.y | four.z | four.w).w != 0 : four.w != 0;
}

// Is to_premultiplied for a block of FLOATS.
CPU_INLINE uint8 premultiply_block(uint8 block) {
    float8 scale = as_float8(block).s33337777;
    scale.s37 = 1.0f;
    return as_uint8(as_float8(block) * scale);
}

// Is to_straight for a block of FLOATS.
CPU_INLINE uint8 straighten_block(uint8 block) {
    float8 c = as_float8(block);
    float8 alpha = c.s33337777;
    float8 straight = alpha < 1e-30f ? 0.0f : c / alpha;
    straight.s37 = c.s37;
    return as_uint8(alpha >= 1.0f - ALPHA_ROUNDING && alpha <= 1.0f + ALPHA_ROUNDING ? c : straight);
}

// Asks for a constant number of pixels, from p on, to be brought into the cache. They may lie outside the image.
CPU_INLINE void prefetch_pixels(read_only image2d_t src, int2 p, int count) {
#ifdef KERNELSCOPE_LOWERED
    kernelscope_prefetch(src, p.x, p.y, count);
#endif
}

// Reads count pixels one at a time, starting at p and going right. Edges are clamped.
CPU_SLOW_PATH void read_singly(Packing packing, read_only image2d_t src, int2 p, int count, uint *words) {
    #pragma nounroll
    for (int i = 0; i < count; i++) {
        float4 c = read_imagef(src, nearest, (int2)(p.x + i, p.y));
        if (packing == BYTES) words[i] = as_uint(convert_uchar4(convert_int4(c * UCHAR_MAX + 0.5f)));
        else ((float4 *)words)[i] = c;
    }
}

// Writes count pixels one at a time, starting at p and going right.
CPU_SLOW_PATH void write_singly(Packing packing, write_only image2d_t dst, int2 p, int count, const uint *words) {
    #pragma nounroll
    for (int i = 0; i < count; i++) {
        float4 c = packing == BYTES ? convert_float4(as_uchar4(words[i])) * (1.0f / UCHAR_MAX)
                                    : ((const float4 *)words)[i];
        write_imagef(dst, (int2)(p.x + i, p.y), c);
    }
}

// Reads a constant number of blocks, starting at p and going right. Edges are clamped.
CPU_INLINE void read_blocks(Packing packing, read_only image2d_t src, int2 p, int count, uint8 *blocks) {
#ifdef KERNELSCOPE_LOWERED
    if (kernelscope_read_blocks(src, p.x, p.y, count, blocks, packing)) return;
#endif
    uint8 copies[MAX_BLOCKS]; // The caller's blocks could not stay in registers if they were filled by a loop.
    read_singly(packing, src, p, count * 8 / packing, (uint *)copies);
    UNROLLED(n, count) blocks[n] = copies[n];
}

// Writes a constant number of blocks, starting at p and going right, but nothing beyond the image's right edge.
CPU_INLINE void write_blocks(Packing packing, write_only image2d_t dst, int2 p, int count, const uint8 *blocks) {
#ifdef KERNELSCOPE_LOWERED
    if (kernelscope_write_blocks(dst, p.x, p.y, count, blocks, packing)) return;
#endif
    uint8 copies[MAX_BLOCKS];
    UNROLLED(n, count) copies[n] = blocks[n];
    write_singly(packing, dst, p, min(count * 8 / packing, get_image_width(dst) - p.x), (const uint *)copies);
}

// Reports whether both images are plain memory with this packing and the same width, and each row consists of whole blocks
// that are aligned to 32 bytes. Only then may read_aligned_block and write_aligned_block be used. They have no slow path, so a
// loop that calls them keeps its values in registers.
CPU_INLINE bool holds_aligned_blocks(Packing packing, read_only image2d_t src, write_only image2d_t dst) {
#ifdef KERNELSCOPE_LOWERED
    return kernelscope_holds_aligned_blocks(src, dst, packing);
#else
    return false;
#endif
}

// Returns the block that starts at p, where p.x must be the start of one of a row's blocks. p.y is clamped.
CPU_INLINE uint8 read_aligned_block(Packing packing, read_only image2d_t src, int2 p) {
    uint8 block = 0;
#ifdef KERNELSCOPE_LOWERED
    kernelscope_read_aligned_block(src, p.x, p.y, &block, packing);
#endif
    return block;
}

// Writes the block that starts at p, which must be the start of one of the image's blocks.
CPU_INLINE void write_aligned_block(Packing packing, write_only image2d_t dst, int2 p, uint8 block) {
#ifdef KERNELSCOPE_LOWERED
    kernelscope_write_aligned_block(dst, p.x, p.y, block, packing);
#endif
}

// Reads count pixels, starting at p and going right. Edges are clamped. The row must be aligned to 32 bytes.
CPU_INLINE void read_packed_row(Packing packing, read_only image2d_t src, int2 p, int count, uint *words) {
    int i = 0;
    for (; i + 32 / packing <= count; i += 32 / packing) {
        // A tile's rows are too short for the processor to predict the next ones.
        prefetch_pixels(src, (int2)(p.x + i, p.y + 2), 32 / packing);
        read_blocks(packing, src, (int2)(p.x + i, p.y), 4, (uint8 *)(words + i * packing));
    }
    read_singly(packing, src, (int2)(p.x + i, p.y), count - i, words + i * packing);
}

// Writes count pixels, starting at p and going right. They must lie inside the image, and the row must be aligned to 32
// bytes.
CPU_INLINE void write_packed_row(Packing packing, write_only image2d_t dst, int2 p, int count, const uint *words) {
    int i = 0;
    for (; i + 32 / packing <= count; i += 32 / packing)
        write_blocks(packing, dst, (int2)(p.x + i, p.y), 4, (const uint8 *)(words + i * packing));
    write_singly(packing, dst, (int2)(p.x + i, p.y), count - i, words + i * packing);
}

// Reports whether all the pixels in some whole blocks have an alpha of exactly 1.
CPU_INLINE bool row_is_opaque(Packing packing, const uint *words, int count) {
    uint8 translucencies = 0;
    #pragma unroll 4
    for (int i = 0; i < count * packing; i += 8) translucencies |= translucency(packing, BLOCK(words + i));
    return !any_translucent(packing, translucencies);
}

// Reads whole blocks for a filter that may weight colours by alpha, and reports whether they need that weighting. If
// so, FLOATS are premultiplied. BYTES cannot hold the products, so the caller must then start again with FLOATS.
CPU_INLINE
bool read_weighted_row(Packing packing, read_only image2d_t src, int2 p, int count, uint *words, bool weigh_alpha) {
    read_packed_row(packing, src, p, count, words);
    if (!weigh_alpha || row_is_opaque(packing, words, count)) return false;

    for (int i = 0; packing == FLOATS && i < count * FLOATS; i += 8)
        BLOCK(words + i) = premultiply_block(BLOCK(words + i));
    return true;
}

// Writes a filter's results. If they are premultiplied, their blocks are first converted in place to straight alpha.
CPU_INLINE
void write_weighted_row(Packing packing, write_only image2d_t dst, int2 p, int count, uint *words, bool premultiplied) {
    for (int i = 0; premultiplied && i < count * FLOATS; i += 8) BLOCK(words + i) = straighten_block(BLOCK(words + i));
    write_packed_row(packing, dst, p, count, words);
}

#endif
