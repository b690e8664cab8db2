// Helpers for rows of pixels and samples, which all the conversions share.
#include <string.h>

#include "convert.h"

// Every loop over x is written for the compiler to vectorise. Fused multiply-add is turned off, so that the clones for
// different instruction sets all give the same bytes.
#pragma STDC FP_CONTRACT OFF
#ifndef __clang__
#pragma GCC optimize("no-trapping-math")  // without this, gcc vectorises no comparison of floats
#endif
#if defined(__x86_64__)
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default"))) static
#else
#define VECTORISED static
#endif

// A function whose name ends in _as is inlined with a constant format or depth, and so becomes a loop without branches.
// A VECTORISED function chooses among those loops.
#define INLINE static inline __attribute__((always_inline))

INLINE int min_int(int a, int b) { return a < b ? a : b; }

// Clamps v between low and high. A NaN becomes low.
INLINE float clamp(float v, float low, float high) {
    v = v > low ? v : low;
    return v < high ? v : high;
}

INLINE size_t pixel_bytes(ks_format format) { return format == ks_rgba8 ? 4 : format == ks_rgba32f ? 16 : 8; }

// Returns the value that stands for 1.0 in a format.
INLINE float white(ks_format format) { return format == ks_rgba8 ? 255.0f : format == ks_rgba16 ? 65535.0f : 1.0f; }

INLINE int chroma_width(const ks_planes *p) { return (p->width + p->shift_x) >> p->shift_x; }

INLINE int chroma_height(const ks_planes *p) { return (p->height + p->shift_y) >> p->shift_y; }

// Returns how many of a plane's rows belong to a field.
INLINE int field_rows(const ks_planes *p, int rows, int field) { return (rows - field + p->fields - 1) / p->fields; }

enum { luma_plane, blue_plane, red_plane, alpha_plane };

// Returns the offset in bytes at which row y of a field starts in a plane.
INLINE size_t row_offset(const ks_planes *p, int plane, int field, int y) {
    size_t luma = (size_t)p->width * p->height;
    size_t chroma = (size_t)chroma_width(p) * chroma_height(p);
    size_t start = plane == luma_plane ? 0 : luma + (plane - 1) * chroma;
    size_t width = plane == luma_plane || plane == alpha_plane ? p->width : chroma_width(p);
    return (start + width * (y * p->fields + field)) << p->two_bytes;
}

// Applies one filter to a row of n samples.
INLINE float filter_one(const ks_filter *f, int taps, const float *row, int n) {
    float sum = 0;
    for (int i = 0; i < min_int(taps, n - f->first); i++) sum += f->weights[i] * row[f->first + i];
    return sum;
}

// Converts a half float to a float. Infinity becomes 65536, and a NaN becomes 0.
INLINE float from_half(uint32_t half) {
    uint32_t magnitude = half & 0x7fff;
    uint32_t bits = magnitude > 0x7c00 ? 0 : magnitude << 13 | (half & 0x8000) << 16;
    float scaled;
    memcpy(&scaled, &bits, sizeof scaled);
    return scaled * 0x1p112f;
}

// Returns channel c of pixel x, on the scale on which white is white(format).
INLINE float channel(ks_format format, const uint8_t *rgba, long x, int c) {
    if (format == ks_rgba8) return (int32_t)(((const uint32_t *)rgba)[x] >> 8 * c & 0xff);
    if (format == ks_rgba32f) return ((const float *)rgba)[4 * x + c];
    int32_t word = ((const uint32_t *)rgba)[2 * x + c / 2] >> 16 * (c % 2) & 0xffff;
    return format == ks_rgba16 ? word : from_half(word);
}
