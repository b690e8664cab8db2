// Converts RGBA to YUV, a row at a time. Chroma is filtered along the row, kept in a ring buffer of rows, and then
// filtered down the columns.
#include "rows.h"

// Turns a NaN into 0 and infinity into a large number, since a filter would spread either to the neighbouring pixels.
INLINE float finite_value(float v) { return clamp(v == v ? v : 0.0f, -65536.0f, 65536.0f); }

// Returns the largest fraction of the way from `inside` to `outside`, up to `most`, that stays between low and high.
INLINE float fraction_within(float most, float inside, float outside, float low, float high) {
    float clamped = clamp(outside, low, high);
    float allowed = (clamped - inside) / (outside - inside);
    return clamped != outside && allowed < most ? allowed : most;
}

// Converts a row of RGBA to unrounded Y, U and V code values, in which neutral chroma is zero. Returns whether any
// pixel is translucent.
//
// Clipping Y, U and V separately would change the hue. With `confine`, a colour instead moves along the line towards
// its clamped RGB until the code values can hold it. A player shows every point of that line as the same colour.
INLINE int rgba_to_yuv_as(ks_format format, int confine, float *restrict ys, float *restrict us, float *restrict vs,
                          const uint8_t *rgba, const ks_planes *p) {
    float kr = p->kr;
    float kb = p->kb;
    float kg = 1.0f - kr - kb;
    float black = p->black;
    float max_code = p->max_code;
    float neutral = p->neutral;
    float luma_gain = p->luma_range / white(format);
    float red_gain = p->chroma_range / (white(format) * 2.0f * (1.0f - kr));
    float blue_gain = p->chroma_range / (white(format) * 2.0f * (1.0f - kb));

    int translucent = 0;
    for (long x = 0, n = p->width; x < n; x++) {
        float r = channel(format, rgba, x, 0);
        float g = channel(format, rgba, x, 1);
        float b = channel(format, rgba, x, 2);
        if (confine) {
            r = finite_value(r);
            g = finite_value(g);
            b = finite_value(b);
        }
        translucent |= channel(format, rgba, x, 3) < white(format) * (254.5f / 255.0f);

        float luma = kr * r + kg * g + kb * b;
        float y = luma * luma_gain + black;
        float u = (b - luma) * blue_gain;
        float v = (r - luma) * red_gain;

        if (confine) {
            // cube_y, cube_u and cube_v are the code values of the colour after it is clamped to the RGB cube.
            r = clamp(r, 0, 1);
            b = clamp(b, 0, 1);
            luma = kr * r + kg * clamp(g, 0, 1) + kb * b;
            float cube_y = luma * luma_gain + black;
            float cube_u = (b - luma) * blue_gain;
            float cube_v = (r - luma) * red_gain;

            float fraction = fraction_within(1.0f, cube_y, y, 0, max_code);
            fraction = fraction_within(fraction, cube_u, u, -neutral, max_code - neutral);
            fraction = fraction_within(fraction, cube_v, v, -neutral, max_code - neutral);
            fraction = clamp(fraction, 0, 1);
            y = cube_y + fraction * (y - cube_y);
            u = cube_u + fraction * (u - cube_u);
            v = cube_v + fraction * (v - cube_v);
        }
        ys[x] = y;
        us[x] = u;
        vs[x] = v;
    }
    return translucent;
}

VECTORISED int rgba_to_yuv(const ks_band *band, float *restrict y, float *restrict u, float *restrict v,
                           const uint8_t *rgba, const ks_planes *p) {
    switch (band->format) {
    case ks_rgba8:
        return rgba_to_yuv_as(ks_rgba8, 0, y, u, v, rgba, p);
    case ks_rgba16:
        return rgba_to_yuv_as(ks_rgba16, 0, y, u, v, rgba, p);
    case ks_rgba16f:
        return band->confine ? rgba_to_yuv_as(ks_rgba16f, 1, y, u, v, rgba, p)
                             : rgba_to_yuv_as(ks_rgba16f, 0, y, u, v, rgba, p);
    default:
        return band->confine ? rgba_to_yuv_as(ks_rgba32f, 1, y, u, v, rgba, p)
                             : rgba_to_yuv_as(ks_rgba32f, 0, y, u, v, rgba, p);
    }
}

