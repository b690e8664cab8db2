// This file has four implementations, and the annotations of `median` choose among them:
//
//   median               bisection, for any device
//   median_bit_planes    a search through bit planes, whose cost is linear in the radius, for a GPU
//   median_1, _2 and _3  sorting networks for those radii, for a GPU
//   median_tiled         sorting networks and histograms over large tiles, for a CPU

#include <alpha.h>

#define MAX_RADIUS 16

#define INLINE static __attribute__((always_inline))

// Maps a float's bits to an integer that sorts in the same order as the float. The function is its own inverse.
int4 sortable_bits(int4 bits) { return bits ^ (bits >> 31 & INT_MAX); }

// Returns the median of a window of any size, by bisection. Each sweep over the window halves the range that contains
// the median, and then narrows the range further so that it ends on a value that occurs in the window.
INLINE float4 median_by_bisection(read_only image2d_t src, int2 p, int radius, bool premultiply) {
    int4 low = INT_MIN;
    int4 high = INT_MAX;
    while (any(low < high)) {
        int4 guess = hadd(low, high);
        int4 count = 0;
        int4 below = low;
        int4 above = high;
        for (int y = -radius; y <= radius; y++) {
            for (int x = -radius; x <= radius; x++) {
                int4 v = sortable_bits(as_int4(read_weighted(src, p + (int2)(x, y), premultiply)));
                int4 not_above = v <= guess;
                count -= not_above; // A true vector comparison is -1.
                below = not_above ? max(below, v) : below;
                above = not_above ? above : min(above, v);
            }
        }
        int4 median_not_above = count > 2 * radius * (radius + 1);
        low = median_not_above ? low : above;
        high = median_not_above ? below : high;
    }
    return as_float4(sortable_bits(low));
}

// Gives each channel its median over a square of side 2 radius + 1. Edges are clamped.
// @prefer median_tiled @prefer median_bit_planes
// @checks_bounds @writes_all
kernel void median(read_only image2d_t src, write_only image2d_t dst,
                   int2 size,       // @bind size
                   int radius,      // In pixels. @default 1 @range 0 8 @limit 0 16
                   int weigh_alpha) // Off treats alpha as data, like any other channel. @menu Off, On @default 1 @limit 0 1
{
    int2 p = here();
    if (beyond(p, size)) return;

    float4 c = median_by_bisection(src, p, clamp(radius, 0, MAX_RADIUS), weigh_alpha);
    write_imagef(dst, p, weigh_alpha ? to_straight(c) : c);
}

#ifdef KERNELSCOPE_CPU
#include <blocks.h>

// On a CPU, one work-item filters a tile. Radii 1 and 2 take sorting networks, and the other radii take histograms.
// All work on rows of keys, which are either BYTES or FLOATS whose bits sort as signed integers.
#define TILE_WIDTH 1920
#define TILE_HEIGHT 120

// Converts pixels to keys, or keys to pixels. A NaN sorts beyond the infinity of its sign.
CPU_INLINE uint8 flip_keys(Packing packing, uint8 block) {
    return packing == BYTES ? block : block ^ as_uint8(as_int8(block) >> 31) >> 1;
}

// Puts the lesser of each pair of keys into v[i], and the greater into v[j].
CPU_INLINE void order_keys(Packing packing, uint8 *v, int i, int j) {
    int8 a = as_int8(v[i]);
    int8 b = as_int8(v[j]);
    v[i] = packing == BYTES ? min_bytes(as_uint8(a), as_uint8(b)) : as_uint8(a < b ? a : b);
    v[j] = packing == BYTES ? max_bytes(as_uint8(a), as_uint8(b)) : as_uint8(a < b ? b : a);
}

// Sorts 3 or 5 blocks of keys that are `step` apart, by inserting the last among the others. The compiler drops the
// comparisons whose results are not used.
CPU_INLINE void sort_keys(Packing packing, uint8 *v, int count, int step) {
    order_keys(packing, v, 0, step);
    if (count == 5) {
        order_keys(packing, v, 2 * step, 3 * step);
        order_keys(packing, v, 0, 2 * step);
        order_keys(packing, v, step, 3 * step);
        order_keys(packing, v, step, 2 * step);
        order_keys(packing, v, 3 * step, 4 * step);
        order_keys(packing, v, 2 * step, 3 * step);
    }
    order_keys(packing, v, step, 2 * step);
    order_keys(packing, v, 0, step);
}

// Returns the median of a square of side 3 or 5 whose rows and columns are sorted. For side 3 that is the median of the
// rising diagonal. For side 5 it is then limited by the greatest key above that diagonal and the least key below it.
CPU_INLINE uint8 median_of_sorted_square(Packing packing, uint8 *square, int side) {
    sort_keys(packing, square + side - 1, side, side - 1);
    if (side == 3) return square[4];

    #pragma unroll
    for (int i = 1; i < 4; i++) {
        order_keys(packing, square, 3 + 4 * i, 3);
        order_keys(packing, square, 9, 9 + 4 * i);
    }
    uint8 candidates[3] = {square[3], square[12], square[9]};
    sort_keys(packing, candidates, 3, 1);
    return candidates[1];
}

