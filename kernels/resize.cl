// This file has three implementations, and the annotations of `resize` choose among them:
//
//   resize, resize_down   two passes, for any device and either filter
//   resize_area           one pass, for the Area filter on a GPU
//   resize_tiled          one pass over large tiles, for a CPU
//
// In the helper functions, `from` and `to` are the sizes of the input and the output. i is an input pixel, and p is
// an output pixel.

#include <alpha.h>

#define AREA 1 // the second item of the menu `filter`
#define LOBES 3

// Lanczos takes two passes, across and then down. A work-item computes ROWS pixels in the first pass and COLUMNS pixels
// in the second, and those pixels share their weights. Both numbers must match the kernels' tiles.
// Area reads each pixel only about once, so the second pass does all of its work, from the first pass's input.
#define ROWS 8
#define COLUMNS 2

// Converts a filtered pixel back to straight alpha under weigh_alpha. Lanczos overshoots, so alpha is clamped to 0..1.
float4 finish_alpha(float4 c, bool weigh_alpha) {
    if (!weigh_alpha) return c;
    return c.w <= ALPHA_ROUNDING ? (float4)(0.0f)
                                 : (float4)(c.xyz * (1.0f / c.w), c.w >= 1.0f - ALPHA_ROUNDING ? 1.0f : c.w);
}

// Returns the first and last input pixel that contribute to output pixel p. The filter widens as the picture shrinks.
int2 lanczos_span(int p, int from, int to) {
    float scale = (float)from / to;
    float centre = (p + 0.5f) * scale - 0.5f;
    float reach = LOBES * max(scale, 1.0f);
    return (int2)(max((int)ceil(centre - reach), 0), min((int)floor(centre + reach), from - 1));
}

// Returns the weight of input pixel i in output pixel p. Their distance is computed in integers, because floats are
// too coarse far along a row.
float lanczos(int i, int p, int from, int to) {
    int apart = 2 * (i * to - p * from) + to - from;
    if (apart == 0) return 1.0f;
    float x = apart * (0.5f / max(from, to));
    float s = sinpi(x * (1.0f / LOBES));
    // One sine serves for both sinc factors, since sin 3a = sin a (3 - 4 sin^2 a).
    return s * s * (3.0f - 4.0f * s * s) * (LOBES / (M_PI_F * M_PI_F)) / (x * x);
}

// Returns the fraction of output pixel p that lies in input pixel i, multiplied by `from`.
float overlap(int i, int p, int from, int to) { return min((i + 1) * to, (p + 1) * from) - max(i * to, p * from); }

// Returns the mean of the part of the input that output pixel p covers.
float4 area_mean(read_only image2d_t src, int2 p, int2 from, int2 to, bool weigh_alpha) {
    int2 first = p * from / to;
    float4 sum = 0.0f;
    for (int y = first.y; y * to.y < (p.y + 1) * from.y; y++) {
        float4 row = 0.0f;
        for (int x = first.x; x * to.x < (p.x + 1) * from.x; x++)
            row += overlap(x, p.x, from.x, to.x) * read_weighted(src, (int2)(x, y), weigh_alpha);
        sum += overlap(y, p.y, from.y, to.y) * row;
    }
    return finish_alpha(sum * (1.0f / ((float)from.x * from.y)), weigh_alpha);
}

// Scales the picture to --size, without aliasing.
// @prefer resize_tiled @shortcut resize_area filter 1 1
// @resizes @then resize_down @size output input @tile 1x8 @writes_all
kernel void resize(read_only image2d_t src, write_only image2d_t dst,
                   int2 size,       // @bind size
                   int from,        // @bind width:src
                   int filter,      // Lanczos, of three lobes, is the sharper. Area takes the mean of what a pixel covers. @menu Lanczos, Area @default 0 @limit 0 1
                   int weigh_alpha) // Off treats alpha as data, like any other channel. @menu Off, On @default 1 @limit 0 1
{
    int2 p = here();

    // A work-item's rows are this far apart, so that neighbouring work-items read neighbouring rows, which a GPU
    // stores close together.
    int apart = (size.y + ROWS - 1) / ROWS;
    if (filter == AREA || p.x >= size.x || p.y >= apart) return;

    int2 span = lanczos_span(p.x, from, size.x);
    float4 sums[ROWS];
    float total = 0.0f;
    #pragma unroll
    for (int i = 0; i < ROWS; i++) sums[i] = 0.0f;
    for (int x = span.x; x <= span.y; x++) {
        float weight = lanczos(x, p.x, from, size.x);
        total += weight;
        #pragma unroll
        for (int i = 0; i < ROWS; i++) sums[i] += weight * read_weighted(src, (int2)(x, p.y + i * apart), weigh_alpha);
    }

    #pragma unroll
    for (int i = 0; i < ROWS; i++)
        if (p.y + i * apart < size.y) write_imagef(dst, p + (int2)(0, i * apart), sums[i] / total);
}

