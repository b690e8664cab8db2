#include "chroma.h"

#include <string.h>

// Every loop over x is written for the compiler to vectorise. No clone fuses a multiply, so all give the same bytes.
#pragma STDC FP_CONTRACT OFF
#if defined(__x86_64__)
#define ROW __attribute__((target_clones("avx2", "default"))) static void
#else
#define ROW static void
#endif

enum { margin = ks_down_taps / 2 };

static inline int within(int i, int count) { return i < 0 ? 0 : i >= count ? count - 1 : i; }

static inline uint32_t level(float v) {
    v = v > 0.0f ? v : 0.0f;
    return (int32_t)(v < 255.0f ? v : 255.0f);
}

static void extend(float *row, int n, float first, float last) {
    for (int i = 1; i <= margin; i++) row[-i] = first, row[n - 1 + i] = last;
}

ROW rise(float *restrict out, const uint8_t *plane, int n, int count, int first, const float *w, float gain) {
    const uint8_t *a = plane + (size_t)n * within(first, count), *b = plane + (size_t)n * within(first + 1, count);
    const uint8_t *c = plane + (size_t)n * within(first + 2, count), *d = plane + (size_t)n * within(first + 3, count);
    float w0 = w[0] * gain, w1 = w[1] * gain, w2 = w[2] * gain, w3 = w[3] * gain, grey = 128.0f * gain;
    for (int x = 0; x < n; x++) out[x] = w0 * a[x] + w1 * b[x] + w2 * c[x] + w3 * d[x] - grey;
}

// A filter along x takes a pointer for each tap. Given one, clang carries each sample on to the next round, and does not vectorise.
ROW widen(float *restrict out, const float *const *restrict r, int n, const float *restrict even, const float *restrict odd) {
    for (long x = 0; x < n; x++) {
        out[2 * x] = even[0] * r[0][x] + even[1] * r[1][x] + even[2] * r[2][x] + even[3] * r[3][x];
        out[2 * x + 1] = odd[0] * r[1][x] + odd[1] * r[2][x] + odd[2] * r[3][x] + odd[3] * r[4][x];
    }
}

ROW mix(uint8_t *restrict rgba, const uint8_t *luma, const float *blue, const float *red, const ks_chroma *c) {
    float kg = 1.0f - c->kr - c->kb, red_share = c->kr / kg, blue_share = c->kb / kg, gain = c->luma_gain, offset = 0.5f - c->black * gain;
    for (long x = 0, n = c->width; x < n; x++) {
        float y = luma[x] * gain + offset;
        uint32_t pixel = level(y + red[x]) | level(y - red[x] * red_share - blue[x] * blue_share) << 8 | level(y + blue[x]) << 16 | 0xffu << 24;
        memcpy(rgba + 4 * x, &pixel, 4);
    }
}

void ks_chroma_to_rgba(const ks_chroma *c, const uint8_t *yuv, uint8_t *rgba, float *rows) {
    size_t width = c->width, pixels = width * c->height;
    int n = c->width / 2;
    float *narrow = rows + 2 * width + margin;
    for (int y = 0; y < c->height; y++) {
        for (int p = 0; p < 2; p++) {
            rise(narrow, yuv + pixels + p * pixels / 4, n, c->height / 2, y / 2 - 2 + y % 2, c->up[1][y % 2], p ? c->red_gain : c->blue_gain);
            extend(narrow, n, narrow[0], narrow[n - 1]);
            widen(rows + p * width, (const float *[]){narrow - 2, narrow - 1, narrow, narrow + 1, narrow + 2}, n, c->up[0][0], c->up[0][1]);
        }
        mix(rgba + 4 * width * y, yuv + width * y, rows, rows + width, c);
    }
}

ROW split(int32_t *restrict common, uint8_t *restrict luma, float *restrict blue, float *restrict red, const uint8_t *rgba, const ks_chroma *c) {
    float kr = c->kr, kb = c->kb, kg = 1.0f - kr - kb, gain = 1.0f / c->luma_gain, offset = c->black + 0.5f;
    int32_t bits = *common;
    for (long x = 0, n = c->width; x < n; x++) {
        int32_t pixel;
        memcpy(&pixel, rgba + 4 * x, 4);
        float r = pixel & 0xff, g = pixel >> 8 & 0xff, b = pixel >> 16 & 0xff, y = kr * r + kg * g + kb * b;
        luma[x] = (int32_t)(y * gain + offset);
        blue[x] = b - y;
        red[x] = r - y;
        bits &= pixel;
    }
    *common = bits;
}

ROW unzip(float *restrict even, float *restrict odd, const float *in, int n) {
    for (long x = 0; x < n; x++) even[x] = in[2 * x], odd[x] = in[2 * x + 1];
}

ROW halve(float *restrict out, const float *const *restrict r, int n, const float *restrict w) {
    for (long x = 0; x < n; x++)
        out[x] = (w[0] * r[0][x] + w[1] * r[1][x] + w[2] * r[2][x] + w[3] * r[3][x] + w[4] * r[4][x] + w[5] * r[5][x]) +
                 (w[6] * r[6][x] + w[7] * r[7][x] + w[8] * r[8][x] + w[9] * r[9][x] + w[10] * r[10][x] + w[11] * r[11][x]);
}

// The filter down a column is symmetric.
ROW sink(uint8_t *restrict out, const float *const *restrict r, int n, const float *restrict w, float gain) {
    for (long x = 0; x < n; x++)
        out[x] = level(128.5f + gain * (w[0] * (r[0][x] + r[11][x]) + w[1] * (r[1][x] + r[10][x]) + w[2] * (r[2][x] + r[9][x]) +
                                        w[3] * (r[3][x] + r[8][x]) + w[4] * (r[4][x] + r[7][x]) + w[5] * (r[5][x] + r[6][x])));
}

// A ring holds the last rows of chroma, already halved along x.
int ks_chroma_from_rgba(const ks_chroma *c, const uint8_t *rgba, uint8_t *yuv, float *rows) {
    size_t width = c->width, pixels = width * c->height;
    int n = c->width / 2, next = 0;
    int32_t common = -1;
    float *wide = rows + ks_down_taps * width, *even = wide + 2 * width + margin, *odd = even + n + 2 * margin;
    const float *across[] = {odd - 3, even - 2, odd - 2, even - 1, odd - 1, even, odd, even + 1, odd + 1, even + 2, odd + 2, even + 3};
    for (int y = 0; y < c->height / 2; y++) {
        for (; next <= 2 * y + margin && next < c->height; next++) {
            split(&common, yuv + width * next, wide, wide + width, rgba + 4 * width * next, c);
            for (int p = 0; p < 2; p++) {
                unzip(even, odd, wide + p * width, n);
                extend(even, n, even[0], odd[n - 1]);
                extend(odd, n, even[0], odd[n - 1]);
                halve(rows + next % ks_down_taps * width + p * n, across, n, c->down[0]);
            }
        }
        for (int p = 0; p < 2; p++) {
            const float *taps[ks_down_taps];
            for (int i = 0; i < ks_down_taps; i++) taps[i] = rows + within(2 * y + 1 - margin + i, c->height) % ks_down_taps * width + p * n;
            sink(yuv + pixels + p * pixels / 4 + (size_t)n * y, taps, n, c->down[1], 1.0f / (p ? c->red_gain : c->blue_gain));
        }
    }
    return (uint32_t)common >> 24 != 0xff;
}
