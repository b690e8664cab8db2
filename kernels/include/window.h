// The mean, minimum or maximum over a sliding window along a line of pixels. Each work-item computes four neighbouring
// pixels, whose windows share everything but their ends. There is no running sum from which pixels are subtracted, so
// a very bright or NaN pixel affects only the windows that contain it.
#ifndef KERNELSCOPE_WINDOW_H
#define KERNELSCOPE_WINDOW_H

#include <alpha.h>

#define MAX_WINDOW_RADIUS 1000

// How the pixels of a window are combined.
enum Fold { MEAN, MEAN_SQUARE, LEAST, GREATEST };

float4 fold(enum Fold how, float4 a, float4 b) {
    return how == LEAST ? fmin(a, b) : how == GREATEST ? fmax(a, b) : a + b;
}

// Returns what the pixel at p contributes to a window, and also adds the unweighted pixel to *sum. With premultiply,
// the term for MEAN_SQUARE is alpha times the square of the colour.
__attribute__((always_inline))
float4 weighted_term(enum Fold how, read_only image2d_t src, int2 p, bool premultiply, float4 *sum) {
    float4 c = read_imagef(src, nearest, p);
    float4 weighted = premultiply ? to_premultiplied(c) : c;
    *sum += c;
    return how == MEAN_SQUARE ? c * weighted : weighted;
}

// Returns the first of this work-item's four pixels. The kernel's tile must be 4x1 for ACROSS, or 1x4 for DOWN.
int2 first_of_four(int2 along) { return here() * (1 + 3 * along); }

// Computes the windows of this work-item's four pixels into folded[0..3]. It reports whether the alphas that it read
// have the sum that opaque pixels would have.
__attribute__((always_inline))
bool fold_windows(enum Fold how, read_only image2d_t src, int2 along, int radius, bool premultiply, float4 *folded) {
    int2 p = first_of_four(along);
    int r = clamp(radius, 0, MAX_WINDOW_RADIUS);
    float4 sum = 0.0f;
#define WINDOW_TERM(i) weighted_term(how, src, p + (i) * along, premultiply, &sum)
    if (r == 0) {
        for (int i = 0; i < 4; i++) folded[i] = WINDOW_TERM(i);
        return sum.w == 4.0f;
    }

    // Fold the pixels that all four windows contain.
    float4 shared = how == LEAST ? INFINITY : how == GREATEST ? -INFINITY : 0.0f;
    for (int i = 3 - r; i <= r; i++) shared = fold(how, shared, WINDOW_TERM(i));

    // Complete each window with three of the pixels before and after the shared part.
    float4 before1 = WINDOW_TERM(2 - r);
    float4 before2 = fold(how, before1, WINDOW_TERM(1 - r));
    float4 after1 = WINDOW_TERM(r + 1);
    float4 after2 = fold(how, after1, WINDOW_TERM(r + 2));
    float scale = how == LEAST || how == GREATEST ? 1.0f : 1.0f / (2 * r + 1);
    folded[0] = scale * fold(how, shared, fold(how, before2, WINDOW_TERM(-r)));
    folded[1] = scale * fold(how, shared, fold(how, before2, after1));
    folded[2] = scale * fold(how, shared, fold(how, before1, after2));
    folded[3] = scale * fold(how, shared, fold(how, after2, WINDOW_TERM(r + 3)));
#undef WINDOW_TERM
    return sum.w == 2 * r + 4;
}

// Computes the four windows with each channel independent of the others.
void four_windows(enum Fold how, read_only image2d_t src, int2 along, int radius, float4 *folded) {
    fold_windows(how, src, along, radius, false, folded);
}

// Writes this work-item's four results, except for any that lie outside the picture.
__attribute__((always_inline))
void write_four_windows(write_only image2d_t dst, int2 size, int2 along, const float4 *folded) {
    int2 p = first_of_four(along);
    #pragma unroll
    for (int i = 0; i < 4; i++, p += along)
        if (!beyond(p, size)) write_imagef(dst, p, folded[i]);
}

// Runs one direction of a filter in which each channel is independent of the others.
void write_windows(enum Fold how, read_only image2d_t src, write_only image2d_t dst, int2 size, int2 along,
                   int radius) {
    if (beyond(first_of_four(along), size)) return;

    float4 folded[4];
    four_windows(how, src, along, radius, folded);
    write_four_windows(dst, size, along, folded);
}

// Reports whether the mean alpha of four pixels is 1.
__attribute__((always_inline)) bool four_are_opaque(const float4 *c) {
    return is_opaque(0.25f * (c[0] + c[1] + c[2] + c[3]).w);
}

// Runs the first, horizontal pass of a filter over a square. With weigh_alpha it writes premultiplied pixels.
__attribute__((always_inline))
void write_windows_across(enum Fold how, read_only image2d_t src, write_only image2d_t dst, int2 size,
                          int radius, bool weigh_alpha) {
    if (beyond(first_of_four(ACROSS), size)) return;

    // The windows are computed again, with weighting, only if they turn out not to be opaque. A mean or minimum shows
    // that in its own alpha, at no extra cost. A maximum does not, so it needs the sum of the alphas.
    float4 folded[4];
    bool sum_is_opaque = fold_windows(how, src, ACROSS, radius, false, folded);
    bool opaque = how == GREATEST ? sum_is_opaque : four_are_opaque(folded);
    if (weigh_alpha && !opaque) fold_windows(how, src, ACROSS, radius, true, folded);
    write_four_windows(dst, size, ACROSS, folded);
}

// Runs the second, vertical pass, which converts the result back to straight alpha.
__attribute__((always_inline))
void write_windows_down(enum Fold how, read_only image2d_t src, write_only image2d_t dst, int2 size,
                        int radius, bool weigh_alpha) {
    if (beyond(first_of_four(DOWN), size)) return;

    float4 folded[4];
    fold_windows(how, src, DOWN, radius, false, folded);
    if (weigh_alpha && !four_are_opaque(folded)) {
        #pragma unroll
        for (int i = 0; i < 4; i++) folded[i] = to_straight(folded[i]);
    }
    write_four_windows(dst, size, DOWN, folded);
}

#endif
