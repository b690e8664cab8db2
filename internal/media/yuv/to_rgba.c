// Converts YUV to RGBA, a row at a time. Chroma is interpolated down the columns, and then along the row.
#include "rows.h"

INLINE float code_at(const uint8_t *row, long x, int two_bytes) {
    return two_bytes ? ((const uint16_t *)row)[x] : row[x];
}

INLINE void load_row_as(int two_bytes, float *restrict out, const uint8_t *in, long n, float zero) {
    for (long x = 0; x < n; x++) out[x] = code_at(in, x, two_bytes) - zero;
}

// Converts a row of code values to floats, and subtracts `zero`.
VECTORISED void load_row(int two_bytes, float *restrict out, const uint8_t *in, long n, float zero) {
    if (two_bytes) load_row_as(1, out, in, n, zero);
    else load_row_as(0, out, in, n, zero);
}

INLINE void blend_rows_as(int two_bytes, float *restrict out, const uint8_t *const *restrict r, const float *restrict w,
                          long n, float zero) {
    for (long x = 0; x < n; x++)
        out[x] = code_at(r[0], x, two_bytes) * w[0] + code_at(r[1], x, two_bytes) * w[1] +
                 code_at(r[2], x, two_bytes) * w[2] + code_at(r[3], x, two_bytes) * w[3] - zero;
}

// Sums four rows `r` of code values with the weights `w`, and subtracts `zero`.
VECTORISED void blend_rows(int two_bytes, float *restrict out, const uint8_t *const *restrict r,
                           const float *restrict w, long n, float zero) {
    if (two_bytes) blend_rows_as(1, out, r, w, n, zero);
    else blend_rows_as(0, out, r, w, n, zero);
}

// Interpolates pairs of an even and an odd pixel. Each tap has its own pointer in `r`, because given a single pointer,
// clang carries each sample over to the next iteration and does not vectorise the loop.
VECTORISED void upsample_pairs(float *restrict out, const float *const *restrict r, const float *restrict even,
                               const float *restrict odd, long pairs) {
    for (long x = 0; x < pairs; x++) {
        out[2 * x] = r[0][x] * even[0] + r[1][x] * even[1] + r[2][x] * even[2] + r[3][x] * even[3];
        out[2 * x + 1] = r[4][x] * odd[0] + r[5][x] * odd[1] + r[6][x] * odd[2] + r[7][x] * odd[3];
    }
}

// Upsamples a row of n chroma samples to `width` pixels.
static void upsample_row(float *out, int width, const float *in, int n, const ks_filter *across) {
    int start = min_int(2 * ks_edge_samples, width);
    int pairs = n > 2 * ks_edge_samples ? n - 2 * ks_edge_samples : 0;

    // The pixels away from the edges share their weights, and so are filtered by one vectorised loop.
    if (pairs > 0) {
        const float *taps[2 * ks_up_taps];
        for (int i = 0; i < 2 * ks_up_taps; i++)
            taps[i] = in + across[start + i / ks_up_taps].first + i % ks_up_taps;
        upsample_pairs(out + start, taps, across[start].weights, across[start + 1].weights, pairs);
    }

    for (int x = 0; x < start; x++) out[x] = filter_one(across + x, ks_up_taps, in, n);
    for (int x = start + 2 * pairs; x < width; x++) out[x] = filter_one(across + x, ks_up_taps, in, n);
}

// Truncates v to an integer from 0 to `max_code`. The caller has already added 0.5 for rounding.
INLINE uint32_t to_code(float v, int32_t max_code) {
    int32_t n = v;
    n = n > 0 ? n : 0;
    return n < max_code ? n : max_code;
}