// Reads two blocks of each of the `side` rows from p downwards into rows[y][at] and the next, and sorts each column.
// Floats that are opaque and not negative are their own keys, and other floats need `convert`. The function returns the
// translucency of the last row, which also holds its signs.
CPU_INLINE uint8 read_sorted_columns(Packing packing, int side, read_only image2d_t src, int2 p, bool convert,
                                      bool weigh_alpha, uint8 (*rows)[4], int at) {
    UNROLLED(y, side) read_blocks(packing, src, (int2)(p.x, p.y + y), 2, rows[y] + at);
    uint8 translucencies = translucency(packing, rows[side - 1][at]) | translucency(packing, rows[side - 1][at + 1]);
    if (convert) UNROLLED(y, side) UNROLLED(n, 2) {
        uint8 block = rows[y][at + n];
        rows[y][at + n] = flip_keys(packing, weigh_alpha ? premultiply_block(block) : block);
    }
    UNROLLED(n, 2) sort_keys(packing, (uint8 *)rows + at + n, side, 4);
    return translucencies;
}

// Returns the medians of block `at` of some rows whose columns are sorted.
CPU_INLINE uint8 median_of_columns(Packing packing, int side, uint8 (*rows)[4], int at) {
    const uint8 lanes = (uint8)(0, 1, 2, 3, 4, 5, 6, 7);
    uint8 square[25];
    UNROLLED(y, side) {
        UNROLLED(x, side) {
            int word = 8 * at + (x - side / 2) * packing;
            square[y * side + x] = shuffle2(rows[y][word / 8], rows[y][(word + 7) / 8], lanes + word % 8);
        }
        sort_keys(packing, square + y * side, side, 1);
    }
    return median_of_sorted_square(packing, square, side);
}

// Filters from first up to end with a window of side 3 or 5. Each column is sorted once, and then serves all the
// windows that hold it. The function reports false if BYTES turn out to need weighting by alpha.
CPU_INLINE bool filter_by_network(Packing packing, int side, read_only image2d_t src, write_only image2d_t dst,
                                   int2 first, int2 end, bool weigh_alpha) {
    // The rows above the first are visited only to test their pixels. A row that fails the test is filtered again.
    int step = 8 / packing;
    bool convert = false;
    for (int y = first.y - side + 1; y < end.y;) {
        uint8 rows[5][4]; // The two middle blocks of each row are filtered next.
        int top = y - side / 2;
        int2 corner = (int2)(first.x - step, top);
        uint8 translucencies = read_sorted_columns(packing, side, src, corner, convert, weigh_alpha, rows, 0);
        for (int x = first.x; x < end.x; x += 2 * step) {
            uint8 medians[2];
            prefetch_pixels(src, (int2)(x, top + side), 2 * step);
            corner = (int2)(x + step, top);
            translucencies |= read_sorted_columns(packing, side, src, corner, convert, weigh_alpha, rows, 2);
            UNROLLED(n, 2) medians[n] = median_of_columns(packing, side, rows, n + 1);
            if (convert) UNROLLED(n, 2) {
                medians[n] = flip_keys(packing, medians[n]);
                if (weigh_alpha) medians[n] = straighten_block(medians[n]);
            }
            if (y >= first.y) write_blocks(packing, dst, (int2)(x, y), 2, medians);
            UNROLLED(i, side) UNROLLED(n, 2) rows[i][n] = rows[i][n + 2];
        }

        bool translucent = weigh_alpha && any_translucent(packing, translucencies);
        if (packing == BYTES && translucent) return false;
        if (packing == FLOATS && !convert && (translucent || any(as_int8(translucencies)))) convert = true;
        else y++;
    }
    return true;
}

// Reads the keys of the block at p and of the blocks above and below it, and sorts each column of three.
CPU_INLINE void read_aligned_columns(Packing packing, read_only image2d_t src, int2 p, uint8 *columns) {
    UNROLLED(i, 3) columns[i] = flip_keys(packing, read_aligned_block(packing, src, (int2)(p.x, p.y + i - 1)));
    sort_keys(packing, columns, 3, 1);
}

// Returns the translucency of sorted columns of three. For bytes, the least alpha is enough. A float's alpha may exceed 1,
// so its greatest is tested too.
CPU_INLINE uint8 translucency_of_columns(Packing packing, const uint8 *columns) {
    uint8 of_least = translucency(packing, columns[0]);
    return packing == BYTES ? of_least : of_least | translucency(packing, columns[2]);
}

// Filters a row from p up to end_x with a window of side 3, and reports whether all of its windows are opaque. The images
// must hold aligned blocks. The network is that of filter_by_network, but this loop fits in a CPU's 16 vector registers.
CPU_INLINE bool filter_aligned_row(Packing packing, read_only image2d_t src, write_only image2d_t dst, int2 p, int end_x) {
    int step = 8 / packing;
    uint8 current[3];
    uint8 straddling[3]; // the second half of the block before the current one, and the first half of the current one
    read_aligned_columns(packing, src, p, current);
    if (p.x > 0) read_aligned_columns(packing, src, (int2)(p.x - step, p.y), straddling);
    else UNROLLED(i, 3) straddling[i] = packing == BYTES ? (uint8)(current[i].s0) : current[i].s01230123;
    UNROLLED(i, 3) straddling[i] = (uint8)(straddling[i].hi, current[i].lo);
    uint8 translucencies = translucency_of_columns(packing, straddling) | translucency_of_columns(packing, current);

    for (int x = p.x; x < end_x; x += step) {
        uint8 next[3];
        prefetch_pixels(src, (int2)(x, p.y + 2), step);
        if (x + step < get_image_width(src)) read_aligned_columns(packing, src, (int2)(x + step, p.y), next);
        else UNROLLED(i, 3) next[i] = packing == BYTES ? (uint8)(current[i].s7) : current[i].s45674567;
        translucencies |= translucency_of_columns(packing, next);

        // The neighbours are first shifted by half a block, which is one pixel of FLOATS. BYTES then take single pixels from
        // those blocks, because a CPU shuffles fastest within each half of a register.
        uint8 square[9];
        UNROLLED(i, 3) {
            uint8 left = straddling[i];
            uint8 right = (uint8)(current[i].hi, next[i].lo);
            straddling[i] = right;
            if (packing == BYTES) {
                left = (uint8)(left.s3, current[i].s012, left.s7, current[i].s456);
                right = (uint8)(current[i].s123, right.s0, current[i].s567, right.s4);
            }
            square[3 * i] = left;
            square[3 * i + 1] = current[i];
            square[3 * i + 2] = right;
            sort_keys(packing, square + 3 * i, 3, 1);
            current[i] = next[i];
        }
        uint8 medians = median_of_sorted_square(packing, square, 3);
        write_aligned_block(packing, dst, (int2)(x, p.y), flip_keys(packing, medians));
    }
    return !any_translucent(packing, translucencies);
}

