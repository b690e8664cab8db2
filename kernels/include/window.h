// The mean, least or greatest value along a line of pixels. A work-item takes four neighbours, whose windows share
// all but their ends. Nothing is subtracted, so a bright or NaN pixel spoils no window that it is not in.
#ifndef KERNELSCOPE_WINDOW_H
#define KERNELSCOPE_WINDOW_H

#include <picture.h>

#define MAX_WINDOW_RADIUS 1000

enum Fold { MEAN, MEAN_SQUARE, LEAST, GREATEST };

float4 fold(enum Fold how, float4 a, float4 b) { return how == LEAST ? fmin(a, b) : how == GREATEST ? fmax(a, b) : a + b; }

float4 term(enum Fold how, read_only image2d_t src, int2 p) {
    float4 c = read_imagef(src, nearest, p);
    return how == MEAN_SQUARE ? c * c : c;
}

// The first of a work-item's pixels, in a kernel whose tile is 4x1 for ACROSS or 1x4 for DOWN.
int2 first_of_four(int2 along) { return here() * (1 + 3 * along); }

void four_windows(enum Fold how, read_only image2d_t src, int2 along, int radius, float4 *folded) {
    int2 p = first_of_four(along);
    int r = clamp(radius, 0, MAX_WINDOW_RADIUS);
    if (r == 0) {
        for (int i = 0; i < 4; i++) folded[i] = term(how, src, p + i * along);
        return;
    }
    float4 shared = how == LEAST ? INFINITY : how == GREATEST ? -INFINITY : 0.0f;
    for (int i = 3 - r; i <= r; i++) shared = fold(how, shared, term(how, src, p + i * along));

    float4 before1 = term(how, src, p + (2 - r) * along), before2 = fold(how, before1, term(how, src, p + (1 - r) * along));
    float4 after1 = term(how, src, p + (r + 1) * along), after2 = fold(how, after1, term(how, src, p + (r + 2) * along));
    float scale = how == LEAST || how == GREATEST ? 1.0f : 1.0f / (2 * r + 1);
    folded[0] = scale * fold(how, shared, fold(how, before2, term(how, src, p - r * along)));
    folded[1] = scale * fold(how, shared, fold(how, before2, after1));
    folded[2] = scale * fold(how, shared, fold(how, before1, after2));
    folded[3] = scale * fold(how, shared, fold(how, after2, term(how, src, p + (r + 3) * along)));
}

void write_windows(enum Fold how, read_only image2d_t src, write_only image2d_t dst, int2 size, int2 along, int radius) {
    int2 p = first_of_four(along);
    if (beyond(p, size)) return;

    float4 folded[4];
    four_windows(how, src, along, radius, folded);
    for (int i = 0; i < 4; i++, p += along)
        if (!beyond(p, size)) write_imagef(dst, p, folded[i]);
}

#endif
