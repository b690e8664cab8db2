// This file has four implementations, and the annotations of `resize` choose among them:
//
//   resize, resize_down   two passes, for any device and either filter
//   resize_lanczos        one pass through local memory, for the Lanczos filter on a GPU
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
    float t = apart * (0.5f / LOBES / max(from, to));
    float u = t * t;

    // This polynomial is within 4e-9 of sinc(t). It serves for both sinc factors, since sin 3a = sin a (3 - 4 sin^2 a).
    float sinc = (1.0f - u) * (1.0f + u * (-0.644933915f + u * (0.166806217f + u * (-0.0239336057f + u * (0.00218442508f - u * 0.000123125173f)))));
    float square = sinc * sinc;
    return square * (1.0f - (4.0f / 3.0f * M_PI_F * M_PI_F) * u * square);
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
// @prefer resize_tiled @shortcut resize_lanczos filter 0 0 @shortcut resize_area filter 1 1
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

// A work-group makes a tile from bands of BAND_WIDTH input columns. Each work-item filters one column down, for all the
// tile's rows at once, into local memory. It then filters half of an output column across. One band is enough for a tile
// as long as the picture shrinks to no less than half.
#define BAND_WIDTH 128
#define GROUP_WIDTH 58
#define GROUP_HEIGHT 8
#define WEIGHT_ROWS 48 // the input rows whose weights local memory holds

// Adds `rows` pixels of a column to the sums of the tile's rows, starting at p. rows must be even. With skip_zeros, a
// NaN or infinite pixel stays out of the rows that give it no weight.
__attribute__((always_inline))
void add_column(float4 *sums, read_only image2d_t src, int2 p, int rows, local const float *weights, bool weigh_alpha,
                bool skip_zeros) {
    float4 ahead[2] = {read_imagef(src, nearest, p), read_imagef(src, nearest, p + DOWN)};
    #pragma unroll 1
    for (int k = 0; k < rows; k += 2) {
        #pragma unroll
        for (int j = 0; j < 2; j++) {
            float4 c = (float4)(ahead[j].xyz * (weigh_alpha ? ahead[j].w : 1.0f), ahead[j].w);
            ahead[j] = read_imagef(src, nearest, p + (k + j + 2) * DOWN);
            #pragma unroll
            for (int i = 0; i < GROUP_HEIGHT; i++) {
                float weight = weights[(k + j) * GROUP_HEIGHT + i];
                if (!skip_zeros || weight != 0.0f) sums[i] += weight * c;
            }
        }
    }
}

// Adds pixels of a column to the work-item's place in a band. They are added a second time, with more care, only if
// they turn out not to be finite. A pixel that is not finite spoils all sums, so the first sum is enough to tell.
__attribute__((always_inline))
void add_to_band(local float4 *band, bool is_first, read_only image2d_t src, int2 p, int rows, local const float *weights,
                 bool weigh_alpha) {
    float4 sums[GROUP_HEIGHT] = {0};
    add_column(sums, src, p, rows, weights, weigh_alpha, false);
    if (!isfinite(sums[0].x + sums[0].y + sums[0].z + sums[0].w)) {
        #pragma unroll
        for (int i = 0; i < GROUP_HEIGHT; i++) sums[i] = 0.0f;
        add_column(sums, src, p, rows, weights, weigh_alpha, true);
    }
    #pragma unroll
    for (int i = 0; i < GROUP_HEIGHT; i++) {
        if (!is_first) sums[i] += band[i * (BAND_WIDTH + 1)];
        band[i * (BAND_WIDTH + 1)] = sums[i];
    }
}