// Filters from first up to end with a window of side 3, for as long as no pixel needs weighting by alpha. It returns the
// first row that remains to be filtered, which is first.y if the images do not hold aligned blocks.
CPU_INLINE int filter_rows_while_opaque(Packing packing, read_only image2d_t src, write_only image2d_t dst, int2 first,
                                         int2 end, bool weigh_alpha) {
    if (!holds_aligned_blocks(packing, src, dst)) return first.y;

    for (int y = first.y; y < end.y; y++) {
        bool opaque = filter_aligned_row(packing, src, dst, (int2)(first.x, y), end.x);
        if (weigh_alpha && !opaque) return y;
    }
    return end.y;
}

// The other radii use cumulative histograms of 16 bins, in which lane b counts the keys in the bins before b. This
// function fills in the histogram of a single key, for each bin.
CPU_INLINE void fill_single_keys(short16 *single_key) {
    const short16 lanes = (short16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    for (short bin = 0; bin < 16; bin++) single_key[bin] = clamp(lanes - bin, (short16)(0), (short16)(1));
}

// Returns the bin of the key that has n keys before it.
CPU_INLINE int bin_of(short16 histogram, short n) {
    ulong2 reached = as_ulong2(convert_char16(histogram <= n));
    return (popcount(reached.x) + popcount(reached.y)) / 8 - 1;
}

// BYTES take the method of Perreault and Hebert, in strips. Each column has a coarse histogram of its keys' upper four
// bits, and for each coarse bin a fine histogram of the lower four. A window's fine histogram is brought up to date
// only when its bin holds the median.
#define STRIP_WIDTH 128
#define STRIP_PITCH (STRIP_WIDTH + 2 * MAX_RADIUS)

// Filters one channel of a strip, which has `size` pixels with its margins. A median goes to its window's top left
// corner.
void filter_byte_channel(uchar *medians, const uchar *keys, int2 size, int side) {
    short16 single_key[16];
    short16 coarse[STRIP_PITCH];
    short16 fine[16][STRIP_PITCH + 1];
    fill_single_keys(single_key);
    for (int x = 0; x < size.x; x++) {
        coarse[x] = 0;
        for (int bin = 0; bin < 16; bin++) fine[bin][x] = 0;
    }

    for (int bottom = 0; bottom < size.y; bottom++) {
        int top = bottom - side + 1;
        for (int x = 0; x < size.x; x++) {
            uint entering = keys[4 * (bottom * STRIP_PITCH + x)];
            coarse[x] += single_key[entering / 16];
            fine[entering / 16][x] += single_key[entering % 16];
            if (top <= 0) continue;
            uint leaving = keys[4 * ((top - 1) * STRIP_PITCH + x)];
            coarse[x] -= single_key[leaving / 16];
            fine[leaving / 16][x] -= single_key[leaving % 16];
        }
        if (top < 0) continue;

        // Find each median's coarse bin, and how many of the window's keys in that bin come before the median.
        int bins[STRIP_WIDTH];
        short skipped[STRIP_WIDTH];
        short middle = side * side / 2;
        short16 window = 0;
        for (int x = 0; x < side - 1; x++) window += coarse[x];
        for (int x = 0; x + side <= size.x; x++) {
            window += coarse[x + side - 1];
            short before[16];
            vstore16(window, 0, before);
            bins[x] = bin_of(window, middle);
            skipped[x] = middle - before[bins[x]];
            window -= coarse[x];
        }

        // Go along each run of medians that have the same coarse bin. A run starts from its bin's last window, if that
        // is near enough.
        short16 last_windows[16];
        int last_x[16];
        for (int bin = 0; bin < 16; bin++) last_x[bin] = -side;
        for (int x = 0; x + side <= size.x;) {
            int bin = bins[x];
            const short16 *columns = fine[bin];
            if (2 * (x - last_x[bin]) > side) {
                window = 0;
                for (int k = x; k < x + side - 1; k++) window += columns[k];
            } else {
                window = last_windows[bin];
                for (int k = last_x[bin]; k < x; k++) window += columns[k + side - 1] - columns[k];
            }
            for (; x + side <= size.x && bins[x] == bin; x++) {
                window += columns[x + side - 1];
                medians[4 * (top * STRIP_PITCH + x)] = 16 * bin + bin_of(window, skipped[x]);
                window -= columns[x];
            }
            last_windows[bin] = window;
            last_x[bin] = x;
        }
    }
}

// Filters a strip of BYTES from first up to end. It reports false if they turn out to need weighting by alpha.
CPU_INLINE bool filter_by_histograms(read_only image2d_t src, write_only image2d_t dst, int2 first, int2 end,
                                      int radius, bool weigh_alpha) {
    uint keys[(TILE_HEIGHT + 2 * MAX_RADIUS) * STRIP_PITCH] __attribute__((aligned(64)));
    uint medians[TILE_HEIGHT * STRIP_PITCH] __attribute__((aligned(64)));
    int2 size = end - first + 2 * radius;
    bool opaque = true;
    for (int y = 0; y < size.y; y++) {
        read_packed_row(BYTES, src, first - radius + y * DOWN, STRIP_PITCH, keys + y * STRIP_PITCH);
        opaque &= row_is_opaque(BYTES, keys + y * STRIP_PITCH, STRIP_PITCH);
    }
    if (weigh_alpha && !opaque) return false;

    // An opaque strip needs no medians of alpha.
    for (int i = 0; i < TILE_HEIGHT * STRIP_PITCH; i += 8) BLOCK(medians + i) = UINT_MAX;
    for (int channel = 0; channel < (opaque ? 3 : 4); channel++)
        filter_byte_channel((uchar *)medians + channel, (const uchar *)keys + channel, size, 2 * radius + 1);
    for (int y = 0; y < end.y - first.y; y++)
        write_packed_row(BYTES, dst, first + y * DOWN, end.x - first.x, medians + y * STRIP_PITCH);
    return true;
}

// For FLOATS, the tile is cut into patches of at most PATCH x PATCH keys, margins included. Each channel of a
// patch is sorted once, which gives every key a rank of its own. The ranks fall into 16 bins of 256. A sliding
// histogram finds the bin of a window's median, and a bit set of the window's ranks finds the median within that bin.
// Neither step costs more for a larger window. A place in a patch is y * PATCH + x.
#define PATCH 64
#define PLACES (PATCH * PATCH)
#define RANK_WORDS (PLACES / 64) // the ulongs in a set of ranks

// Sorts places by their keys, keys[FLOATS * place], with a radix sort. Both halves of `order` are used, and the
// function returns the index of the half that holds the result.
int sort_places(ushort *order, const uint *keys, int2 size) {
    int count = 0;
    uint differing = 0;
    for (int y = 0; y < size.y; y++) {
        for (int place = y * PATCH; place < y * PATCH + size.x; place++) {
            order[count] = place;
            count++;
            differing |= keys[FLOATS * place] ^ keys[0];
        }
    }

    int from = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        if ((differing >> shift & 0xff) == 0) continue;
        uchar digits[PLACES];
        int starts[256] = {0};
        for (int i = 0; i < count; i++) {
            digits[i] = (keys[FLOATS * order[from + i]] ^ 0x80000000) >> shift;
            starts[digits[i]]++;
        }
        int next = PLACES - from;
        for (int digit = 0; digit < 256; digit++) {
            int frequency = starts[digit];
            starts[digit] = next;
            next += frequency;
        }
        for (int i = 0; i < count; i++) {
            order[starts[digits[i]]] = order[from + i];
            starts[digits[i]]++;
        }
        from = PLACES - from;
    }
    return from;
}

