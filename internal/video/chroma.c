#include "chroma.h"

#include <string.h>

// Every loop over x is written for the compiler to vectorise. No clone fuses a multiply, so all give the same bytes.
#pragma STDC FP_CONTRACT OFF
#if defined(__x86_64__)
#define ROW __attribute__((target_clones("avx2", "default"))) static void
#else
#define ROW static void
#endif

// Chroma is filtered in 16 bits, as this many steps to a level.
enum { steps = 64, margin = ks_down_taps / 2 };

// This rounds down, so a sum of n starts from n / 2.
static inline int16_t part(int16_t v, int16_t weight) { return v * weight >> ks_weight_bits; }

static inline int within(int i, int count) { return i < 0 ? 0 : i >= count ? count - 1 : i; }

static inline uint32_t level(float v) {
    int32_t n = v;
    n = n > 0 ? n : 0;
    return n < 255 ? n : 255;
}

static void extend(int16_t *row, int n, int16_t first, int16_t last) {
    for (int i = 1; i <= margin; i++) row[-i] = first, row[n - 1 + i] = last;
}

// It mixes differences, so a flat colour is exact.
static inline int16_t cubic(int16_t nearest, int16_t a, int16_t b, int16_t c, int16_t d, const int16_t *w) {
    return nearest + 2 * (part(a - nearest, w[0]) + part(b - nearest, w[1]) + part(c - nearest, w[2]) + part(d - nearest, w[3]));
}

static inline int16_t centred(uint8_t v) { return (v - 128) * steps; }

ROW rise(int16_t *restrict out, const uint8_t *const *restrict r, const uint8_t *nearest, int n, const int16_t *restrict w) {
    for (long x = 0; x < n; x++) out[x] = cubic(centred(nearest[x]), centred(r[0][x]), centred(r[1][x]), centred(r[2][x]), centred(r[3][x]), w);
}

// A filter along x takes a pointer for each tap. Given one, clang carries each sample on to the next round, and does not vectorise.
ROW widen(int16_t *restrict out, const int16_t *const *restrict r, int n, const int16_t *restrict even, const int16_t *restrict odd) {
    for (long x = 0; x < n; x++) {
        out[2 * x] = cubic(r[2][x], r[0][x], r[1][x], r[2][x], r[3][x], even);
        out[2 * x + 1] = cubic(r[2][x], r[1][x], r[2][x], r[3][x], r[4][x], odd);
    }
}

ROW mix(uint8_t *restrict rgba, const uint8_t *luma, const int16_t *u, const int16_t *v, const ks_chroma *c) {
    float kg = 1.0f - c->kr - c->kb, red_share = c->kr / kg, blue_share = c->kb / kg, gain = c->luma_gain, offset = 0.5f - c->black * gain;
    float red_gain = c->red_gain / steps, blue_gain = c->blue_gain / steps;
    for (long x = 0, n = c->width; x < n; x++) {
        float y = luma[x] * gain + offset, red = v[x] * red_gain, blue = u[x] * blue_gain;
        uint32_t pixel = level(y + red) | level(y - red * red_share - blue * blue_share) << 8 | level(y + blue) << 16 | 0xffu << 24;
        memcpy(rgba + 4 * x, &pixel, 4);
    }
}

void ks_chroma_to_rgba(const ks_chroma *c, const uint8_t *yuv, uint8_t *rgba, int16_t *rows) {
    size_t width = c->width, pixels = width * c->height, n = width / 2;
    int16_t *narrow = rows + 2 * width + margin;
    for (int y = 0; y < c->height; y++) {
        for (int p = 0; p < 2; p++) {
            const uint8_t *plane = yuv + pixels + p * pixels / 4, *taps[ks_up_taps];
            for (int i = 0; i < ks_up_taps; i++) taps[i] = plane + n * within(y / 2 - 2 + y % 2 + i, c->height / 2);
            rise(narrow, taps, plane + n * (y / 2), n, c->up[1][y % 2]);
            extend(narrow, n, narrow[0], narrow[n - 1]);
            widen(rows + p * width, (const int16_t *[]){narrow - 2, narrow - 1, narrow, narrow + 1, narrow + 2}, n, c->up[0][0], c->up[0][1]);
        }
        mix(rgba + 4 * width * y, yuv + width * y, rows, rows + width, c);
    }
}

