#include <alpha.h>

#define MAX_RADIUS 16

// Each work-item computes a row of RUN pixels, which must match the kernel's tile.
#define RUN 4

// Once these functions are inlined and their loops unrolled, every index is a constant. The arrays then become
// registers, and the compiler drops the comparisons that cannot affect a median.
#define INLINE __attribute__((always_inline))

// Merges the sorted runs v[-before..-1] and v[0..after-1], of up to 10 values each, by Batcher's odd-even merge.
INLINE void merge(float4 *v, int before, int after) {
    #pragma unroll
    for (int level = 4; level >= 0; level--) {
        #pragma unroll
        for (int i = -10; i < 10; i++) {
            int j = i + (1 << level);
            if (i < -before || j >= after || !(i & 1 << level)) continue;
            float4 low = fmin(v[i], v[j]);
            v[j] = fmax(v[i], v[j]);
            v[i] = low;
        }
    }
}

// Copies up to 10 values.
INLINE void copy_values(float4 *to, const float4 *from, int count) {
    #pragma unroll
    for (int i = 0; i < 10; i++)
        if (i < count) to[i] = from[i];
}

// Merges the sorted runs a and b into `to`.
INLINE void merge_into(float4 *to, const float4 *a, int count_a, const float4 *b, int count_b) {
    copy_values(to, a, count_a);
    copy_values(to + count_a, b, count_b);
    merge(to + count_a, count_a, count_b);
}

// Reads the column of 3 or 5 pixels that is centred on p, and sorts each channel.
INLINE void read_sorted_column(float4 *v, read_only image2d_t src, int2 p, int side, bool premultiply) {
    #pragma unroll
    for (int i = 0; i < 5; i++)
        if (i < side) v[i] = read_weighted(src, p + (i - side / 2) * DOWN, premultiply);
    merge(v + 1, 1, 1);
    merge(v + 2, 2, 1);
    if (side == 3) return;
    merge(v + 4, 1, 1);
    merge(v + 3, 3, 2);
}

// Filters RUN pixels with a window of side 3 or 5, using a sorting network. Each column is sorted once. The windows
// of two adjacent pixels share all their columns but one, and only the middle side + 1 of the shared values can be a
// median. Each pixel merges these values with the one column that it does not share.
// The function reports whether all the pixels that it read were opaque.
INLINE bool median_by_network(read_only image2d_t src, write_only image2d_t dst, int2 p, int width, int side,
                              bool premultiply) {
    float4 columns[RUN + 4][5];    // sorted columns
    float4 pairs[RUN / 2 + 1][10]; // pairs of adjacent columns, merged
    float4 common[20];             // the columns that two adjacent windows share, merged
    float4 candidates[11];         // the values that can be the median of one window
    int radius = side / 2;
    #pragma unroll
    for (int i = 0; i < 4; i++)
        if (i < side - 1) read_sorted_column(columns[i], src, p + (i - radius) * ACROSS, side, premultiply);
    if (side == 5) merge_into(pairs[0], columns[1], 5, columns[2], 5);

    #pragma unroll
    for (int x = 0; x < RUN; x += 2) {
        int next = x + side - 1;
        read_sorted_column(columns[next], src, p + (x + radius) * ACROSS, side, premultiply);
        read_sorted_column(columns[next + 1], src, p + (x + radius + 1) * ACROSS, side, premultiply);
        merge_into(pairs[x / 2 + 1], columns[next - 1], side, columns[next], side);
        if (side == 5) merge_into(common, pairs[x / 2], 10, pairs[x / 2 + 1], 10);
        else copy_values(common, pairs[x / 2 + 1], 6);
        #pragma unroll
        for (int i = 0; i < 2; i++) {
            merge_into(candidates, common + side * side / 2 - side, side + 1, columns[x + i * side], side);
            if (p.x + x + i < width)
                write_imagef(dst, p + (x + i) * ACROSS, premultiply ? to_straight(candidates[side]) : candidates[side]);
        }
    }

    // The first value of a sorted column has the lowest alpha, so the sum of those values shows whether all are opaque.
    float4 sum_of_minima = 0.0f;
    #pragma unroll
    for (int i = 0; i < RUN + 4; i++)
        if (i < RUN + side - 1) sum_of_minima += columns[i][0];
    return sum_of_minima.w == RUN + side - 1;
}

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
// @prefer median_tiled
// @tile 4x1 @writes_all
kernel void median(read_only image2d_t src, write_only image2d_t dst,
                   int2 size,       // @bind size
                   int radius,      // In pixels. 1 and 2 are by far the fastest. @default 1 @range 0 8 @limit 0 16
                   int weigh_alpha) // Off treats alpha as data, like any other channel. @menu Off, On @default 1 @limit 0 1
{
    int2 p = here() * (int2)(RUN, 1);
    if (beyond(p, size)) return;

    radius = clamp(radius, 0, MAX_RADIUS);
    int end = min(p.x + RUN, size.x);

    // Pixels are filtered a second time, with weighting by alpha, only if they turn out not to be opaque.
    if (radius == 1) {
        bool opaque = median_by_network(src, dst, p, size.x, 3, false);
        if (weigh_alpha && !opaque) median_by_network(src, dst, p, size.x, 3, true);
    } else if (radius == 2) {
        bool opaque = median_by_network(src, dst, p, size.x, 5, false);
        if (weigh_alpha && !opaque) median_by_network(src, dst, p, size.x, 5, true);
    } else if (weigh_alpha && !all_opaque(src, p - radius, (int2)(end - 1, p.y) + radius)) {
        for (; p.x < end; p.x++) write_imagef(dst, p, to_straight(median_by_bisection(src, p, radius, true)));
    } else {
        for (; p.x < end; p.x++) write_imagef(dst, p, median_by_bisection(src, p, radius, false));
    }
}