INLINE void extract_alpha_as(ks_format format, float *restrict out, const uint8_t *rgba, long n, float max_code) {
    for (long x = 0; x < n; x++) out[x] = channel(format, rgba, x, 3) * (max_code / white(format));
}

// Copies the alpha of a row of pixels, scaled so that opaque is `max_code`.
VECTORISED void extract_alpha(ks_format format, float *restrict out, const uint8_t *rgba, long n, float max_code) {
    if (format == ks_rgba8) extract_alpha_as(ks_rgba8, out, rgba, n, max_code);
    else if (format == ks_rgba16) extract_alpha_as(ks_rgba16, out, rgba, n, max_code);
    else if (format == ks_rgba16f) extract_alpha_as(ks_rgba16f, out, rgba, n, max_code);
    else extract_alpha_as(ks_rgba32f, out, rgba, n, max_code);
}

INLINE int store_row_as(int two_bytes, uint8_t *restrict out, const float *in, long n, float zero, float max_code) {
    int clipped = 0;
    for (long x = 0; x < n; x++) {
        float code = in[x] + (zero + 0.5f);
        float clamped = clamp(code, 0, max_code + 0.99f);
        clipped |= clamped != code;
        if (two_bytes) ((uint16_t *)out)[x] = (int32_t)clamped;
        else out[x] = (int32_t)clamped;
    }
    return clipped;
}

// Adds `zero` to a row and rounds it to code values. Returns whether any value was out of range or was a NaN.
VECTORISED int store_row(const ks_planes *p, uint8_t *restrict out, const float *in, long n, float zero) {
    return p->two_bytes ? store_row_as(1, out, in, n, zero, p->max_code)
                        : store_row_as(0, out, in, n, zero, p->max_code);
}

VECTORISED void deinterleave(float *restrict even, float *restrict odd, const float *in, long pairs) {
    for (long x = 0; x < pairs; x++) {
        even[x] = in[2 * x];
        odd[x] = in[2 * x + 1];
    }
}

// Sums twelve rows `r` with the weights `w`. Each tap has its own pointer, so the function can filter both along a row
// and down the columns.
VECTORISED void weighted_sum(float *restrict out, const float *const *restrict r, const float *restrict w, long n) {
    for (long x = 0; x < n; x++)
        out[x] = ((r[0][x] * w[0] + r[1][x] * w[1]) + (r[2][x] * w[2] + r[3][x] * w[3])) +
                 ((r[4][x] * w[4] + r[5][x] * w[5]) + (r[6][x] * w[6] + r[7][x] * w[7])) +
                 ((r[8][x] * w[8] + r[9][x] * w[9]) + (r[10][x] * w[10] + r[11][x] * w[11]));
}

// Downsamples a row of `width` chroma values to n samples. `spare` is scratch memory for one row.
static void downsample_row(float *out, int n, const float *in, int width, const ks_filter *across, float *spare) {
    int start = min_int(ks_edge_samples, n);
    int shared = n > 2 * ks_edge_samples ? n - 2 * ks_edge_samples : 0;

    // The samples away from the edges share their weights, and so are filtered by one vectorised loop.
    if (shared > 0) {
        float *halves[2] = {spare, spare + width / 2};
        deinterleave(halves[0], halves[1], in, width / 2);
        const float *taps[ks_down_taps];
        for (int i = 0; i < ks_down_taps; i++) {
            int x = across[start].first + i;
            taps[i] = halves[x % 2] + x / 2;
        }
        weighted_sum(out + start, taps, across[start].weights, shared);
    }

    for (int x = 0; x < start; x++) out[x] = filter_one(across + x, ks_down_taps, in, width);
    for (int x = start + shared; x < n; x++) out[x] = filter_one(across + x, ks_down_taps, in, width);
}

