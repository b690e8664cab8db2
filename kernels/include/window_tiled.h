// The mean, minimum or maximum over a square, for a CPU. One work-item takes a tile through both directions, and the
// cost of a pixel hardly grows with the radius. No float is ever subtracted from a sum, so a very bright or NaN pixel
// affects only the windows that contain it. A minimum or maximum ignores NaN.
#ifndef KERNELSCOPE_WINDOW_TILED_H
#define KERNELSCOPE_WINDOW_TILED_H

#include <rows.h>

// How the pixels of a square are combined.
enum SquareFilter { SQUARE_MEAN, SQUARE_MIN, SQUARE_MAX };

// The kernel's @tile must be this size. A tile of FLOATS is processed in strips, so that a few rows fit in the cache.
#define SQUARE_TILE_WIDTH 1920
#define SQUARE_TILE_HEIGHT 120
#define SQUARE_STRIP_WIDTH 480

#define SQUARE_MAX_RADIUS 1000
#define SQUARE_STEP (8 * MAX_BLOCKS) // the words that a loop takes at a time
#define SQUARE_TAPS 8                // the most pixels or rows that are combined directly
#define SQUARE_LEVELS 5              // enough for the largest radius
#define SQUARE_LEVEL_WORDS (FLOATS * (SQUARE_STRIP_WIDTH + 2 * SQUARE_MAX_RADIUS) + SQUARE_STEP)
#define SQUARE_WORDS (350 * 1024) // all of a work-item's rows
#define NO_ROW (-1)

// How a strip treats alpha.
enum SquareAlpha { ALPHA_AS_DATA, ALPHA_EXPECTED_OPAQUE, ALPHA_PREMULTIPLIED };

// A part of a tile, and how it is filtered. Once the functions are inlined, the first two fields are constants.
typedef struct {
    enum SquareFilter filter;
    Packing packing;
    enum SquareAlpha alpha;
    int radius;
    int left, right; // the columns that are written, of which `right` is not included
} Strip;

// Combines two blocks. Of two floats, a minimum or maximum keeps the first if the second is NaN.
ROWS_INLINE uint8 combine_blocks(Strip s, uint8 a, uint8 b) {
    if (s.packing == BYTES) return s.filter == SQUARE_MIN ? min_bytes(a, b) : max_bytes(a, b);
    float8 x = as_float8(a);
    float8 y = as_float8(b);
    if (s.filter == SQUARE_MEAN) return as_uint8(x + y);
    return as_uint8(s.filter == SQUARE_MIN ? (y < x ? y : x) : (y > x ? y : x));
}

// Returns the block that changes nothing when it is combined with another.
ROWS_INLINE uint8 neutral_block(Strip s) {
    if (s.packing == BYTES) return s.filter == SQUARE_MIN ? UINT_MAX : 0;
    return as_uint(s.filter == SQUARE_MEAN ? 0.0f : s.filter == SQUARE_MIN ? INFINITY : -INFINITY);
}

// Combines `count` rows of the picture, from p downwards, with rows[in], and stores `length` words at rows[out]. These are
// also combined with rows[suffix] into rows[line]. `in` and `suffix` may be NO_ROW. The function reports whether the last
// of the picture's rows is opaque.
ROWS_INLINE bool combine_down(Strip s, read_only image2d_t src, int2 p, int count, uint *rows, int length, int in, int out,
                              int suffix, int line) {
    uint8 translucencies = 0;
    for (int next = 0; next < length; next += SQUARE_STEP) {
        int i = min(next, length - SQUARE_STEP); // The last step overlaps the one before, to stay inside the picture.
        uint8 results[MAX_BLOCKS];
        uint8 blocks[MAX_BLOCKS];
        EACH_BLOCK(n) results[n] = in == NO_ROW ? neutral_block(s) : BLOCK(rows + in + i + 8 * n);
        #pragma nounroll
        for (int k = count - 1; k >= 0; k--) {
            read_blocks(s.packing, src, (int2)(p.x + i / s.packing, p.y + k), MAX_BLOCKS, blocks);
            if (k == count - 1) EACH_BLOCK(n) translucencies |= translucency(s.packing, blocks[n]);
            if (s.packing == FLOATS && s.alpha == ALPHA_PREMULTIPLIED) EACH_BLOCK(n) blocks[n] = premultiply_block(blocks[n]);
            EACH_BLOCK(n) results[n] = combine_blocks(s, results[n], blocks[n]);
        }
        EACH_BLOCK(n) BLOCK(rows + out + i + 8 * n) = results[n];
        if (suffix == NO_ROW) continue;
        EACH_BLOCK(n) BLOCK(rows + line + i + 8 * n) = combine_blocks(s, results[n], BLOCK(rows + suffix + i + 8 * n));
    }
    return !any_translucent(s.packing, translucencies);
}