// Returns the position of the set bit that has n set bits below it.
CPU_INLINE int nth_set_bit(ulong bits, int n) {
    int position = 0;
    #pragma unroll
    for (int width = 32; width > 0; width /= 2) {
        int below = popcount(bits & ((1UL << (position + width)) - 1));
        position += below <= n ? width : 0;
    }
    return position;
}

// Finds the place of the median of each window in a patch. `order` lists the patch's places by rank. A window is known
// by the place of its top left corner.
void find_medians(ushort *medians, const ushort *order, int2 size, int side) {
    // Find each place's bin, and the sets of the ranks that lie left of each column and above each row.
    uchar bins[PLACES];
    ulong left_of[PATCH + 1][RANK_WORDS + 4] __attribute__((aligned(32)));
    ulong above[PATCH + 1][RANK_WORDS + 4] __attribute__((aligned(32)));
    int count = size.x * size.y;
    int words = round_up(count, 256) / 64;
    for (int word = 0; word < words; word++) {
        ulong in_column[PATCH] = {0};
        ulong in_row[PATCH] = {0};
        for (int rank = 64 * word; rank < min(64 * word + 64, count); rank++) {
            uint place = order[rank];
            bins[place] = word / 4;
            in_column[place % PATCH] |= 1UL << rank % 64;
            in_row[place / PATCH] |= 1UL << rank % 64;
        }
        ulong columns = 0;
        ulong rows = 0;
        for (int i = 0; i < PATCH; i++) {
            left_of[i][word] = columns;
            above[i][word] = rows;
            columns |= in_column[i];
            rows |= in_row[i];
        }
        left_of[PATCH][word] = columns;
        above[PATCH][word] = rows;
    }

    short16 single_key[16];
    fill_single_keys(single_key);
    short16 columns[PATCH];
    short16 windows[PATCH];
    for (int x = 0; x < size.x; x++) columns[x] = 0;
    int middle = side * side / 2;

    for (int bottom = 0; bottom < size.y; bottom++) {
        int top = bottom - side + 1;
        for (int x = 0; x < size.x; x++) columns[x] += single_key[bins[bottom * PATCH + x]];
        if (top < 0) continue;

        short16 window = 0;
        for (int x = 0; x < side - 1; x++) window += columns[x];
        for (int x = 0; x + side <= size.x; x++) {
            window += columns[x + side - 1];
            windows[x] = window;
            window -= columns[x];
        }
        for (int x = 0; x < size.x; x++) columns[x] -= single_key[bins[top * PATCH + x]];

        // The search is in three short loops, so that the processor can overlap the work of several windows.
        int found[PATCH];   // the first word of the median's bin, and then the median's word
        int skipped[PATCH]; // the keys to skip from there
        ulong ranks[PATCH]; // the window's ranks in the median's word
        for (int x = 0; x + side <= size.x; x++) {
            const short *before = (const short *)(windows + x);
            int bin = bin_of(windows[x], middle);
            found[x] = 4 * bin;
            skipped[x] = middle - before[bin];
        }
        for (int x = 0; x + side <= size.x; x++) {
            int word = found[x];
            ulong inside[4];
            vstore4((vload4(0, left_of[x + side] + word) ^ vload4(0, left_of[x] + word)) &
                    (vload4(0, above[bottom + 1] + word) ^ vload4(0, above[top] + word)), 0, inside);
            int before[4] = {0};
            int passed = 0;
            #pragma unroll
            for (int k = 1; k < 4; k++) {
                before[k] = before[k - 1] + popcount(inside[k - 1]);
                passed += before[k] <= skipped[x];
            }
            found[x] = word + passed;
            skipped[x] -= before[passed];
            ranks[x] = inside[passed];
        }
        for (int x = 0; x + side <= size.x; x++)
            medians[top * PATCH + x] = order[64 * found[x] + nth_set_bit(ranks[x], skipped[x])];
    }
}

