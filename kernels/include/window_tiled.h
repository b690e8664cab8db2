// The mean, minimum or maximum over a square, for a CPU. One work-item takes a tile through both directions, and the
// cost of a pixel hardly grows with the radius. No float is ever subtracted from a sum, so a very bright or NaN pixel
// affects only the windows that contain it. A minimum or maximum ignores NaN.
#ifndef KERNELSCOPE_WINDOW_TILED_H
#define KERNELSCOPE_WINDOW_TILED_H

#include <blocks.h>

// How the pixels of a square are combined.
enum SquareFilter { SQUARE_MEAN, SQUARE_MIN, SQUARE_MAX };

// The kernel's @tile must be this size. A tile of FLOATS is processed in strips, so that a few rows fit in the cache.
#define SQUARE_TILE_WIDTH 1920
#define SQUARE_TILE_HEIGHT 120
#define SQUARE_STRIP_WIDTH 480

#define SQUARE_MAX_RADIUS 1000
#define SQUARE_STEP (8 * MAX_BLOCKS) // the words that a loop takes at a time
#define SQUARE_TAPS 8                // the most pixels or rows that are combined directly
#define SQUARE_LINE_WORDS (FLOATS * (SQUARE_STRIP_WIDTH + 2 * SQUARE_MAX_RADIUS) + SQUARE_STEP)
#define SQUARE_WORDS (330 * 1024) // all of a work-item's rows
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
    int last_row;    // of the output. The rows below it are not read, because the two-pass kernels cannot read them either.
} Strip;

CPU_INLINE bool premultiplies(Strip s) { return s.packing == FLOATS && s.alpha == ALPHA_PREMULTIPLIED; }

// RESULT is BLOCK for the type of results, which is float8 even for BYTES. The compiler would otherwise not use the
// processor's minimum and maximum of floats.
typedef float8 eight_floats __attribute__((aligned(4)));
#define RESULT(words) (*(eight_floats *)(words))

// Adds a block to a result. A minimum or maximum of floats stays as it is where the block is NaN.
CPU_INLINE float8 combine(Strip s, float8 result, uint8 block) {
    if (s.packing == BYTES && s.filter == SQUARE_MIN) return as_float8(min_bytes(as_uint8(result), block));
    if (s.packing == BYTES) return as_float8(max_bytes(as_uint8(result), block));
    float8 v = as_float8(block);
    if (s.filter == SQUARE_MEAN) return result + v;
    return s.filter == SQUARE_MIN ? (v < result ? v : result) : (v > result ? v : result);
}

// Returns the result for no pixels.
CPU_INLINE float8 empty_result(Strip s) {
    if (s.packing == BYTES) return as_float8((uint8)(s.filter == SQUARE_MIN ? UINT_MAX : 0));
    return s.filter == SQUARE_MEAN ? 0.0f : s.filter == SQUARE_MIN ? INFINITY : -INFINITY;
}

// Combines `count` rows of the picture, from p downwards, with rows[in], and stores `length` words at rows[out]. These
// are also combined with rows[suffix] into rows[line]. `in` and `suffix` may be NO_ROW. The function reports whether
// the last of the picture's rows is opaque.
CPU_INLINE bool combine_down(Strip s, read_only image2d_t src, int2 p, int count, uint *rows, int length, int in,
                              int out, int suffix, int line) {
    int step = s.packing == BYTES ? 8 : 4; // FLOATS need spare registers to be premultiplied.
    uint8 translucencies = 0;
    for (int next = 0; next < length; next += 8 * step) {
        int i = min(next, length - 8 * step); // The last step overlaps the one before, to stay inside the picture.
        float8 results[MAX_BLOCKS];
        uint8 blocks[MAX_BLOCKS];
        UNROLLED(n, step) results[n] = in == NO_ROW ? empty_result(s) : RESULT(rows + in + i + 8 * n);
        #pragma nounroll
        for (int k = count - 1; k >= 0; k--) {
            read_blocks(s.packing, src, (int2)(p.x + (uint)i / s.packing, min(p.y + k, s.last_row)), step, blocks);
            if (k == count - 1) UNROLLED(n, step) translucencies |= translucency(s.packing, blocks[n]);
            if (premultiplies(s)) UNROLLED(n, step) blocks[n] = premultiply_block(blocks[n]);
            UNROLLED(n, step) results[n] = combine(s, results[n], blocks[n]);
        }
        UNROLLED(n, step) RESULT(rows + out + i + 8 * n) = results[n];
        if (suffix == NO_ROW) continue;
        UNROLLED(n, step) RESULT(rows + line + i + 8 * n) = combine(s, results[n], BLOCK(rows + suffix + i + 8 * n));
    }
    return !any_translucent(s.packing, translucencies);
}