INLINE void yuv_to_rgba_as(ks_format format, int has_alpha, uint8_t *restrict out, const uint8_t *luma, int two_bytes,
                           const float *u, const float *v, const float *alpha, const ks_planes *p) {
    float kg = 1.0f - p->kr - p->kb;
    float red_share = p->kr / kg;
    float blue_share = p->kb / kg;
    float luma_gain = white(format) / p->luma_range;
    float red_gain = white(format) * 2.0f * (1.0f - p->kr) / p->chroma_range;
    float blue_gain = white(format) * 2.0f * (1.0f - p->kb) / p->chroma_range;
    float black = p->black;
    float max_code = p->max_code;
    float rounding = format == ks_rgba32f ? 0.0f : 0.5f;

    for (long x = 0, n = p->width; x < n; x++) {
        float y = (code_at(luma, x, two_bytes) - black) * luma_gain + rounding;
        float red = v[x] * red_gain;
        float blue = u[x] * blue_gain;
        float r = y + red;
        float g = y - red * red_share - blue * blue_share;
        float b = y + blue;
        float a = has_alpha ? alpha[x] / max_code * white(format) + rounding : white(format);

        if (format == ks_rgba8) {
            ((uint32_t *)out)[x] =
                to_code(r, 255) | to_code(g, 255) << 8 | to_code(b, 255) << 16 | to_code(a, 255) << 24;
        } else if (format == ks_rgba16) {
            ((uint32_t *)out)[2 * x] = to_code(r, 65535) | to_code(g, 65535) << 16;
            ((uint32_t *)out)[2 * x + 1] = to_code(b, 65535) | to_code(a, 65535) << 16;
        } else {
            float *pixel = (float *)out + 4 * x;
            pixel[0] = r;
            pixel[1] = g;
            pixel[2] = b;
            pixel[3] = a;
        }
    }
}

INLINE void yuv_to_format(ks_format format, uint8_t *restrict out, const uint8_t *luma, const float *u, const float *v,
                          const float *alpha, const ks_planes *p) {
    if (p->alpha && p->two_bytes) yuv_to_rgba_as(format, 1, out, luma, 1, u, v, alpha, p);
    else if (p->alpha) yuv_to_rgba_as(format, 1, out, luma, 0, u, v, alpha, p);
    else if (p->two_bytes) yuv_to_rgba_as(format, 0, out, luma, 1, u, v, alpha, p);
    else yuv_to_rgba_as(format, 0, out, luma, 0, u, v, alpha, p);
}

// Converts a row of luma code values, with its upsampled chroma and its alpha, to RGBA.
VECTORISED void yuv_to_rgba(ks_format format, uint8_t *restrict out, const uint8_t *luma, const float *u,
                            const float *v, const float *alpha, const ks_planes *p) {
    if (format == ks_rgba8) yuv_to_format(ks_rgba8, out, luma, u, v, alpha, p);
    else if (format == ks_rgba16) yuv_to_format(ks_rgba16, out, luma, u, v, alpha, p);
    else yuv_to_format(ks_rgba32f, out, luma, u, v, alpha, p);
}

// Interpolates a chroma plane vertically, at row y of a field. Neutral chroma becomes zero.
static void chroma_row(float *out, const ks_planes *p, const uint8_t *yuv, int plane, int field, int y,
                       const ks_filter *down) {
    if (!p->shift_y) {
        load_row(p->two_bytes, out, yuv + row_offset(p, plane, field, y), chroma_width(p), p->neutral);
        return;
    }

    int last = field_rows(p, chroma_height(p), field) - 1;
    const uint8_t *taps[ks_up_taps];
    for (int i = 0; i < ks_up_taps; i++)
        taps[i] = yuv + row_offset(p, plane, field, min_int(down[y].first + i, last));
    blend_rows(p->two_bytes, out, taps, down[y].weights, chroma_width(p), p->neutral);
}

void ks_to_rgba(ks_planes p, ks_band band, const ks_filter *across, const ks_filter *down, const uint8_t *yuv,
                uint8_t *rgba, float *scratch) {
    size_t width = p.width;
    float *chroma[2] = {scratch, scratch + width};
    float *alpha = scratch + 2 * width;
    float *narrow = scratch + 3 * width;  // a row of chroma before it is upsampled horizontally

    for (int y = band.from; y < band.to; y++) {
        for (int c = 0; c < 2; c++) {
            chroma_row(p.shift_x ? narrow : chroma[c], &p, yuv, blue_plane + c, band.field, y, down);
            if (p.shift_x) upsample_row(chroma[c], p.width, narrow, chroma_width(&p), across);
        }
        if (p.alpha) load_row(p.two_bytes, alpha, yuv + row_offset(&p, alpha_plane, band.field, y), width, 0);

        uint8_t *out = rgba + pixel_bytes(band.format) * width * (y * p.fields + band.field);
        yuv_to_rgba(band.format, out, yuv + row_offset(&p, luma_plane, band.field, y), chroma[0], chroma[1], alpha, &p);
    }
}