// @tile 2x1 @writes_all
kernel void resize_down(read_only image2d_t across, write_only image2d_t dst,
                        read_only image2d_t src, // @bind earlier
                        int2 size,               // @bind size
                        int2 whole,              // @bind size:src
                        int filter, int weigh_alpha) {
    int2 p = (int2)(get_global_id(0) * COLUMNS, get_global_id(1));
    if (p.x >= size.x || p.y >= size.y) return;

    if (filter == AREA) {
        for (int end = min(p.x + COLUMNS, size.x); p.x < end; p.x++)
            write_imagef(dst, p, area_mean(src, p, whole, size, weigh_alpha));
        return;
    }

    int from = whole.y;
    int2 span = lanczos_span(p.y, from, size.y);
    float4 sums[COLUMNS];
    float total = 0.0f;
    #pragma unroll
    for (int i = 0; i < COLUMNS; i++) sums[i] = 0.0f;
    for (int y = span.x; y <= span.y; y++) {
        float weight = lanczos(y, p.y, from, size.y);
        total += weight;
        #pragma unroll
        for (int i = 0; i < COLUMNS; i++) sums[i] += weight * read_imagef(across, nearest, (int2)(p.x + i, y));
    }

    #pragma unroll
    for (int i = 0; i < COLUMNS; i++)
        if (p.x + i < size.x) write_imagef(dst, p + (int2)(i, 0), finish_alpha(sums[i] / total, weigh_alpha));
}

#ifndef KERNELSCOPE_CPU

// @checks_bounds @writes_all
kernel void resize_area(read_only image2d_t src, write_only image2d_t dst, int weigh_alpha,
                        int2 size,  // @bind size
                        int2 whole) // @bind size:src
{
    int2 p = here();
    if (p.x < size.x && p.y < size.y) write_imagef(dst, p, area_mean(src, p, whole, size, weigh_alpha));
}

#else
#include <rows.h>

// On a CPU, one work-item takes a tile through both directions, so that the intermediate picture stays in the cache.
// It reads the tile's input in blocks of a fixed size, whatever the scale is:
//
//   block --filter down--> columns --transpose--> transposed --filter across--> sums
#define TILE_WIDTH 128
#define TILE_HEIGHT 64
#define BLOCK_WIDTH 144
#define BLOCK_HEIGHT 16

// The stride of a transposed column. The padding keeps neighbouring columns from competing for one set of the cache.
#define PITCH (TILE_HEIGHT + 4)

// Returns the first and last input pixel that contribute to output pixel p under either filter.
int2 input_span(int filter, int p, int from, int to) {
    return filter == AREA ? (int2)(p * from / to, ((p + 1) * from - 1) / to) : lanczos_span(p, from, to);
}