ROW split(int32_t *restrict common, uint8_t *restrict luma, int16_t *restrict u, int16_t *restrict v, const uint8_t *rgba, const ks_chroma *c) {
    float kr = c->kr, kb = c->kb, kg = 1.0f - kr - kb, gain = 1.0f / c->luma_gain, offset = c->black + 0.5f;
    float red_gain = steps / c->red_gain, blue_gain = steps / c->blue_gain;
    int32_t bits = *common;
    for (long x = 0, n = c->width; x < n; x++) {
        int32_t pixel;
        memcpy(&pixel, rgba + 4 * x, 4);
        float r = pixel & 0xff, g = pixel >> 8 & 0xff, b = pixel >> 16 & 0xff, y = kr * r + kg * g + kb * b;
        luma[x] = (int32_t)(y * gain + offset);
        u[x] = (int32_t)((b - y) * blue_gain);
        v[x] = (int32_t)((r - y) * red_gain);
        bits &= pixel;
    }
    *common = bits;
}

ROW unzip(int16_t *restrict even, int16_t *restrict odd, const int16_t *in, int n) {
    for (long x = 0; x < n; x++) even[x] = in[2 * x], odd[x] = in[2 * x + 1];
}

ROW halve(int16_t *restrict out, const int16_t *const *restrict r, int n, const int16_t *restrict w) {
    for (long x = 0; x < n; x++)
        out[x] = 6 + part(r[0][x], w[0]) + part(r[1][x], w[1]) + part(r[2][x], w[2]) + part(r[3][x], w[3]) + part(r[4][x], w[4]) + part(r[5][x], w[5]) +
                 part(r[6][x], w[6]) + part(r[7][x], w[7]) + part(r[8][x], w[8]) + part(r[9][x], w[9]) + part(r[10][x], w[10]) + part(r[11][x], w[11]);
}

// The filter down a column is symmetric.
ROW sink(uint8_t *restrict out, const int16_t *const *restrict r, int n, const int16_t *restrict w) {
    for (long x = 0; x < n; x++) {
        int16_t sum = 3 + 128 * steps + steps / 2 + part(r[0][x] + r[11][x], w[0]) + part(r[1][x] + r[10][x], w[1]) + part(r[2][x] + r[9][x], w[2]) +
                      part(r[3][x] + r[8][x], w[3]) + part(r[4][x] + r[7][x], w[4]) + part(r[5][x] + r[6][x], w[5]);
        sum = sum > 0 ? sum : 0;
        sum = sum < 255 * steps ? sum : 255 * steps;
        out[x] = (uint16_t)sum / steps;
    }
}

// A ring holds the last rows of chroma, already halved along x.
int ks_chroma_from_rgba(const ks_chroma *c, const uint8_t *rgba, uint8_t *yuv, int16_t *rows) {
    size_t width = c->width, pixels = width * c->height, n = width / 2;
    int32_t common = -1;
    int16_t *wide = rows + ks_down_taps * width, *even = wide + 2 * width + margin, *odd = even + n + 2 * margin;
    const int16_t *across[] = {odd - 3, even - 2, odd - 2, even - 1, odd - 1, even, odd, even + 1, odd + 1, even + 2, odd + 2, even + 3};
    for (int y = 0, next = 0; y < c->height / 2; y++) {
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
            const int16_t *taps[ks_down_taps];
            for (int i = 0; i < ks_down_taps; i++) taps[i] = rows + within(2 * y + 1 - margin + i, c->height) % ks_down_taps * width + p * n;
            sink(yuv + pixels + p * pixels / 4 + n * y, taps, n, c->down[1]);
        }
    }
    return (uint32_t)common >> 24 != 0xff;
}
