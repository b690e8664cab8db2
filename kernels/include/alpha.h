// Helpers that weight colours by alpha, so that the colour of a transparent pixel does not show in its neighbours.
#ifndef KERNELSCOPE_ALPHA_H
#define KERNELSCOPE_ALPHA_H

#include <picture.h>

// Rounding can leave the mean alpha of opaque pixels this far from 1.
#define ALPHA_ROUNDING 1e-6f

bool is_opaque(float alpha) { return alpha >= 1.0f - ALPHA_ROUNDING && alpha <= 1.0f + ALPHA_ROUNDING; }

float4 to_premultiplied(float4 c) { return c * (float4)(c.www, 1.0f); }

// Undoes to_premultiplied. An opaque pixel is returned bit for bit, and a transparent pixel becomes black.
float4 to_straight(float4 c) {
    if (is_opaque(c.w)) return c;
    return (float4)(c.w < 1e-30f ? (float3)(0.0f) : c.xyz / c.w, c.w);
}

// Reads a pixel, and premultiplies it if asked to. Edges are clamped.
float4 read_weighted(read_only image2d_t src, int2 p, bool premultiply) {
    float4 c = read_imagef(src, nearest, p);
    return premultiply ? to_premultiplied(c) : c;
}

// Reports whether every pixel in the rectangle from first to last, inclusive, has an alpha of exactly 1.
// A filter that reads each pixel many times can then skip the weighting by alpha.
bool all_opaque(read_only image2d_t src, int2 first, int2 last) {
    bool opaque = true;
    for (int y = first.y; y <= last.y; y++)
        for (int x = first.x; x <= last.x; x++) opaque &= read_imagef(src, nearest, (int2)(x, y)).w == 1.0f;
    return opaque;
}

#endif