// The state of one call of ks_from_rgba.
typedef struct {
    ks_planes p;
    ks_band band;
    const ks_filter *across;
    const uint8_t *rgba;
    uint8_t *yuv;
    float *luma, *chroma[2], *spare;  // scratch memory for one row each
    float *ring;                      // the last ks_down_taps rows of both chroma planes, downsampled horizontally
    int found;                        // the flags to return
} conversion;

static float *ring_row(const conversion *c, int plane, int y) {
    return c->ring + (size_t)chroma_width(&c->p) * (2 * (y % ks_down_taps) + plane);
}

// Converts a row and puts its chroma in the ring buffer. It also stores the row's luma and alpha, unless the row
// belongs to another band.
static void convert_row(conversion *c, int y) {
    const ks_planes *p = &c->p;
    int field = c->band.field;
    const uint8_t *rgba = c->rgba + pixel_bytes(c->band.format) * p->width * (y * p->fields + field);
    float *u = p->shift_x ? c->chroma[0] : ring_row(c, 0, y);
    float *v = p->shift_x ? c->chroma[1] : ring_row(c, 1, y);
    int translucent = rgba_to_yuv(&c->band, c->luma, u, v, rgba, p);
    if (translucent) c->found |= ks_translucent;

    if (p->shift_x) {
        downsample_row(ring_row(c, 0, y), chroma_width(p), u, p->width, c->across, c->spare);
        downsample_row(ring_row(c, 1, y), chroma_width(p), v, p->width, c->across, c->spare);
    }
    if (y < c->band.from || y >= c->band.to) return;

    int clipped = store_row(p, c->yuv + row_offset(p, luma_plane, field, y), c->luma, p->width, 0);
    if (clipped) c->found |= ks_clipped;
    if (p->alpha) {
        extract_alpha(c->band.format, c->spare, rgba, p->width, p->max_code);
        store_row(p, c->yuv + row_offset(p, alpha_plane, field, y), c->spare, p->width, 0);
    }
}

int ks_from_rgba(ks_planes p, ks_band band, const ks_filter *across, const ks_filter *down, const uint8_t *rgba,
                 uint8_t *yuv, float *scratch) {
    size_t width = p.width;
    conversion c = {
        .p = p,
        .band = band,
        .across = across,
        .rgba = rgba,
        .yuv = yuv,
        .luma = scratch,
        .chroma = {scratch + width, scratch + 2 * width},
        .spare = scratch + 3 * width,
        .ring = scratch + 4 * width,
    };

    // `from` and `to` are the band's rows in the chroma planes.
    int rows = field_rows(&p, p.height, band.field);
    int from = band.from >> p.shift_y;
    int to = band.to == rows ? field_rows(&p, chroma_height(&p), band.field) : band.to >> p.shift_y;

    int next = p.shift_y ? down[from].first : from;
    for (int y = from; y < to; y++) {
        // Fill the ring buffer up to the last row that this chroma row's filter reads.
        int last = p.shift_y ? min_int(down[y].first + ks_down_taps, rows) - 1 : y;
        while (next <= last) convert_row(&c, next++);

        for (int plane = 0; plane < 2; plane++) {
            const float *row = ring_row(&c, plane, y);
            if (p.shift_y) {
                const float *taps[ks_down_taps];
                for (int i = 0; i < ks_down_taps; i++) taps[i] = ring_row(&c, plane, min_int(down[y].first + i, last));
                weighted_sum(c.spare, taps, down[y].weights, chroma_width(&p));
                row = c.spare;
            }
            uint8_t *out = yuv + row_offset(&p, blue_plane + plane, band.field, y);
            int clipped = store_row(&p, out, row, chroma_width(&p), p.neutral);
            if (clipped) c.found |= ks_clipped;
        }
    }
    return c.found;
}