// Returns a block in which each pixel combines as many pixels as a block has, from its own place on.
CPU_INLINE uint8 combine_neighbours(Strip s, const uint *words) {
    float8 result = RESULT(words);
    UNROLLED(n, 8 / s.packing - 1) result = combine(s, result, BLOCK(words + (n + 1) * s.packing));
    return as_uint8(result);
}

// Filters a line horizontally, and writes it to row y. The line starts `radius` pixels left of the strip.
//
// A short window combines its pixels directly. A long window is a segment of whole blocks and a few more pixels. The
// line is cut into such segments, and the window takes a suffix of one segment and a prefix of the next.
CPU_INLINE void write_across(Strip s, read_only image2d_t src, write_only image2d_t dst, int y, uint *line) {
    int side = 2 * s.radius + 1;
    int length = round_up((s.right - s.left) * s.packing, SQUARE_STEP);
    int segment = side > SQUARE_TAPS ? side * s.packing / 8 * 8 : 0;
    uint *suffixes = line + SQUARE_LINE_WORDS;
    uint *prefixes = suffixes + SQUARE_LINE_WORDS;
    for (int start = 0; segment > 0 && start < length; start += segment) {
        float8 suffix = empty_result(s);
        float8 prefix = empty_result(s);
        for (int i = start; i < start + segment; i += 8) {
            int back = 2 * start + segment - 8 - i;
            suffix = combine(s, suffix, combine_neighbours(s, line + back));
            RESULT(suffixes + back) = suffix;
            RESULT(prefixes + i) = prefix;
            if (i + 8 < length) prefix = combine(s, prefix, combine_neighbours(s, line + i + segment));
        }
    }

    float area = side * side;
    for (int i = 0; i < length; i += SQUARE_STEP) {
        int x = s.left + i / s.packing;
        float8 results[MAX_BLOCKS];
        prefetch_pixels(src, (int2)(x, y + s.radius + 1), SQUARE_STEP / s.packing);
        EACH_BLOCK(n) results[n] = combine(s, empty_result(s), BLOCK(line + i + segment + 8 * n));
        #pragma nounroll
        for (int k = segment + s.packing; k < side * s.packing; k += s.packing)
            EACH_BLOCK(n) results[n] = combine(s, results[n], BLOCK(line + i + k + 8 * n));
        if (segment > 0) EACH_BLOCK(n) {
            results[n] = combine(s, results[n], BLOCK(suffixes + i + 8 * n));
            results[n] = combine(s, results[n], BLOCK(prefixes + i + 8 * n));
        }

        // An opaque pixel stays exactly opaque, despite rounding.
        uint8 blocks[MAX_BLOCKS];
        if (s.filter == SQUARE_MEAN) EACH_BLOCK(n) results[n] = results[n] == area ? 1.0f : results[n] * (1.0f / area);
        EACH_BLOCK(n) blocks[n] = as_uint8(results[n]);
        if (premultiplies(s)) EACH_BLOCK(n) blocks[n] = straighten_block(blocks[n]);
        write_blocks(s.packing, dst, (int2)(x, y), MAX_BLOCKS, blocks);
    }
}