// Filters a patch of FLOATS from first up to end.
CPU_INLINE void filter_by_ranks(read_only image2d_t src, write_only image2d_t dst, int2 first, int2 end, int radius,
                                 bool weigh_alpha) {
    uint keys[FLOATS * PLACES] __attribute__((aligned(64)));
    uint results[FLOATS * PLACES] __attribute__((aligned(64)));
    int2 windows = end - first;
    int2 size = windows + 2 * radius;
    int pitch = FLOATS * PATCH;
    bool premultiplied = false;
    for (int y = 0; y < size.y; y++) {
        int2 p = first - radius + y * DOWN;
        premultiplied |= read_weighted_row(FLOATS, src, p, PATCH, keys + y * pitch, weigh_alpha);
        for (int i = y * pitch; i < (y + 1) * pitch; i += 8) {
            BLOCK(keys + i) = flip_keys(FLOATS, BLOCK(keys + i));
            BLOCK(results + i) = BLOCK(keys + i);
        }
    }

    for (int channel = 0; channel < 4; channel++) {
        ushort order[2 * PLACES];
        ushort medians[PLACES];
        int sorted = sort_places(order, keys + channel, size);
        uint least = keys[FLOATS * order[sorted] + channel];
        uint greatest = keys[FLOATS * order[sorted + size.x * size.y - 1] + channel];
        if (least == greatest) continue; // The results hold the channel's only key already.

        find_medians(medians, order + sorted, size, 2 * radius + 1);
        for (int y = 0; y < windows.y; y++)
            for (int place = y * PATCH; place < y * PATCH + windows.x; place++)
                results[FLOATS * place + channel] = keys[FLOATS * medians[place] + channel];
    }

    for (int y = 0; y < windows.y; y++) {
        uint *row = results + y * pitch;
        for (int i = 0; i < pitch; i += 8) BLOCK(row + i) = flip_keys(FLOATS, BLOCK(row + i));
        write_weighted_row(FLOATS, dst, first + y * DOWN, windows.x, row, premultiplied);
    }
}

// @tile 1920x120 @writes_all
__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void median_tiled(read_only image2d_t src, write_only image2d_t dst, int radius, int weigh_alpha) {
    int2 first = here() * (int2)(TILE_WIDTH, TILE_HEIGHT);
    int2 end = min(first + (int2)(TILE_WIDTH, TILE_HEIGHT), get_image_dim(dst));
    if (beyond(first, end)) return;

    radius = clamp(radius, 0, MAX_RADIUS);
    bool as_bytes = holds_bytes(src, dst);
    if (radius == 1) {
        first.y = as_bytes ? filter_rows_while_opaque(BYTES, src, dst, first, end, weigh_alpha)
                           : filter_rows_while_opaque(FLOATS, src, dst, first, end, weigh_alpha);
        if (first.y == end.y) return;

        bool done = as_bytes && filter_by_network(BYTES, 3, src, dst, first, end, weigh_alpha);
        if (!done) filter_by_network(FLOATS, 3, src, dst, first, end, weigh_alpha);
        return;
    }
    if (radius == 2) {
        bool done = as_bytes && filter_by_network(BYTES, 5, src, dst, first, end, weigh_alpha);
        if (!done) filter_by_network(FLOATS, 5, src, dst, first, end, weigh_alpha);
        return;
    }

    for (; as_bytes && first.x < end.x; first.x += STRIP_WIDTH) {
        int2 strip_end = (int2)(min(first.x + STRIP_WIDTH, end.x), end.y);
        bool done = filter_by_histograms(src, dst, first, strip_end, radius, weigh_alpha);
        if (!done) break;
    }
    int step = PATCH - 2 * radius;
    for (int y = first.y; y < end.y; y += step)
        for (int x = first.x; x < end.x; x += step)
            filter_by_ranks(src, dst, (int2)(x, y), min((int2)(x, y) + step, end), radius, weigh_alpha);
}

#else

// Some compilers warn that they have not unrolled a loop whose bounds become constants only after inlining.
#pragma clang diagnostic ignored "-Wpass-failed"