// Fills weights with the weight in output pixel p of each input pixel of a span, sixteen at a time. It returns total
// plus the sum of those weights. The formulas are those of `overlap` and `lanczos`.
float compute_weights(float *weights, int2 span, int filter, int p, int from, int to, float total) {
    for (int first = span.x; first <= span.y; first += 16) {
        int16 i = first + (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
        int16 apart = 2 * (i * to - p * from) + to - from;
        float16 x = convert_float16(apart) * (0.5f / max(from, to));
        float16 w;
        if (filter == AREA) {
            w = convert_float16(min((i + 1) * to, (p + 1) * from) - max(i * to, p * from));
        } else {
            float16 s = sinpi(x * (1.0f / LOBES));
            w = apart == 0 ? 1.0f : s * s * (3.0f - 4.0f * s * s) * (LOBES / (M_PI_F * M_PI_F)) / (x * x);
        }
        vstore16(w, 0, weights + first - span.x);
    }
    for (int i = 0; i <= span.y - span.x; i++) total += weights[i];
    return total;
}

void premultiply(float4 *pixels, int count) {
    for (int x = 0; x < count; x += 4) {
        float16 c = FOUR(pixels + x);
        float16 scale = c.s33337777bbbbffff;
        scale.s37bf = 1.0f;
        FOUR(pixels + x) = c * scale;
    }
}

// Adds the weighted sum of `taps` rows of a block to one row of count pixels.
void add_down(float4 *column, int count, const float4 *block, const float *weights, int taps) {
    for (int x = 0; x < count; x += 16) {
        float16 sums[4];
        #pragma unroll
        for (int n = 0; n < 4; n++) sums[n] = FOUR(column + x + 4 * n);
        for (int k = 0; k < taps; k++)
            #pragma unroll
            for (int n = 0; n < 4; n++) sums[n] += weights[k] * FOUR(block + k * BLOCK_WIDTH + x + 4 * n);
        #pragma unroll
        for (int n = 0; n < 4; n++) FOUR(column + x + 4 * n) = sums[n];
    }
}

// Adds the weighted sum of `taps` transposed columns to sum. In both arrays the pixels of eight rows are adjacent, and
// they are processed as two vectors of four.
void add_across(float4 *sum, const float4 *transposed, const float *weights, int taps) {
    float16 upper = FOUR(sum);
    float16 lower = FOUR(sum + 4);
    for (int k = 0; k < taps; k++) {
        upper += weights[k] * FOUR(transposed + k * PITCH);
        lower += weights[k] * FOUR(transposed + k * PITCH + 4);
    }
    FOUR(sum) = upper;
    FOUR(sum + 4) = lower;
}

// @resizes @tile 128x64 @writes_all
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void resize_tiled(read_only image2d_t src, write_only image2d_t dst, int filter, int weigh_alpha) {
    float4 block[BLOCK_HEIGHT][BLOCK_WIDTH] __attribute__((aligned(64)));
    float4 columns[TILE_HEIGHT][BLOCK_WIDTH] __attribute__((aligned(64)));
    float4 transposed[BLOCK_WIDTH][PITCH] __attribute__((aligned(64)));
    float4 sums[TILE_WIDTH][PITCH] __attribute__((aligned(64)));
    float4 line[TILE_WIDTH];
    float weights[BLOCK_WIDTH];
    float totals_across[TILE_WIDTH];
    float totals_down[TILE_HEIGHT];
    int2 spans_across[TILE_WIDTH];
    int2 spans_down[TILE_HEIGHT];

    int2 from = get_image_dim(src);
    int2 to = get_image_dim(dst);
    int2 tile = (int2)(TILE_WIDTH, TILE_HEIGHT);
    int2 first = here() * tile;
    int2 count = min(tile, to - first);
    if (count.x <= 0 || count.y <= 0) return;

    // Find the input that each column and row of the tile needs, and clear the sums.
    for (int i = 0; i < count.x; i++) {
        spans_across[i] = input_span(filter, first.x + i, from.x, to.x);
        totals_across[i] = 0.0f;
        for (int j = 0; j < TILE_HEIGHT; j += 4) FOUR(sums[i] + j) = 0.0f;
    }
    for (int j = 0; j < count.y; j++) spans_down[j] = input_span(filter, first.y + j, from.y, to.y);
    int2 last = (int2)(spans_across[count.x - 1].y, spans_down[count.y - 1].y);

    for (int left = spans_across[0].x; left <= last.x; left += BLOCK_WIDTH) {
        int width = min(BLOCK_WIDTH, (last.x - left) / 16 * 16 + 16);
        int rows = (count.y + 7) / 8 * 8;
        for (int j = 0; j < rows; j++) {
            totals_down[j] = j < count.y ? 0.0f : 1.0f;
            for (int x = 0; x < width; x += 4) FOUR(columns[j] + x) = 0.0f;
        }

        // Read the blocks of this strip from top to bottom, and filter them vertically.
        for (int top = spans_down[0].x; top <= last.y; top += BLOCK_HEIGHT) {
            for (int k = 0; k < BLOCK_HEIGHT && top + k <= last.y; k++) {
                read_row(src, (int2)(left, top + k), width, block[k]);
                if (weigh_alpha) premultiply(block[k], width);
            }
            for (int j = 0; j < count.y; j++) {
                int2 span = (int2)(max(spans_down[j].x, top), min(spans_down[j].y, top + BLOCK_HEIGHT - 1));
                if (span.x > span.y) continue;
                totals_down[j] = compute_weights(weights, span, filter, first.y + j, from.y, to.y, totals_down[j]);
                add_down(columns[j], width, block[span.x - top], weights, span.y - span.x + 1);
            }
        }

        // Normalise and transpose, so that the horizontal filter can work on several rows at once.
        for (int j = 0; j < rows; j += 4) {
            float16 totals = vload4(0, totals_down + j).s0000111122223333;
            for (int x = 0; x < width; x++) {
                float16 four_rows = (float16)(columns[j][x], columns[j + 1][x], columns[j + 2][x], columns[j + 3][x]);
                FOUR(transposed[x] + j) = four_rows / totals;
            }
        }

        // Filter horizontally.
        for (int i = 0; i < count.x; i++) {
            int2 span = (int2)(max(spans_across[i].x, left), min(spans_across[i].y, left + BLOCK_WIDTH - 1));
            if (span.x > span.y) continue;
            totals_across[i] = compute_weights(weights, span, filter, first.x + i, from.x, to.x, totals_across[i]);
            for (int j = 0; j < rows; j += 8)
                add_across(sums[i] + j, transposed[span.x - left] + j, weights, span.y - span.x + 1);
        }
    }

    // Normalise and write the tile. An opaque pixel needs no conversion to straight alpha.
    for (int j = 0; j < count.y; j++) {
        for (int i = 0; i < count.x; i++) {
            float4 mean = sums[i][j] / totals_across[i];
            if (sums[i][j].w == totals_across[i]) line[i] = mean;
            else line[i] = finish_alpha(mean, weigh_alpha);
        }
        write_row(dst, first + (int2)(0, j), count.x, line);
    }
}
#endif