#ifdef KERNELSCOPE_CPU
#include <rows.h>

// On a CPU, one work-item filters a tile. Radii 1 and 2 take sorting networks, and the other radii take histograms of
// ranks. Both work on rows of keys, which are either BYTES or FLOATS whose bits sort as signed integers.
#define TILE_WIDTH 1920
#define TILE_HEIGHT 120

// Converts pixels to keys, or keys to pixels. A NaN sorts beyond the infinity of its sign.
ROWS_INLINE uint8 flip_keys(Packing packing, uint8 block) {
    return packing == BYTES ? block : block ^ as_uint8(as_int8(block) >> 31) >> 1;
}

// Puts the lesser of each pair of keys into v[i], and the greater into v[j].
ROWS_INLINE void order_keys(Packing packing, uint8 *v, int i, int j) {
    int8 a = as_int8(v[i]);
    int8 b = as_int8(v[j]);
    v[i] = packing == BYTES ? min_bytes(as_uint8(a), as_uint8(b)) : as_uint8(a < b ? a : b);
    v[j] = packing == BYTES ? max_bytes(as_uint8(a), as_uint8(b)) : as_uint8(a < b ? b : a);
}

// Sorts 3 or 5 blocks of keys that are `step` apart, by inserting the last among the others. The compiler drops the
// comparisons whose results are not used.
ROWS_INLINE void sort_keys(Packing packing, uint8 *v, int count, int step) {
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
ROWS_INLINE uint8 median_of_sorted_square(Packing packing, uint8 *square, int side) {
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
ROWS_INLINE uint8 read_sorted_columns(Packing packing, int side, read_only image2d_t src, int2 p, bool convert,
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
ROWS_INLINE uint8 median_of_columns(Packing packing, int side, uint8 (*rows)[4], int at) {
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
ROWS_INLINE bool filter_by_network(Packing packing, int side, read_only image2d_t src, write_only image2d_t dst,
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

// For the other radii, the tile is cut into patches of at most PATCH x PATCH keys, margins included. Each channel of a
// patch is sorted once, which gives every key a rank of its own. The ranks fall into 16 bins of 256. A sliding
// histogram finds the bin of a window's median, and a bit set of the window's ranks finds the median within that bin.
// Neither step costs more for a larger window. A place in a patch is y * PATCH + x.
#define PATCH 64
#define PLACES (PATCH * PATCH)
#define RANK_WORDS (PLACES / 64) // the ulongs in a set of ranks

// Sorts places by the bits of their keys that `mask` selects, with a radix sort. Both halves of `order` are used, and
// the function returns the index of the half that holds the result. keys[place * packing] is the key of a place.
int sort_places(ushort *order, Packing packing, const uint *keys, uint mask, int2 size) {
    int count = 0;
    uint differing = 0;
    for (int y = 0; y < size.y; y++) {
        for (int place = y * PATCH; place < y * PATCH + size.x; place++) {
            order[count] = place;
            count++;
            differing |= keys[place * packing] ^ keys[0];
        }
    }

    int from = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        if (((differing & mask) >> shift & 0xff) == 0) continue;
        uint sign = packing == FLOATS ? 0x80000000 : 0;
        uchar digits[PLACES];
        int starts[256] = {0};
        for (int i = 0; i < count; i++) {
            digits[i] = (keys[order[from + i] * packing] ^ sign) >> shift;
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
ROWS_INLINE int nth_set_bit(ulong bits, int n) {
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

    // The histograms are cumulative: lane b counts the keys in the bins before b.
    const short16 lanes = (short16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    short16 one_key[16];
    for (short bin = 0; bin < 16; bin++) one_key[bin] = clamp(lanes - bin, (short16)(0), (short16)(1));
    short16 columns[PATCH];
    short16 windows[PATCH];
    for (int x = 0; x < size.x; x++) columns[x] = 0;
    int middle = side * side / 2;

    for (int bottom = 0; bottom < size.y; bottom++) {
        int top = bottom - side + 1;
        for (int x = 0; x < size.x; x++) columns[x] += one_key[bins[bottom * PATCH + x]];
        if (top < 0) continue;

        short16 window = 0;
        for (int x = 0; x < side - 1; x++) window += columns[x];
        for (int x = 0; x + side <= size.x; x++) {
            window += columns[x + side - 1];
            windows[x] = window;
            window -= columns[x];
        }
        for (int x = 0; x < size.x; x++) columns[x] -= one_key[bins[top * PATCH + x]];

        // The search is in three short loops, so that the processor can overlap the work of several windows.
        int found[PATCH];   // the first word of the median's bin, and then the median's word
        int skipped[PATCH]; // the keys to skip from there
        ulong ranks[PATCH]; // the window's ranks in the median's word
        for (int x = 0; x + side <= size.x; x++) {
            const short *before = (const short *)(windows + x);
            int bin = 0;
            #pragma unroll
            for (int step = 8; step > 0; step /= 2) bin += before[bin + step] <= middle ? step : 0;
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

// Filters the patch from first up to end. It reports false if BYTES turn out to need weighting by alpha.
ROWS_INLINE
bool filter_by_ranks(Packing packing, read_only image2d_t src, write_only image2d_t dst, int2 first, int2 end,
                     int radius, bool weigh_alpha, uint *keys, uint *results) {
    int2 windows = end - first;
    int2 size = windows + 2 * radius;
    int pitch = PATCH * packing;
    bool premultiplied = false;
    for (int y = 0; y < size.y; y++) {
        int2 p = first - radius + y * DOWN;
        premultiplied |= read_weighted_row(packing, src, p, PATCH, keys + y * pitch, weigh_alpha);
        if (premultiplied && packing == BYTES) return false;
        for (int i = y * pitch; i < (y + 1) * pitch; i += 8) {
            BLOCK(keys + i) = flip_keys(packing, BLOCK(keys + i));
            BLOCK(results + i) = BLOCK(keys + i);
        }
    }

    for (int channel = 0; channel < 4; channel++) {
        int word = packing == FLOATS ? channel : 0;
        uint mask = packing == FLOATS ? UINT_MAX : 0xffu << 8 * channel;
        ushort order[2 * PLACES];
        ushort medians[PLACES];
        int sorted = sort_places(order, packing, keys + word, mask, size);
        uint least = keys[order[sorted] * packing + word];
        uint greatest = keys[order[sorted + size.x * size.y - 1] * packing + word];
        if (((least ^ greatest) & mask) == 0) continue; // The results hold the channel's only key already.

        find_medians(medians, order + sorted, size, 2 * radius + 1);
        for (int y = 0; y < windows.y; y++) {
            for (int place = y * PATCH; place < y * PATCH + windows.x; place++) {
                int i = place * packing + word;
                results[i] = (results[i] & ~mask) | (keys[medians[place] * packing + word] & mask);
            }
        }
    }

    for (int y = 0; y < windows.y; y++) {
        uint *row = results + y * pitch;
        for (int i = 0; i < pitch; i += 8) BLOCK(row + i) = flip_keys(packing, BLOCK(row + i));
        write_weighted_row(packing, dst, first + y * DOWN, windows.x, row, premultiplied);
    }
    return true;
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
        bool done = as_bytes && filter_by_network(BYTES, 3, src, dst, first, end, weigh_alpha);
        if (!done) filter_by_network(FLOATS, 3, src, dst, first, end, weigh_alpha);
        return;
    }
    if (radius == 2) {
        bool done = as_bytes && filter_by_network(BYTES, 5, src, dst, first, end, weigh_alpha);
        if (!done) filter_by_network(FLOATS, 5, src, dst, first, end, weigh_alpha);
        return;
    }

    uint keys[FLOATS * PLACES] __attribute__((aligned(64)));
    uint results[FLOATS * PLACES] __attribute__((aligned(64)));
    int step = PATCH - 2 * radius;
    for (int2 p = first; p.y < end.y; p.y += step) {
        for (p.x = first.x; p.x < end.x; p.x += step) {
            int2 patch_end = min(p + step, end);
            bool done = as_bytes && filter_by_ranks(BYTES, src, dst, p, patch_end, radius, weigh_alpha, keys, results);
            if (!done) filter_by_ranks(FLOATS, src, dst, p, patch_end, radius, weigh_alpha, keys, results);
        }
    }
}
#endif