// The sorting networks. A work-group loads its tile into one plane of local memory for each channel, and each work-item
// filters four pixels of a row. Once these functions are inlined and their loops unrolled, every index is a constant. The
// arrays then become registers, and the compiler drops the comparisons that cannot affect a median.
#define NETWORK_WIDTH 32 // of the tile
#define NETWORK_HEIGHT 16
#define NETWORK_ITEMS (NETWORK_WIDTH / 4 * NETWORK_HEIGHT)
#define NETWORK_PITCH (NETWORK_WIDTH + 8)
#define NETWORK_PLANE (NETWORK_PITCH * (NETWORK_HEIGHT + 6))
#define NETWORK_KERNEL __attribute__((reqd_work_group_size(NETWORK_WIDTH / 4, NETWORK_HEIGHT, 1))) kernel

typedef struct {
    int channels[4][NETWORK_PLANE] __attribute__((aligned(16))); // as sortable bits, which give a NaN a place
    int translucent;
} NetworkTile;

// Merges the sorted runs v[-before..-1] and v[0..after-1], of up to 32 values each, by Batcher's odd-even merge.
INLINE void merge(int *v, int before, int after) {
    #pragma unroll
    for (int level = 5; level >= 0; level--) {
        #pragma unroll
        for (int i = -before; i < after; i++) {
            int j = i + (1 << level);
            if (j >= after || !(i & 1 << level)) continue;
            int low = min(v[i], v[j]);
            v[j] = max(v[i], v[j]);
            v[i] = low;
        }
    }
}

// Merges the sorted runs a and b into `to`.
INLINE void merge_into(int *to, const int *a, int count_a, const int *b, int count_b) {
    #pragma unroll
    for (int i = 0; i < count_a; i++) to[i] = a[i];
    #pragma unroll
    for (int i = 0; i < count_b; i++) to[count_a + i] = b[i];
    merge(to + count_a, count_a, count_b);
}

// Sorts 3, 5 or 7 values.
INLINE void sort_column(int *v, int side) {
    merge(v + 1, 1, 1);
    merge(v + 2, 2, 1);
    if (side == 3) return;
    merge(v + 4, 1, 1);
    if (side == 7) {
        merge(v + 6, 1, 1);
        merge(v + 5, 2, 2);
    }
    merge(v + 3, 3, side - 3);
}

// Returns the medians of four adjacent windows in a plane, the first of which starts at `corner`. Each column is sorted
// once. The columns that all four windows share are merged, then those that two share, and last each window's own column.
// After each merge, the values that are too low or too high to be a median are left out.
INLINE float4 four_medians(local const int *corner, int side) {
    int columns[12][7];
    #pragma unroll
    for (int y = 0; y < side; y++) {
        #pragma unroll
        for (int x = 0; x < side + 3; x += 4) {
            int4 four = *(local const int4 *)(corner + y * NETWORK_PITCH + x);
            columns[x][y] = four.x;
            columns[x + 1][y] = four.y;
            columns[x + 2][y] = four.z;
            columns[x + 3][y] = four.w;
        }
    }
    #pragma unroll
    for (int x = 0; x < side + 3; x++) sort_column(columns[x], side);

    int pairs[2][14];
    int of_four[28];
    if (side == 5) merge_into(of_four, columns[3], 5, columns[4], 5);
    if (side == 7) {
        merge_into(pairs[0], columns[3], 7, columns[4], 7);
        merge_into(pairs[1], columns[5], 7, columns[6], 7);
        merge_into(of_four, pairs[0], 14, pairs[1], 14);
    }
    int left_out = side == 7 ? 3 : 0; // at each end

    int medians[4];
    #pragma unroll
    for (int n = 0; n < 2; n++) {
        int of_two[36];
        int of_one[15];
        merge_into(pairs[n], columns[n == 0 ? 1 : side], side, columns[n == 0 ? 2 : side + 1], side);
        merge_into(of_two, of_four + left_out, side * (side - 3) - 2 * left_out, pairs[n], 2 * side);
        #pragma unroll
        for (int i = 0; i < 2; i++) {
            merge_into(of_one, of_two + side * side / 2 - left_out - side, side + 1, columns[2 * n + i * side], side);
            medians[2 * n + i] = of_one[side];
        }
    }
    return as_float4(sortable_bits((int4)(medians[0], medians[1], medians[2], medians[3])));
}

