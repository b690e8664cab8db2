// A separable filter of a small radius in one pass, for a GPU. A work-group takes a band of the picture through both
// directions, a batch of rows at a time:
//
//   image --each work-item filters down its column--> planes --each filters a run of one row--> image
//
// A work-item keeps the rows above the batch in registers, so it reads each pixel of its column once. The planes are in
// local memory, one for each channel, so that the alpha of an opaque picture costs nothing.
//
// A kernel gives the largest radius that it takes, its reach, as an even constant. Its @group_tile must then be
// BAND_COLUMNS - 2 reach pixels wide, and BAND_ROWS high. A kernel that clamps the radius from below is faster, because
// the compiler drops the tests of the nearer taps.
#ifndef KERNELSCOPE_SEPARABLE_H
#define KERNELSCOPE_SEPARABLE_H

#include <blur.h>

#define MAX_REACH 8
#define BAND_COLUMNS 128
#define BAND_ROWS 16
#define BATCH_ROWS 4
#define PLANE_PITCH (BAND_COLUMNS + 8) // The padding keeps the rows of a batch in different memory banks.
#define PLANE_SIZE (BATCH_ROWS * PLANE_PITCH)

#define SEPARABLE_KERNEL __attribute__((reqd_work_group_size(BAND_COLUMNS, 1, 1))) kernel

// Some compilers cannot unroll a loop that contains a break, and warn about it. Do not replace the breaks below with
// continue: an H100 then takes a third longer.
#pragma clang diagnostic ignored "-Wpass-failed"

enum FilterKind { WEIGHTED_MEAN, UNSHARP_MASK, MINIMUM, MAXIMUM };

typedef struct {
    enum FilterKind kind;
    int radius;
    float falloff;           // The weight at distance k is 2^(falloff k^2), so 0 gives a plain mean.
    float amount, threshold; // These are for UNSHARP_MASK.
    bool weigh_alpha;
} SeparableFilter;

// One batch in local memory. A kernel declares two, so that it needs only one barrier for each batch.
typedef struct {
    float filtered[4][PLANE_SIZE] __attribute__((aligned(16)));
    int translucent; // It is not zero if any column has had a pixel that is not opaque.
} Batch;

// The unfiltered colours of one batch, which UNSHARP_MASK needs as well.
typedef struct {
    float colours[3][PLANE_SIZE] __attribute__((aligned(16)));
} UnfilteredBatch;

// The radius is kept between two constants, which must be in line with the range of the kernel's @shortcut.
SeparableFilter gaussian_filter(float sigma, int least_radius, int reach, bool weigh_alpha) {
    int radius = min(max((int)ceil(3.0f * sigma), least_radius), reach);
    float falloff = -0.5f * M_LOG2E_F * native_recip(fmax(sigma * sigma, 1e-6f));
    return (SeparableFilter){WEIGHTED_MEAN, radius, falloff, 0.0f, 0.0f, weigh_alpha};
}

SeparableFilter square_filter(enum FilterKind kind, int radius, bool weigh_alpha) {
    return (SeparableFilter){kind, radius, 0.0f, 0.0f, 0.0f, weigh_alpha};
}

bool takes_extreme(SeparableFilter f) { return f.kind == MINIMUM || f.kind == MAXIMUM; }

float4 extreme(SeparableFilter f, float4 a, float4 b) { return f.kind == MINIMUM ? fmin(a, b) : fmax(a, b); }

// Returns the extreme of no pixels, which is also what a window of nothing but NaN gives. A window of one pixel keeps it.
float4 no_extreme(SeparableFilter f) { return f.radius == 0 ? NAN : f.kind == MINIMUM ? INFINITY : -INFINITY; }

// Fills weights from the centre outwards, so that those within the radius add up to 1.
static __attribute__((always_inline)) void compute_separable_weights(SeparableFilter f, int reach, float *weights) {
    float ratio = native_exp2(f.falloff);
    float ratio_step = ratio * ratio;
    float total = 1.0f;
    weights[0] = 1.0f;
    #pragma unroll
    for (int k = 1; k <= reach; k++) {
        weights[k] = weights[k - 1] * ratio;
        ratio *= ratio_step;
        total += k <= f.radius ? 2.0f * weights[k] : 0.0f;
    }

    float scale = 1.0f / total;
    #pragma unroll
    for (int k = 0; k <= reach; k++) weights[k] *= scale;
}