// Fills whole blocks from words[first] on, up to at least words[end], with the pixel at words[from].
CPU_INLINE void repeat_pixel(Packing packing, uint *words, int first, int end, int from) {
    uint4 pixel = packing == BYTES ? (uint4)(words[from]) : vload4(0, words + from);
    for (int i = first; i < end; i += 8) BLOCK(words + i) = (uint8)(pixel, pixel);
}

// Filters a strip's rows from `top` up to `bottom`. It stops and reports false if a pixel is not opaque as expected.
//
// Columns are filtered by the method of van Herk, Gil and Werman. The windows of a group of rows all contain the last
// row of the group's first window. So each window is a suffix that ends in that row, combined with a prefix of the rows
// below it. For radius 1 a group is one row, whose suffix is its whole window.
CPU_INLINE
bool filter_strip(Strip s, read_only image2d_t src, write_only image2d_t dst, int top, int bottom, uint *rows) {
    // Only the columns inside the picture are filtered vertically, into the part of the line that starts at rows[line].
    int margin = round_up(s.radius, 8 / s.packing);
    int left = max(s.left - margin, 0);
    int length = max((min(s.right + margin, get_image_width(src)) - left) * s.packing, SQUARE_STEP);
    int line = (left - s.left + margin) * s.packing;
    int line_end = round_up((s.right - s.left) * s.packing, SQUARE_STEP) + 2 * margin * s.packing;

    // After the line and its suffixes and prefixes come two rows that take turns at holding a partial result, and
    // then the vertical suffixes from the second on.
    int pitch = round_up(length, 16);
    int partial = 3 * SQUARE_LINE_WORDS;
    int suffixes = partial + pitch;
    int group = s.radius == 1 ? 1 : min(2 * s.radius + 1, (SQUARE_WORDS - suffixes) / pitch);

    bool opaque = true;
    for (int first = top; first < bottom; first += group) {
        // Make the suffixes from the last to the first. `start` and `end` count rows from the top of the group's first
        // window. The first group takes one row at a time if it must test them all for opacity.
        int count = min(group, bottom - first);
        int most = first == top && s.alpha == ALPHA_EXPECTED_OPAQUE ? 1 : SQUARE_TAPS;
        int in = NO_ROW;
        for (int end = 2 * s.radius + 1; end > 0;) {
            int j = min(end, count) - 1;
            int start = max(end - most, j);
            int out = j > 0 ? suffixes + j * pitch : line;
            if (start > j) out = in == partial ? partial + pitch : partial; // Suffix j is not complete yet.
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
            repeat_pixel(s.packing, rows, line + length, line_end, line + length - s.packing);
            write_across(s, src, dst, first + j, rows + (margin - s.radius) * s.packing);
        }
    }
    return true;
}

typedef ushort8 eight_ushorts __attribute__((aligned(8)));

// Returns the sums of columns x and x + 1.
CPU_INLINE int8 two_columns(const ushort16 *columns, int x) {
    return convert_int8(*(const eight_ushorts *)((const ushort4 *)columns + x));
}

// Returns a block of the lowest bytes of the words of four blocks.
CPU_INLINE uint8 low_bytes(const uint8 *blocks) {
    uchar16 first = convert_uchar16((uint16)(blocks[0], blocks[1]));
    uchar16 second = convert_uchar16((uint16)(blocks[2], blocks[3]));
    return (uint8)(as_uint4(first), as_uint4(second));
}