// Loads the work-group's tile with a margin, and reports whether all of it is opaque.
INLINE bool load_network_tile(local NetworkTile *tile, read_only image2d_t src, int radius, bool premultiply) {
    uint item = get_local_id(0) + NETWORK_WIDTH / 4 * get_local_id(1);
    int2 corner = (int2)(get_group_id(0) * NETWORK_WIDTH, get_group_id(1) * NETWORK_HEIGHT) - radius;
    int count = NETWORK_PITCH * (NETWORK_HEIGHT + 2 * radius);
    if (item == 0) tile->translucent = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    bool opaque = true;
    #pragma unroll
    for (int first = 0; first < count; first += NETWORK_ITEMS) {
        uint i = first + item;
        float4 c = read_weighted(src, corner + (int2)(i % NETWORK_PITCH, i / NETWORK_PITCH), premultiply);
        if (i >= (uint)count) continue;
        opaque &= c.w == 1.0f;
        int4 keys = sortable_bits(as_int4(c));
        tile->channels[0][i] = keys.x;
        tile->channels[1][i] = keys.y;
        tile->channels[2][i] = keys.z;
        tile->channels[3][i] = keys.w;
    }
    if (!opaque) atomic_or(&tile->translucent, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    return !tile->translucent;
}

INLINE void median_by_network(read_only image2d_t src, write_only image2d_t dst, int2 size, int radius, bool weigh_alpha,
                              local NetworkTile *tile) {
    bool opaque = load_network_tile(tile, src, radius, weigh_alpha);

    // Each channel, from the last, pushes the ones before it along. That needs no array with a variable index.
    int corner = get_local_id(1) * NETWORK_PITCH + 4 * get_local_id(0);
    float4 r = 1.0f;
    float4 g = 1.0f;
    float4 b = 1.0f;
    float4 a = 1.0f;
    #pragma unroll 1
    for (int channel = opaque ? 2 : 3; channel >= 0; channel--) {
        a = b;
        b = g;
        g = r;
        r = four_medians(tile->channels[channel] + corner, 2 * radius + 1);
    }

    float4 pixels[4] = {{r.x, g.x, b.x, a.x}, {r.y, g.y, b.y, a.y}, {r.z, g.z, b.z, a.z}, {r.w, g.w, b.w, a.w}};
    int2 p = here() * (int2)(4, 1);
    #pragma unroll
    for (int i = 0; i < 4; i++, p.x++)
        if (!beyond(p, size)) write_imagef(dst, p, weigh_alpha && !opaque ? to_straight(pixels[i]) : pixels[i]);
}

// @tile 4x1 @writes_all @fuses reads writes
NETWORK_KERNEL void median_1(read_only image2d_t src, write_only image2d_t dst, int2 dims, int weigh_alpha) {
    local NetworkTile tile;
    median_by_network(src, dst, dims, 1, weigh_alpha, &tile);
}

// @tile 4x1 @writes_all @fuses reads writes
NETWORK_KERNEL void median_2(read_only image2d_t src, write_only image2d_t dst, int2 dims, int weigh_alpha) {
    local NetworkTile tile;
    median_by_network(src, dst, dims, 2, weigh_alpha, &tile);
}

// @tile 4x1 @writes_all @fuses reads writes
NETWORK_KERNEL void median_3(read_only image2d_t src, write_only image2d_t dst, int2 dims, int weigh_alpha) {
    local NetworkTile tile;
    median_by_network(src, dst, dims, 3, weigh_alpha, &tile);
}

// The search through bit planes. Each value has a key that sorts as it does. A plane holds one bit of every key of the
// tile, so that one word covers a row of a window. The search goes down from the highest bit. It counts the candidates
// that have the bit, and keeps either those or the others, until one value is left.
#define TILE_SIDE 32
#define GROUP_ROWS 4
#define PLANE_ROWS (TILE_SIDE + 2 * MAX_RADIUS + 2) // The spare rows are for the searches that round the side up.
#define WIDEST (2 * MAX_RADIUS + 1)

typedef struct {
    uint2 planes[32][PLANE_ROWS];
    uint varying[4]; // for each channel, the bits in which the tile's keys differ
    int has_fractions; // It is zero if every value is one of the 256 levels of 8 bits, which then are the keys.
} BitPlanes;

uint4 keys_of(float4 c) { return as_uint4(sortable_bits(as_int4(c)) ^ INT_MIN); }

float channel_of(float4 c, int channel) { return channel == 0 ? c.x : channel == 1 ? c.y : channel == 2 ? c.z : c.w; }

// Reports whether each channel is exactly a level of 8 bits over 255. The fma makes the quotient correctly rounded.
bool has_only_levels(float4 c) {
    float4 level = rint(clamp(c, 0.0f, 1.0f) * 255.0f);
    float4 estimate = level * (1.0f / 255.0f);
    float4 quotient = fma(fma(estimate, -255.0f, level), 1.0f / 255.0f, estimate);
    return all(as_int4(quotient) == as_int4(c));
}

int plane_item(void) { return get_local_id(0) + TILE_SIDE * get_local_id(1); }

// Returns the pixel at a place in the work-group's tile, whose margin starts at (0, 0).
INLINE float4 read_in_tile(read_only image2d_t src, int2 at, int radius, bool premultiply) {
    int2 corner = (int2)(get_group_id(0), get_group_id(1)) * TILE_SIDE - radius;
    return read_weighted(src, corner + (int2)(min(at.x, TILE_SIDE - 1 + 2 * radius), at.y), premultiply);
}

// Finds which keys the tile needs, and which of their bits.
INLINE void survey_tile(local BitPlanes *tile, read_only image2d_t src, int radius, bool premultiply) {
    int item = plane_item();
    if (item < 4) tile->varying[item] = 0;
    if (item == 0) tile->has_fractions = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    uint4 first = keys_of(read_in_tile(src, (int2)(0), radius, premultiply));
    uint4 varying = 0;
    bool only_levels = true;
    #pragma unroll 4
    for (int y = item / 64; y < TILE_SIDE + 2 * radius; y += GROUP_ROWS / 2) {
        float4 c = read_in_tile(src, (int2)(item % 64, y), radius, premultiply);
        varying |= keys_of(c) ^ first;
        only_levels &= has_only_levels(c);
    }
    atomic_or(tile->varying, varying.x);
    atomic_or(tile->varying + 1, varying.y);
    atomic_or(tile->varying + 2, varying.z);
    atomic_or(tile->varying + 3, varying.w);
    if (!only_levels) atomic_or(&tile->has_fractions, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Transposes a matrix of 32x32 bits, by swapping ever smaller blocks.
INLINE void transpose_bits(uint *words) {
    #pragma unroll
    for (int level = 4; level >= 0; level--) {
        int apart = 1 << level;
        uint lower_blocks = UINT_MAX / ((1u << apart) + 1);
        #pragma unroll
        for (int k = 0; k < 32; k++) {
            if (k & apart) continue;
            uint first = words[k];
            uint second = words[k + apart];
            words[k] = bitselect(second << apart, first, lower_blocks);
            words[k + apart] = bitselect(second, first >> apart, lower_blocks);
        }
    }
}

// Fills the planes with one channel's keys. A work-item takes half a row at a time.
INLINE void fill_planes(local BitPlanes *tile, read_only image2d_t src, int channel, int radius, bool premultiply) {
    bool has_fractions = tile->has_fractions;
    for (int i = plane_item(); i < 2 * (TILE_SIDE - 1 + max(2 * radius + 3, 11)); i += TILE_SIDE * GROUP_ROWS) {
        uint words[32];
        #pragma unroll
        for (int k = 0; k < 32; k++) {
            float v = channel_of(read_in_tile(src, (int2)(i % 2 * 32 + k, i / 2), radius, premultiply), channel);
            words[k] = has_fractions ? keys_of((float4)(v)).x : as_uint(fma(v, 255.0f, 0x1p23f));
        }
        transpose_bits(words);
        #pragma unroll
        for (int bit = 0; bit < 32; bit++) ((local uint *)tile->planes[bit])[i] = words[bit];
    }
}

// Returns where the median lies within the window that starts at `corner`. `bits` are the planes to search, and `rows` is a
// constant that the side does not exceed. The widest window has one more column than a word has bits.
INLINE int2 search_planes(local const BitPlanes *tile, uint bits, int2 corner, int side, int rows) {
    uint candidates[WIDEST];
    uint words[WIDEST];
    ulong column_candidates = rows == WIDEST ? (1ul << WIDEST) - 1 : 0;
    #pragma unroll
    for (int y = 0; y < rows; y++) candidates[y] = rows == WIDEST ? UINT_MAX : y < side ? (1u << side) - 1 : 0;

    int count = side * side;
    int rank = count / 2;
    while (bits != 0 && count > 1) {
        int bit = 31 - clz(bits);
        bits ^= 1u << bit;
        int ones = 0;
        ulong column = 0;
        #pragma unroll
        for (int y = 0; y < rows; y++) {
            ulong row = as_ulong(tile->planes[bit][corner.y + y]) >> (corner.x & 31);
            words[y] = (uint)row;
            ones += popcount(candidates[y] & words[y]);
            column = upsample((uint)(row >> 32), (uint)column) >> (y < 32 ? 1 : 0);
        }
        ones += popcount(column_candidates & column);

        int zeros = count - ones;
        bool keeps_zeros = rank < zeros;
        int flip = keeps_zeros ? -1 : 0;
        count = keeps_zeros ? zeros : ones;
        rank -= keeps_zeros ? 0 : zeros;
        #pragma unroll
        for (int y = 0; y < rows; y++) candidates[y] &= words[y] ^ flip;
        column_candidates &= column ^ (long)flip;
    }

    // The candidates that are left are all equal, so any of them will do.
    int2 at = (int2)(32, 63 - clz(column_candidates));
    uint found = 0;
    #pragma unroll
    for (int y = 0; y < rows; y++) {
        at.y = candidates[y] ? y : at.y;
        found = candidates[y] ? candidates[y] : found;
    }
    if (found) at.x = 31 - clz(found);
    return at;
}

// Calls search_planes with the side rounded up to one of a few constants. If this loop tested for equality, NVIDIA's
// compiler would make it a single call without a constant, which takes over twice as long.
INLINE int2 find_median(local const BitPlanes *tile, uint bits, int2 corner, int side) {
    int2 at = 0;
    #pragma unroll
    for (int rows = 11; rows < WIDEST + 4; rows += 4) {
        bool fits_best = side <= rows && (rows == 11 || side > rows - 4);
        if (fits_best) at = search_planes(tile, bits, corner, side, rows < WIDEST ? rows : WIDEST);
    }
    return at;
}

// @shortcut median_1 radius 1 1 @shortcut median_2 radius 2 2 @shortcut median_3 radius 3 3
// @tile 1x8 @writes_all @fuses writes
__attribute__((reqd_work_group_size(TILE_SIDE, GROUP_ROWS, 1)))
kernel void median_bit_planes(read_only image2d_t src, write_only image2d_t dst, int2 dims, int radius, int weigh_alpha) {
    local BitPlanes tile;
    float medians[TILE_SIDE / GROUP_ROWS][4];
    radius = clamp(radius, 0, MAX_RADIUS);
    survey_tile(&tile, src, radius, weigh_alpha);

    for (int channel = 0; channel < 4; channel++) {
        uint bits = tile.varying[channel];
        if (bits != 0 && !tile.has_fractions) bits = 255;
        if (bits != 0) fill_planes(&tile, src, channel, radius, weigh_alpha);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < TILE_SIDE / GROUP_ROWS; i++) {
            int2 at = (int2)(get_local_id(0), get_local_id(1) + i * GROUP_ROWS);
            if (bits != 0) at += find_median(&tile, bits, at, 2 * radius + 1);
            medians[i][channel] = channel_of(read_in_tile(src, at, radius, weigh_alpha), channel);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }

    for (int i = 0; i < TILE_SIDE / GROUP_ROWS; i++) {
        int2 p = (int2)(get_global_id(0), get_group_id(1) * TILE_SIDE + get_local_id(1) + i * GROUP_ROWS);
        float4 c = vload4(0, medians[i]);
        if (!beyond(p, dims)) write_imagef(dst, p, weigh_alpha ? to_straight(c) : c);
    }
}
#endif