// Filters the count pixels in the middle of a line that has `reach` more pixels at each end. Taps beyond the radius are
// skipped and not weighted with zero, because zero times an infinite pixel would give NaN.
static __attribute__((always_inline))
void filter_line(SeparableFilter f, int reach, const float *weights, const float4 *line, int count, float4 *results) {
    #pragma unroll
    for (int i = 0; i < count; i++)
        results[i] = takes_extreme(f) ? extreme(f, no_extreme(f), line[reach + i]) : weights[0] * line[reach + i];
    #pragma unroll
    for (int k = 1; k <= reach; k++) {
        if (k > f.radius) break;
        #pragma unroll
        for (int i = 0; i < count; i++) {
            float4 before = line[reach + i - k];
            float4 after = line[reach + i + k];
            if (takes_extreme(f)) results[i] = extreme(f, results[i], extreme(f, before, after));
            else results[i] += weights[k] * (before + after);
        }
    }
}

// Filters a batch of one column, which starts at p, straight from the image. This is the slower way, for a column that
// is not opaque.
static __attribute__((always_inline))
void filter_translucent_column(SeparableFilter f, float centre_weight, read_only image2d_t src, int2 p, int height,
                               float4 *results) {
    float weights[BATCH_ROWS] = {0};
    #pragma unroll
    for (int i = 0; i < BATCH_ROWS; i++) results[i] = takes_extreme(f) ? no_extreme(f) : 0.0f;
    #pragma unroll 1
    for (int k = -f.radius; k < BATCH_ROWS + f.radius; k++) {
        float4 c = read_weighted(src, (int2)(p.x, min(p.y + k, height - 1)), f.weigh_alpha);
        #pragma unroll
        for (int i = BATCH_ROWS - 1; i >= 0; i--) {
            weights[i] = i > 0 ? weights[i - 1] : centre_weight * native_exp2(f.falloff * (k * k));
            if (abs(k - i) > (uint)f.radius) continue;
            results[i] = takes_extreme(f) ? extreme(f, results[i], c) : results[i] + weights[i] * c;
        }
    }
}

// Stores a batch of one column in the first `channels` planes.
static __attribute__((always_inline)) void store_column(local float *planes, int channels, const float4 *pixels) {
    #pragma unroll
    for (int i = 0; i < BATCH_ROWS; i++) {
        local float *to = planes + i * PLANE_PITCH + get_local_id(0);
        to[0] = pixels[i].x;
        to[PLANE_SIZE] = pixels[i].y;
        to[2 * PLANE_SIZE] = pixels[i].z;
        if (channels == 4) to[3 * PLANE_SIZE] = pixels[i].w;
    }
}

// Loads count pixels of a row, `width` floats at a time. Their colours come from three planes that are `apart` floats
// apart. The compiler drops the arithmetic on the fourth channel, which nothing uses.
static __attribute__((always_inline)) void load_row(local const float *from, int apart, int width, int count, float4 *pixels) {
    #pragma unroll
    for (int i = 0; i < count; i += width) {
        float4 c[3];
        #pragma unroll
        for (int plane = 0; plane < 3; plane++) {
            local const float *at = from + plane * apart + i;
            c[plane] = width == 4 ? *(local const float4 *)at : (*(local const float2 *)at).xyxy;
        }
        pixels[i] = (float4)(c[0].x, c[1].x, c[2].x, 1.0f);
        pixels[i + 1] = (float4)(c[0].y, c[1].y, c[2].y, 1.0f);
        if (width == 2) continue;
        pixels[i + 2] = (float4)(c[0].z, c[1].z, c[2].z, 1.0f);
        pixels[i + 3] = (float4)(c[0].w, c[1].w, c[2].w, 1.0f);
    }
}

// Filters a run of pixels across, from the place `offset` in the planes. The results have straight alpha.
static __attribute__((always_inline))
void filter_run(SeparableFilter f, int reach, const float *weights, local const Batch *batch, int offset, int run,
                float4 *results) {
    float4 line[4 + 2 * MAX_REACH];
    load_row(batch->filtered[0] + offset, PLANE_SIZE, run, run + 2 * reach, line);
    filter_line(f, reach, weights, line, run, results);
    #pragma unroll
    for (int i = 0; i < run; i++) results[i].w = 1.0f;
    if (!batch->translucent) return;

    float4 alphas[4];
    load_row(batch->filtered[3] + offset, 0, run, run + 2 * reach, line);
    filter_line(f, reach, weights, line, run, alphas);
    #pragma unroll
    for (int i = 0; i < run; i++) {
        results[i].w = !takes_extreme(f) && is_opaque(alphas[i].x) ? 1.0f : alphas[i].x;
        if (f.weigh_alpha) results[i] = to_straight(results[i]);
    }
}