// Computes the means of 8-bit pixels from first up to end, by running sums of integers, which are exact. The sum of a
// column must fit in a ushort. The function reports false if the pixels turn out to need weighting by alpha.
CPU_INLINE bool average_bytes(read_only image2d_t src, write_only image2d_t dst, int2 first, int2 end, int radius,
                               bool weigh_alpha, ushort16 *columns) {
    int side = 2 * radius + 1;
    int width = round_up(end.x - first.x, 16);
    int margin = round_up(radius + 2, 8);
    int left = max(first.x - margin, 0);
    int count = round_up(max(min(first.x + width + margin, get_image_width(src)) - left, 1), 8);
    int last_row = get_image_height(dst) - 1;
    int before = left - first.x + margin; // the columns that lie left of the picture
    for (int i = 0; i < count / 4; i++) columns[before / 4 + i] = 0;

    for (int y = first.y - 2 * radius; y < end.y; y++) {
        // Move the sums of the columns down by one row.
        uint8 translucencies = 0;
        for (int x = 0; x < count; x += 8) {
            uint8 entering;
            uint8 leaving = 0;
            read_blocks(BYTES, src, (int2)(left + x, min(y + radius, last_row)), 1, &entering);
            if (y > first.y) read_blocks(BYTES, src, (int2)(left + x, y - radius - 1), 1, &leaving);
            translucencies |= translucency(BYTES, entering);
            ushort16 *sums = columns + (uint)(before + x) / 4;
            sums[0] += convert_ushort16(as_uchar16(entering.lo)) - convert_ushort16(as_uchar16(leaving.lo));
            sums[1] += convert_ushort16(as_uchar16(entering.hi)) - convert_ushort16(as_uchar16(leaving.hi));
        }
        if (weigh_alpha && any_translucent(BYTES, translucencies)) return false;
        if (y < first.y) continue;

        // Repeat the first and last columns beyond the picture's edges.
        for (int i = 0; i < before / 4; i++) columns[i] = columns[before / 4].s0123012301230123;
        for (int i = (before + count) / 4; i < (width + 2 * margin) / 4; i++)
            columns[i] = columns[i - 1].scdefcdefcdefcdef;

        // Move the sums of two neighbouring windows along the row, by two pixels at a time.
        int8 sums = 0;
        for (int k = -radius; k <= radius; k++) sums += two_columns(columns, margin + k);
        float scale = 1.0f / (side * side);
        for (int x = 0; x < width; x += 16) {
            uint8 means[MAX_BLOCKS];
            uint8 blocks[2];
            prefetch_pixels(src, (int2)(first.x + x, y + radius + 1), 16);
            EACH_BLOCK(n) {
                int leaving = margin - radius + x + 2 * n;
                means[n] = as_uint8(convert_float8(sums) * scale + 0x1.8p23f); // The low bits hold the rounded mean.
                sums += two_columns(columns, leaving + side) + two_columns(columns, leaving + side + 1) -
                        two_columns(columns, leaving) - two_columns(columns, leaving + 1);
            }
            blocks[0] = low_bytes(means);
            blocks[1] = low_bytes(means + 4);
            write_blocks(BYTES, dst, (int2)(first.x + x, y), 2, blocks);
        }
    }
    return true;
}

// Filters this work-item's tile with a square of side 2 radius + 1. Edges are clamped.
CPU_INLINE void filter_squares(enum SquareFilter filter, read_only image2d_t src, write_only image2d_t dst, int radius,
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

    Strip s = {filter, BYTES, weigh_alpha ? ALPHA_EXPECTED_OPAQUE : ALPHA_AS_DATA, radius, first.x, end.x,
               get_image_height(dst) - 1};
    if (holds_bytes(src, dst) && (filter != SQUARE_MEAN || (2 * radius + 1) * UCHAR_MAX <= USHRT_MAX)) {
        bool done = filter == SQUARE_MEAN ? average_bytes(src, dst, first, end, radius, weigh_alpha, (ushort16 *)rows)
                                          : filter_strip(s, src, dst, first.y, end.y, rows);
        if (done) return;
        s.alpha = ALPHA_PREMULTIPLIED;
    }

    // A strip that is not opaque as expected starts again.
    s.packing = FLOATS;
    while (s.left < end.x) {
        s.right = min(s.left + SQUARE_STRIP_WIDTH, end.x);
        bool done = filter_strip(s, src, dst, first.y, end.y, rows);
        if (done) s.left = s.right;
        else s.alpha = ALPHA_PREMULTIPLIED;
    }
}

#endif