// Combines the `count` runs of blocks that start at in[taps[k]].
ROWS_INLINE void combine_taps(Strip s, uint8 *results, const uint *in, const int *taps, int count) {
    EACH_BLOCK(n) results[n] = BLOCK(in + taps[0] + 8 * n);
    #pragma nounroll
    for (int k = 1; k < count; k++) EACH_BLOCK(n) results[n] = combine_blocks(s, results[n], BLOCK(in + taps[k] + 8 * n));
}

// Filters a row horizontally, and writes it to row y. The row has `length` words, and starts `margin` pixels left of the
// strip. It is level 0 of `levels`, and each pixel of level n combines 4^n pixels of the row. A window then takes a pixel
// of level n for each unit in digit n of its side in base 4. The top level takes all the remaining digits.
ROWS_INLINE void write_across(Strip s, read_only image2d_t src, write_only image2d_t dst, int y, uint *levels, int length,
                              int margin) {
    int side = 2 * s.radius + 1;
    int taps[3 * SQUARE_LEVELS + SQUARE_TAPS];
    int count = 0;
    int covered = 0;
    uint8 results[MAX_BLOCKS];
    for (int level = 0; covered < side; level++) {
        int span = 1 << 2 * level;
        int digits = side >> 2 * level;
        for (int k = digits > SQUARE_TAPS ? digits % 4 : digits; k > 0; k--) {
            taps[count++] = level * SQUARE_LEVEL_WORDS + (margin - s.radius + covered) * s.packing;
            covered += span;
        }

        int quarters[4] = {0, span * s.packing, 2 * span * s.packing, 3 * span * s.packing};
        length -= quarters[3];
        for (int next = 0; covered < side && next < length; next += SQUARE_STEP) {
            uint *words = levels + level * SQUARE_LEVEL_WORDS + min(next, length - SQUARE_STEP);
            combine_taps(s, results, words, quarters, 4);
            EACH_BLOCK(n) BLOCK(words + SQUARE_LEVEL_WORDS + 8 * n) = results[n];
        }
    }

    for (int x = s.left; x < s.right; x += SQUARE_STEP / s.packing) {
        prefetch_pixels(src, (int2)(x, y + s.radius + 1), SQUARE_STEP / s.packing);
        combine_taps(s, results, levels + (x - s.left) * s.packing, taps, count);
        if (s.filter == SQUARE_MEAN) EACH_BLOCK(n) results[n] = as_uint8(as_float8(results[n]) / (side * side));
        if (s.packing == FLOATS && s.alpha == ALPHA_PREMULTIPLIED) EACH_BLOCK(n) results[n] = straighten_block(results[n]);
        write_blocks(s.packing, dst, (int2)(x, y), MAX_BLOCKS, results);
    }
}

// Fills whole blocks from words[first] on, up to at least words[end], with the pixel at words[from].
ROWS_INLINE void repeat_pixel(Packing packing, uint *words, int first, int end, int from) {
    uint4 pixel = packing == BYTES ? (uint4)(words[from]) : vload4(0, words + from);
    for (int i = first; i < end; i += 8) BLOCK(words + i) = (uint8)(pixel, pixel);
}

// Filters a strip's rows from `top` up to `bottom`. It stops and reports false if a pixel is not opaque as expected.
//
// Columns are filtered by the method of van Herk, Gil and Werman. The windows of a group of rows all contain the last
// row of the group's first window. So each window is a suffix that ends in that row, combined with a prefix of the rows
// below it. For a small radius a group is one row, whose suffix is its whole window.
ROWS_INLINE bool filter_strip(Strip s, read_only image2d_t src, write_only image2d_t dst, int top, int bottom, uint *rows) {
    // Only the columns inside the picture are filtered vertically, into the part of level 0 that starts at `line`.
    int margin = round_up(s.radius, 8 / s.packing);
    int left = max(s.left - margin, 0);
    int length = max((min(s.right + margin, get_image_width(src)) - left) * s.packing, SQUARE_STEP);
    int line = (left - s.left + margin) * s.packing;
    int level_length = round_up((s.right - s.left) * s.packing, SQUARE_STEP) + 2 * margin * s.packing;

    // After the levels come two rows that take turns at holding a partial result, and then the suffixes from the second on.
    int pitch = round_up(length, 16);
    int partial = SQUARE_LEVELS * SQUARE_LEVEL_WORDS;
    int suffixes = partial + pitch;
    int group = 2 * s.radius < SQUARE_TAPS ? 1 : min(2 * s.radius + 1, (SQUARE_WORDS - suffixes) / pitch);

    bool opaque = true;
    for (int first = top; first < bottom; first += group) {
        // Make the suffixes from the last to the first. In the first group, every row is tested for opacity.
        int count = min(group, bottom - first);
        int most = first == top && s.alpha == ALPHA_EXPECTED_OPAQUE ? 1 : SQUARE_TAPS;
        int in = NO_ROW;
        for (int end = 2 * s.radius + 1; end > 0;) {
            int j = min(end, count) - 1;
            int start = max(end - most, j);
            int out = start > j ? partial + (in == partial) * pitch : j > 0 ? suffixes + j * pitch : line;
            int2 p = (int2)(left, first - s.radius + start);
            opaque &= combine_down(s, src, p, end - start, rows, length, in, out, NO_ROW, line);
            in = out;
            end = start;
        }

        // Extend the prefix by a row at a time, and filter each window's result horizontally.
        in = NO_ROW;
        for (int j = 0; j < count; j++) {
            if (j > 0) {
                int out = partial + j % 2 * pitch;
                int2 p = (int2)(left, first + s.radius + j);
                opaque &= combine_down(s, src, p, 1, rows, length, in, out, suffixes + j * pitch, line);
                in = out;
            }
            if (s.alpha == ALPHA_EXPECTED_OPAQUE && !opaque) return false;

            repeat_pixel(s.packing, rows, 0, line, line);
            repeat_pixel(s.packing, rows, line + length, level_length, line + length - s.packing);
            write_across(s, src, dst, first + j, rows, level_length, margin);
        }
    }
    return true;
}