// Filters a batch across, and writes it. corner is its first pixel in the picture. Neighbouring work-items take
// different rows, because a GPU stores an image in small blocks, and writes whole blocks fastest.
static __attribute__((always_inline))
void write_batch(SeparableFilter f, int reach, const float *weights, read_only image2d_t src, write_only image2d_t dst,
                 int2 size, int2 corner, local const Batch *batch, local const UnfilteredBatch *unfiltered) {
    // A longer run takes fewer loads from the planes, and a shorter run scatters its writes less.
    int run = reach > 2 ? 4 : 2;
    uint item = get_local_id(0);
    #pragma unroll
    for (int part = 0; part < BATCH_ROWS / run; part++) {
        int2 at = (int2)((item + part * BAND_COLUMNS) / BATCH_ROWS * run, item % BATCH_ROWS);
        int2 p = corner + at;
        if (at.x >= BAND_COLUMNS - 2 * reach || beyond(p, size)) return;

        float4 results[4];
        float4 originals[4];
        int offset = at.y * PLANE_PITCH + at.x;
        filter_run(f, reach, weights, batch, offset, run, results);
        if (f.kind == UNSHARP_MASK) {
            load_row(unfiltered->colours[0] + offset + reach, PLANE_SIZE, 2, run, originals);
            #pragma unroll
            for (int i = 0; i < run; i++) {
                if (batch->translucent) originals[i] = read_imagef(src, nearest, p + i * ACROSS);
                results[i] = sharpened(originals[i], results[i], f.amount, f.threshold, f.weigh_alpha);
            }
        }
        #pragma unroll
        for (int i = 0; i < run; i++)
            if (p.x + i < size.x) write_imagef(dst, p + i * ACROSS, results[i]);
    }
}

// Filters the work-group's band. batches has two elements. So has unfiltered for UNSHARP_MASK, and it is 0 otherwise.
static __attribute__((always_inline))
void filter_band(SeparableFilter f, int reach, read_only image2d_t src, write_only image2d_t dst, int2 size,
                 local Batch *batches, local UnfilteredBatch *unfiltered) {
    int item = get_local_id(0);
    int2 corner = (int2)(get_group_id(0) * (BAND_COLUMNS - 2 * reach), get_group_id(1) * BAND_ROWS);
    int x = corner.x + item - reach;
    float4 column[BATCH_ROWS + 2 * MAX_REACH];
    float4 ahead[BATCH_ROWS]; // the rows that the next batch adds, which are read early to hide the wait for them
    float weights[MAX_REACH + 1];

    bool opaque = true;
    #pragma unroll
    for (int i = 0; i < 2 * reach; i++) {
        column[BATCH_ROWS + i] = read_imagef(src, nearest, (int2)(x, min(corner.y + i - reach, size.y - 1)));
        opaque &= column[BATCH_ROWS + i].w == 1.0f;
    }
    #pragma unroll
    for (int i = 0; i < BATCH_ROWS; i++)
        ahead[i] = read_imagef(src, nearest, (int2)(x, min(corner.y + i + reach, size.y - 1)));
    compute_separable_weights(f, reach, weights);
    if (item < 2) batches[item].translucent = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    #pragma unroll 1
    for (int n = 0; n < BAND_ROWS / BATCH_ROWS; n++, corner.y += BATCH_ROWS) {
        // Slide the column down by a batch.
        #pragma unroll
        for (int i = 0; i < 2 * reach; i++) column[i] = column[BATCH_ROWS + i];
        #pragma unroll
        for (int i = 0; i < BATCH_ROWS; i++) {
            column[2 * reach + i] = ahead[i];
            opaque &= ahead[i].w == 1.0f;
        }
        if (n + 1 < BAND_ROWS / BATCH_ROWS) {
            #pragma unroll
            for (int i = 0; i < BATCH_ROWS; i++)
                ahead[i] = read_imagef(src, nearest, (int2)(x, min(corner.y + BATCH_ROWS + i + reach, size.y - 1)));
        }

        // Filter it down into the planes.
        local Batch *batch = batches + n % 2;
        local UnfilteredBatch *originals = f.kind == UNSHARP_MASK ? unfiltered + n % 2 : unfiltered;
        float4 results[BATCH_ROWS];
        if (opaque) {
            filter_line(f, reach, weights, column, BATCH_ROWS, results);
            #pragma unroll
            for (int i = 0; i < BATCH_ROWS; i++) results[i].w = 1.0f;
        } else {
            atomic_or(&batch->translucent, 1);
            filter_translucent_column(f, weights[0], src, (int2)(x, corner.y), size.y, results);
        }
        store_column(batch->filtered[0], 4, results);
        if (f.kind == UNSHARP_MASK) store_column(originals->colours[0], 3, column + reach);
        barrier(CLK_LOCAL_MEM_FENCE);

        write_batch(f, reach, weights, src, dst, size, corner, batch, originals);
    }
}

#endif