// @group_tile 58x8 @writes_all @fuses reads writes
__attribute__((reqd_work_group_size(BAND_WIDTH, 1, 1)))
kernel void resize_lanczos(read_only image2d_t src, write_only image2d_t dst, int weigh_alpha,
                           int2 size,  // @bind size
                           int2 whole) // @bind size:src
{
    local float4 band[GROUP_HEIGHT][BAND_WIDTH + 1]; // The spare column keeps the rows in different memory banks.
    local float weights[WEIGHT_ROWS * GROUP_HEIGHT] __attribute__((aligned(16)));
    local float totals_down[GROUP_HEIGHT];
    uint item = get_local_id(0);
    int2 tile = (int2)(GROUP_WIDTH, GROUP_HEIGHT);
    int2 corner = (int2)(get_group_id(0), get_group_id(1)) * tile;
    int2 last = min(corner + tile, size) - 1;
    int2 first_input = (int2)(lanczos_span(corner.x, whole.x, size.x).x, lanczos_span(corner.y, whole.y, size.y).x);
    int2 last_input = (int2)(lanczos_span(last.x, whole.x, size.x).y, lanczos_span(last.y, whole.y, size.y).y);

    // The work-item computes the vertical weights of one row. It makes every second pixel of one column, because a GPU
    // writes pairs of rows fastest.
    int weighted_row = min(corner.y + (int)(item % GROUP_HEIGHT), last.y);
    int2 span_down = lanczos_span(weighted_row, whole.y, size.y);
    int2 p = corner + (int2)(item / 2, item % 2);
    int2 span_across = lanczos_span(p.x, whole.x, size.x);
    float4 sums[GROUP_HEIGHT / 2] = {0};
    float total_across = 0.0f;

    #pragma unroll 1
    for (int left = first_input.x; left <= last_input.x; left += BAND_WIDTH) {
        float total_down = 0.0f;
        #pragma unroll 1
        for (int top = first_input.y; top <= last_input.y; top += WEIGHT_ROWS) {
            int rows = min(WEIGHT_ROWS, (last_input.y - top + 2) & ~1);
            barrier(CLK_LOCAL_MEM_FENCE);
            #pragma unroll 1
            for (int i = item; i < rows * GROUP_HEIGHT; i += BAND_WIDTH) {
                int y = top + i / GROUP_HEIGHT;
                weights[i] = y >= span_down.x && y <= span_down.y ? lanczos(y, weighted_row, whole.y, size.y) : 0.0f;
            }
            barrier(CLK_LOCAL_MEM_FENCE);

            if (left + (int)item <= last_input.x)
                add_to_band(band[0] + item, top == first_input.y, src, (int2)(left + item, top), rows, weights, weigh_alpha);
            if (item < GROUP_HEIGHT) {
                #pragma unroll 2
                for (int k = 0; k < rows; k += 2) total_down += weights[k * GROUP_HEIGHT + item] + weights[(k + 1) * GROUP_HEIGHT + item];
                totals_down[item] = total_down;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        // Do not unroll this loop. NVIDIA's driver 580 then gets its number of iterations wrong.
        int end = p.x <= last.x ? min(span_across.y + 1, left + BAND_WIDTH) : 0;
        #pragma unroll 1
        for (int x = max(span_across.x, left); x < end; x++) {
            float weight = lanczos(x, p.x, whole.x, size.x);
            total_across += weight;
            #pragma unroll
            for (int i = 0; i < GROUP_HEIGHT / 2; i++) sums[i] += weight * band[item % 2 + 2 * i][x - left];
        }
    }

    #pragma unroll
    for (int i = 0; i < GROUP_HEIGHT / 2; i++, p.y += 2) {
        float scale = 1.0f / (total_across * totals_down[item % 2 + 2 * i]);
        if (!beyond(p, last + 1)) write_imagef(dst, p, finish_alpha(sums[i] * scale, weigh_alpha));
    }
}

// @checks_bounds @writes_all @fuses reads writes
kernel void resize_area(read_only image2d_t src, write_only image2d_t dst, int weigh_alpha,
                        int2 size,  // @bind size
                        int2 whole) // @bind size:src
{
    int2 p = here();
    if (p.x < size.x && p.y < size.y) write_imagef(dst, p, area_mean(src, p, whole, size, weigh_alpha));
}

#else
#include <blocks.h>

// On a CPU, one work-item takes a tile through both directions, so that the intermediate picture stays in the cache.
// It makes a band of BAND rows at a time, and reads their input in pieces of a fixed size, whatever the scale is:
//
//   piece of CHUNK x STEP pixels --filter down--> columns of a strip --filter across--> sums
//
// In `columns` and `sums`, the BAND pixels of a column are adjacent, so that they share a horizontal weight.
#define TILE_WIDTH 240
#define TILE_HEIGHT 72
#define BAND 8
#define CHUNK 32
#define STEP (2 * MAX_BLOCKS)
#define STRIP 640

// An input pixel has a weight in at most 7 output pixels, or else the reverse is true. The last 8 are for a partial
// vector.
#define STRIP_WEIGHTS (7 * (STRIP + TILE_WIDTH) + 8)

// The input pixels that contribute to an output pixel along one axis.
typedef struct {
    int p, from, to;
    int first, last;
    float scale; // the reciprocal of the total of their weights
    float sum;   // the sum of the scaled weights that next_weights has given so far
} Taps;

// Returns |sin(pi x)| for x from -1 to 1, by its Taylor series, which is several times as fast as PoCL's sinpi.
CPU_INLINE float8 half_wave(float8 x) {
    float8 angle = M_PI_F * min(fabs(x), 1.0f - fabs(x));
    float8 series = 1.0f;
    #pragma unroll
    for (int n = 13; n > 1; n -= 2) series = 1.0f - series * (angle * angle * (1.0f / (n * (n - 1))));
    return angle * series;
}

// Returns the weights of eight input pixels from `first` on, or 0 beyond the last. The formulas are those of `overlap`
// and `lanczos`.
CPU_INLINE float8 eight_weights(const Taps *t, int filter, int first) {
    int8 i = first + (int8)(0, 1, 2, 3, 4, 5, 6, 7);
    float8 weights;
    if (filter == AREA) {
        weights = convert_float8(min((i + 1) * t->to, (t->p + 1) * t->from) - max(i * t->to, t->p * t->from));
    } else {
        int8 apart = 2 * (i * t->to - t->p * t->from) + t->to - t->from;
        float8 x = convert_float8(apart) * (0.5f / max(t->from, t->to));
        float8 s = half_wave(x * (1.0f / LOBES));
        weights = apart == 0 ? 1.0f : s * s * (3.0f - 4.0f * s * s) * (LOBES / (M_PI_F * M_PI_F)) / (x * x);
    }
    return i <= t->last ? weights : 0.0f;
}

void find_taps(Taps *t, int filter, int p, int from, int to) {
    int2 span = filter == AREA ? (int2)(p * from / to, ((p + 1) * from - 1) / to) : lanczos_span(p, from, to);
    t->p = p;
    t->from = from;
    t->to = to;
    t->first = span.x;
    t->last = span.y;
    float8 totals = 0.0f;
    for (int i = span.x; i <= span.y; i += 8) totals += eight_weights(t, filter, i);
    t->scale = 1.0f / dot(totals.lo + totals.hi, (float4)(1.0f));
}

// Fills weights for the input pixels from `first` to `last`, which go on where the previous call ended, or start again.
// Added up in order, all of an output pixel's weights give exactly 1, so an opaque pixel stays exactly opaque.
void next_weights(float *weights, Taps *t, int filter, int first, int last) {
    for (int i = first; i <= last; i += 8) vstore8(t->scale * eight_weights(t, filter, i), 0, weights + i - first);
    float sum = first == t->first ? 0.0f : t->sum;
    for (int i = first; i <= last; i++) {
        if (i == t->last) weights[i - first] = 1.0f - sum;
        sum += weights[i - first];
    }
    t->sum = sum;
}

// Filters `width` columns from `left` on vertically, for the rows of a band.
CPU_INLINE void filter_down(float4 *columns, read_only image2d_t src, int left, int width, Taps *down, int filter,
                             bool weigh_alpha) {
    // Memory is faster for fewer rows at a time. A tall piece pays only for Lanczos, whose output rows share their
    // input.
    int chunk = filter == AREA ? CHUNK / 4 : CHUNK;
    for (int top = down[0].first; top <= down[BAND - 1].last; top += chunk) {
        int bottom = min(top + chunk - 1, down[BAND - 1].last);
        float weights[BAND][CHUNK + 8];
        for (int j = 0; j < BAND; j++)
            next_weights(weights[j], down + j, filter, max(down[j].first, top), min(down[j].last, bottom));

        for (int x = 0; x < width; x += STEP) {
            float8 piece[CHUNK][MAX_BLOCKS];
            for (int y = top; y <= bottom; y++) {
                uint8 blocks[MAX_BLOCKS];
                prefetch_pixels(src, (int2)(left + x + 2 * STEP, y), STEP);
                read_blocks(FLOATS, src, (int2)(left + x, y), MAX_BLOCKS, blocks);
                if (weigh_alpha) EACH_BLOCK(n) blocks[n] = premultiply_block(blocks[n]);
                EACH_BLOCK(n) piece[y - top][n] = as_float8(blocks[n]);
            }

            for (int j = 0; j < BAND; j++) {
                int first = max(down[j].first, top);
                int count = min(down[j].last, bottom) - first + 1;
                if (count <= 0) continue;

                float4 *column = columns + x * BAND + j;
                float8 sums[MAX_BLOCKS];
                EACH_BLOCK(n) sums[n] = 0.0f;
                if (first > down[j].first)
                    EACH_BLOCK(n) sums[n] = (float8)(column[2 * n * BAND], column[(2 * n + 1) * BAND]);
                #pragma nounroll
                for (int k = 0; k < count; k++) EACH_BLOCK(n) sums[n] += weights[j][k] * piece[first - top + k][n];
                EACH_BLOCK(n) {
                    column[2 * n * BAND] = sums[n].lo;
                    column[(2 * n + 1) * BAND] = sums[n].hi;
                }
            }
        }
    }
}

// Adds the weighted sum of `count` columns to a column of sums, or starts that column.
CPU_INLINE void add_across(float4 *sum, bool starts, const float4 *columns, const float *weights, int count) {
    float16 upper = starts ? 0.0f : FOUR(sum);
    float16 lower = starts ? 0.0f : FOUR(sum + 4);
    #pragma nounroll
    for (int k = 0; k < count; k++) {
        upper += weights[k] * FOUR(columns + k * BAND);
        lower += weights[k] * FOUR(columns + k * BAND + 4);
    }
    FOUR(sum) = upper;
    FOUR(sum + 4) = lower;
}

// Writes a row of a band at p. An opaque pixel needs no conversion to straight alpha.
CPU_INLINE void write_band_row(write_only image2d_t dst, int2 p, int width, const float4 *sums, bool weigh_alpha) {
    for (int x = 0; x < width; x += STEP) {
        uint8 blocks[MAX_BLOCKS];
        uint8 translucencies = 0;
        const float4 *column = sums + x * BAND;
        EACH_BLOCK(n) {
            blocks[n] = as_uint8((float8)(column[2 * n * BAND], column[(2 * n + 1) * BAND]));
            translucencies |= translucency(FLOATS, blocks[n]);
        }
        if (!weigh_alpha || !any_translucent(FLOATS, translucencies)) {
            write_blocks(FLOATS, dst, (int2)(p.x + x, p.y), MAX_BLOCKS, blocks);
            continue;
        }
        for (int i = 0; i < min(STEP, width - x); i++)
            write_imagef(dst, (int2)(p.x + x + i, p.y), finish_alpha(column[i * BAND], true));
    }
}

// Returns the means of the squares of four pixels in two blocks of one row, and two blocks of the next.
CPU_INLINE uint8 halve_blocks(Packing packing, const uint8 *upper, const uint8 *lower) {
    uint16 a = (uint16)(upper[0], upper[1]);
    uint16 b = (uint16)(lower[0], lower[1]);
    if (packing == FLOATS) {
        float16 sums = 0.25f * as_float16(a) + 0.25f * as_float16(b);
        return as_uint8(sums.s012389ab + sums.s4567cdef);
    }

    // Every other byte is masked out, which leaves room for the sums.
    uint8 means = 0;
    #pragma unroll
    for (int shift = 0; shift <= 8; shift += 8) {
        uint16 sums = (a >> shift & 0xff00ff) + (b >> shift & 0xff00ff);
        means |= ((sums.even + sums.odd + 0x20002) >> 2 & 0xff00ff) << shift;
    }
    return means;
}

// Makes row y for the Area filter at exactly half the size, which needs no weights. It reports whether its input is
// opaque.
CPU_INLINE
bool halve_row(Packing packing, read_only image2d_t src, write_only image2d_t dst, int y, bool premultiply) {
    uint8 translucencies = 0;
    for (int x = 0; x < get_image_width(dst); x += 16 / packing) {
        uint8 blocks[MAX_BLOCKS]; // four of the upper row, and four of the lower
        #pragma unroll
        for (int row = 0; row < 2; row++) {
            prefetch_pixels(src, (int2)(2 * x, 2 * (y + 1) + row), 32 / packing);
            read_blocks(packing, src, (int2)(2 * x, 2 * y + row), 4, blocks + 4 * row);
        }
        EACH_BLOCK(n) translucencies |= translucency(packing, blocks[n]);
        if (premultiply) EACH_BLOCK(n) blocks[n] = premultiply_block(blocks[n]);

        uint8 means[2] = {halve_blocks(packing, blocks, blocks + 4), halve_blocks(packing, blocks + 2, blocks + 6)};
        if (premultiply) {
            means[0] = straighten_block(means[0]);
            means[1] = straighten_block(means[1]);
        }
        write_blocks(packing, dst, (int2)(x, y), 2, means);
    }
    return !any_translucent(packing, translucencies);
}

// Halving is limited by the speed of memory, which is highest along whole rows. So the work-items divide the picture's
// rows among them, instead of taking their tiles.
CPU_INLINE void halve(read_only image2d_t src, write_only image2d_t dst, bool weigh_alpha) {
    int2 tile = (int2)(TILE_WIDTH, TILE_HEIGHT);
    int2 tiles = (get_image_dim(dst) + tile - 1) / tile;
    if (beyond(here(), tiles)) return;

    long items = tiles.x * tiles.y;
    long item = here().x + tiles.x * here().y;
    int height = get_image_height(dst);
    bool premultiply = false;
    for (int y = item * height / items; y < (item + 1) * height / items;) {
        bool opaque = holds_bytes(src, dst) && !premultiply ? halve_row(BYTES, src, dst, y, false)
                                                            : halve_row(FLOATS, src, dst, y, premultiply);
        if (weigh_alpha && !opaque && !premultiply) premultiply = true;
        else y++;
    }
}

// @resizes @tile 240x72 @writes_all
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void resize_tiled(read_only image2d_t src, write_only image2d_t dst, int filter, int weigh_alpha) {
    float4 columns[(STRIP + STEP) * BAND] __attribute__((aligned(64)));
    float4 sums[TILE_WIDTH * BAND] __attribute__((aligned(64)));
    float weights[STRIP_WEIGHTS];
    Taps across[TILE_WIDTH];
    Taps down[BAND];

    int2 from = get_image_dim(src);
    int2 to = get_image_dim(dst);
    if (filter == AREA && from.x == 2 * to.x && from.y == 2 * to.y) {
        halve(src, dst, weigh_alpha);
        return;
    }

    int2 first = here() * (int2)(TILE_WIDTH, TILE_HEIGHT);
    int2 end = min(first + (int2)(TILE_WIDTH, TILE_HEIGHT), to);
    if (beyond(first, end)) return;

    int width = end.x - first.x;
    for (int i = width * BAND; i < round_up(width, STEP) * BAND; i++) sums[i] = 1.0f; // These fill the last step.
    for (int i = 0; i < width; i++) find_taps(across + i, filter, first.x + i, from.x, to.x);
    int right = across[width - 1].last;
    bool one_strip = right - across[0].first < STRIP;

    for (int top = first.y; top < end.y; top += BAND) {
        for (int j = 0; j < BAND; j++) find_taps(down + j, filter, min(top + j, end.y - 1), from.y, to.y);
        for (int left = across[0].first; left <= right; left += STRIP) {
            filter_down(columns, src, left, min(STRIP, right + 1 - left), down, filter, weigh_alpha);

            // Filter horizontally. If there is only one strip, the first band's weights serve all the bands.
            int used = 0;
            for (int i = 0; i < width; i++) {
                int start = max(across[i].first, left);
                int count = min(across[i].last, left + STRIP - 1) - start + 1;
                if (count <= 0) continue;

                if (top == first.y || !one_strip)
                    next_weights(weights + used, across + i, filter, start, start + count - 1);
                const float4 *column = columns + (start - left) * BAND;
                add_across(sums + i * BAND, start == across[i].first, column, weights + used, count);
                used += count;
            }
        }

        for (int j = 0; j < min(BAND, end.y - top); j++)
            write_band_row(dst, (int2)(first.x, top + j), width, sums + j, weigh_alpha);
    }
}
#endif