// Returns the channels of two pixels of BYTES.
ROWS_INLINE int8 widen(const uint *words) { return convert_int8(*(const uchar8 *)words); }

// Computes the means of 8-bit pixels from first up to end, by running sums of integers, which are exact. It reports
// false if the pixels turn out to need weighting by alpha.
ROWS_INLINE bool average_bytes(read_only image2d_t src, write_only image2d_t dst, int2 first, int2 end, int radius,
                               bool weigh_alpha, uint *rows) {
    int side = 2 * radius + 1;
    int width = round_up(end.x - first.x, 8);
    int count = round_up(width + side + 1, 16);
    uint *entering = rows;
    uint *leaving = rows + count;
    uint *columns = rows + 2 * count;
    for (int i = 0; i < 5 * count; i += 8) BLOCK(leaving + i) = 0;

    for (int row = 0; row < end.y - first.y + 2 * radius; row++) {
        // Move the sums of the columns down by one row.
        int2 p = first - radius + row * DOWN;
        if (read_weighted_row(BYTES, src, p, count, entering, weigh_alpha)) return false;
        if (row >= side) read_row(BYTES, src, p - side * DOWN, count, leaving);
        #pragma unroll 4
        for (int i = 0; i < count; i += 2)
            BLOCK(columns + 4 * i) += as_uint8(widen(entering + i) - widen(leaving + i));
        if (row < 2 * radius) continue;

        // Move the sums of two neighbouring windows along the row, by two pixels at a time.
        uint8 sums = BLOCK(columns);
        for (int k = 1; k < side; k++) sums += BLOCK(columns + 4 * k);
        float scale = 1.0f / (side * side * 255.0f);
        for (int x = 0; x < width; x += 8) {
            uint8 means[4];
            #pragma unroll
            for (int n = 0; n < 4; n++) {
                const uint *left = columns + 4 * x + 8 * n;
                const uint *right = left + 4 * side;
                means[n] = as_uint8(convert_float8(as_int8(sums)) * scale);
                sums += BLOCK(right) + BLOCK(right + 4) - BLOCK(left) - BLOCK(left + 4);
            }
            write_blocks(FLOATS, dst, (int2)(first.x + x, p.y - radius), 4, means);
        }
    }
    return true;
}

// Filters this work-item's tile with a square of side 2 radius + 1. Edges are clamped.
ROWS_INLINE void filter_squares(enum SquareFilter filter, read_only image2d_t src, write_only image2d_t dst, int radius,
                                bool weigh_alpha) {
    uint rows[SQUARE_WORDS] __attribute__((aligned(64)));
    int2 first = here() * (int2)(SQUARE_TILE_WIDTH, SQUARE_TILE_HEIGHT);
    int2 end = min(first + (int2)(SQUARE_TILE_WIDTH, SQUARE_TILE_HEIGHT), get_image_dim(dst));
    if (beyond(first, end)) return;

    // A window of one pixel keeps even a NaN.
    radius = clamp(radius, 0, SQUARE_MAX_RADIUS);
    for (int2 p = first; radius == 0 && p.y < end.y; p.y++) {
        bool premultiplied = read_weighted_row(FLOATS, src, p, round_up(end.x - p.x, 2), rows, weigh_alpha);
        write_weighted_row(FLOATS, dst, p, end.x - p.x, rows, premultiplied);
    }
    if (radius == 0) return;

    Strip s = {filter, BYTES, weigh_alpha ? ALPHA_EXPECTED_OPAQUE : ALPHA_AS_DATA, radius, first.x, end.x};
    if (holds_bytes(src, dst)) {
        if (filter == SQUARE_MEAN ? average_bytes(src, dst, first, end, radius, weigh_alpha, rows)
                                  : filter_strip(s, src, dst, first.y, end.y, rows)) return;
        s.alpha = ALPHA_PREMULTIPLIED;
    }

    s.packing = FLOATS;
    while (s.left < end.x) {
        s.right = min(s.left + SQUARE_STRIP_WIDTH, end.x);
        if (filter_strip(s, src, dst, first.y, end.y, rows)) s.left = s.right;
        else s.alpha = ALPHA_PREMULTIPLIED;
    }
}

#endif
