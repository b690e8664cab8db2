// The mean, minimum or maximum over a sliding window, at a cost that hardly depends on the radius. This is the method
// of van Herk, Gil and Werman, for a GPU. A line of pixels is cut into chunks, one for each work-item, and a window is
//
//   a suffix of one chunk + the totals of some whole chunks + a prefix of another chunk
//
// Nothing is ever subtracted, so a very bright or NaN pixel affects only the windows that contain it.
//
// A work-group makes SEGMENT pixels of each of SLIDING_LINES lines. So a kernel's @group_tile is 384x4 for ACROSS, and
// 4x384 for DOWN.
#ifndef KERNELSCOPE_SLIDING_H
#define KERNELSCOPE_SLIDING_H

#include <window.h>

#define SLIDING_LINES 4
#define CHUNK 8   // pixels
#define CHUNKS 64 // the chunks of one line that local memory holds
#define SEGMENT 384
#define SLIDING_ITEMS (SLIDING_LINES * CHUNKS)
#define WINDOWS_PER_ITEM (SEGMENT / CHUNKS)

// The float4s of local memory that a kernel declares. Pixel i of a work-item's chunk is at i * SLIDING_ITEMS + its ID.
#define SLIDING_MEMORY (CHUNK * SLIDING_ITEMS)

#define SLIDING_KERNEL __attribute__((reqd_work_group_size(SLIDING_ITEMS, 1, 1))) kernel

typedef struct {
    enum Fold how;
    int2 along;
    int radius;
    bool premultiply;
} SlidingWindow;

int own_line(void) { return get_local_id(0) % SLIDING_LINES; }

int own_chunk(void) { return get_local_id(0) / SLIDING_LINES; }

// Returns the position of a pixel of this work-item's line. The offset counts from the start of the work-group's segment.
// A pass down starts with the bottom row of work-groups, because the pass before it has left those rows in the cache.
int2 in_segment(int2 along, int offset) {
    int2 group = (int2)(get_group_id(0), along.y ? get_num_groups(1) - 1 - get_group_id(1) : get_group_id(1));
    return along * (group * SEGMENT + offset) + along.yx * (group * SLIDING_LINES + own_line());
}

// Returns the position of the work-item's ith window. Neighbouring work-items get neighbouring pixels in both
// directions, which a GPU writes fastest.
int2 window_position(int2 along, int i) { return in_segment(along, i * CHUNKS + own_chunk()); }

// Returns the fold of no pixels.
float4 empty_fold(enum Fold how) { return how == LEAST ? INFINITY : how == GREATEST ? -INFINITY : 0.0f; }

// Returns what a pixel contributes to a window. The offset counts from the first pixel of the segment's first window.
static __attribute__((always_inline)) float4 sliding_term(SlidingWindow w, read_only image2d_t src, int offset) {
    float4 c = read_imagef(src, nearest, in_segment(w.along, offset - w.radius));
    float4 weighted = (float4)(c.xyz * (w.premultiply ? c.w : 1.0f), c.w);
    return w.how == MEAN_SQUARE ? c * weighted : weighted;
}

// Returns the fold of the totals of this line's chunks from `first` up to, but not including, `end`.
static __attribute__((always_inline)) float4 fold_totals(enum Fold how, local const float4 *totals, int first, int end) {
    float4 folded = empty_fold(how);
    for (int j = first; j < end; j++) folded = fold(how, folded, totals[j * SLIDING_LINES + own_line()]);
    return folded;
}

// The next three functions compute the windows that start in the work-item's chunk. Each replaces that chunk's pixels,
// or their suffixes, with the windows.

// This one is for windows that are shorter than a chunk. It folds their pixels one by one.
static __attribute__((always_inline)) void fold_short_windows(SlidingWindow w, local const float4 *pixels, float4 *chunk) {
    if (w.radius == 0) return;
    #pragma unroll
    for (int i = 0; i < CHUNK; i++) chunk[i] = fold(w.how, empty_fold(w.how), chunk[i]);
    #pragma unroll 1
    for (int k = 1; k <= 2 * w.radius; k++) {
        #pragma unroll
        for (int i = 0; i < CHUNK; i++) {
            uint at = i + k;
            chunk[i] = fold(w.how, chunk[i], pixels[at % CHUNK * SLIDING_ITEMS + at / CHUNK * SLIDING_LINES + get_local_id(0)]);
        }
    }
}

// This one is for windows that end within local memory.
static __attribute__((always_inline)) void fold_medium_windows(SlidingWindow w, local const float4 *prefixes, float4 *suffixes) {
    local const float4 *totals = prefixes + (CHUNK - 1) * SLIDING_ITEMS;
    int last = own_chunk() + 2 * w.radius / CHUNK;
    float4 whole = fold_totals(w.how, totals, own_chunk() + 1, last);
    uint end = 2 * w.radius % CHUNK;
    int ends_in = last * SLIDING_LINES + own_line();
    #pragma unroll
    for (int i = 0; i < CHUNK; i++, end++) {
        if (i % 2 == 0 && end == CHUNK) {
            whole = fold(w.how, whole, totals[ends_in]);
            ends_in += SLIDING_LINES;
            end = 0;
        }
        suffixes[i] = fold(w.how, fold(w.how, suffixes[i], whole), prefixes[end * SLIDING_ITEMS + ends_in]);
    }
}

// This one is for longer windows. The totals of the further chunks pass through local memory in batches, and each
// work-item reads the ends of its windows from the image. Every work-item must call it.
static __attribute__((always_inline))
void fold_long_windows(SlidingWindow w, read_only image2d_t src, local float4 *totals, float4 *suffixes) {
    int last = own_chunk() + 2 * w.radius / CHUNK;
    float4 whole = fold_totals(w.how, totals, own_chunk() + 1, min(last, CHUNKS));
    for (int first = CHUNKS; first * CHUNK < SEGMENT + 2 * w.radius; first += CHUNKS) {
        float4 total = empty_fold(w.how);
        #pragma unroll 4
        for (int i = 0; i < CHUNK; i++) total = fold(w.how, total, sliding_term(w, src, (first + own_chunk()) * CHUNK + i));
        barrier(CLK_LOCAL_MEM_FENCE);
        totals[get_local_id(0)] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
        whole = fold(w.how, whole, fold_totals(w.how, totals, 0, min(last - first, CHUNKS)));
    }

    int end = own_chunk() * CHUNK + 2 * w.radius;
    #pragma unroll 1
    for (int offset = last * CHUNK; offset < end; offset++) whole = fold(w.how, whole, sliding_term(w, src, offset));
    #pragma unroll
    for (int i = 0; i < CHUNK; i++) {
        whole = fold(w.how, whole, sliding_term(w, src, end + i));
        suffixes[i] = fold(w.how, suffixes[i], whole);
    }
}

// Returns where a window of the segment waits in local memory for the work-item that writes it. The gap after each
// chunk keeps the chunks in different memory banks.
int window_slot(uint offset) { return (offset + offset / CHUNK) * SLIDING_LINES + own_line(); }

// Computes the work-item's WINDOWS_PER_ITEM windows. Every work-item must call it. A kernel that calls it twice needs a
// barrier between the calls.
static __attribute__((always_inline))
void slide_window(SlidingWindow w, read_only image2d_t src, local float4 *memory, float4 *windows) {
    w.radius = clamp(w.radius, 0, MAX_WINDOW_RADIUS);
    bool is_short = 2 * w.radius < CHUNK;
    int start = own_chunk() * CHUNK;

    // Store the chunk's prefixes in local memory, and keep its suffixes. Short windows need only its pixels.
    float4 chunk[CHUNK] = {0};
    if (start < SEGMENT + 2 * w.radius) {
        float4 prefix = empty_fold(w.how);
        #pragma unroll
        for (int i = 0; i < CHUNK; i++) chunk[i] = sliding_term(w, src, start + i);
        if (is_short) {
            #pragma unroll
            for (int i = 0; i < CHUNK; i++) memory[i * SLIDING_ITEMS + get_local_id(0)] = chunk[i];
        } else {
            #pragma unroll
            for (int i = 0; i < CHUNK; i++) {
                prefix = fold(w.how, prefix, chunk[i]);
                memory[i * SLIDING_ITEMS + get_local_id(0)] = prefix;
            }
            #pragma unroll
            for (int i = CHUNK - 2; i >= 0; i--) chunk[i] = fold(w.how, chunk[i], chunk[i + 1]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    if (SEGMENT + 2 * w.radius > CHUNKS * CHUNK) fold_long_windows(w, src, memory + (CHUNK - 1) * SLIDING_ITEMS, chunk);
    else if (start < SEGMENT && is_short) fold_short_windows(w, memory, chunk);
    else if (start < SEGMENT) fold_medium_windows(w, memory, chunk);
    barrier(CLK_LOCAL_MEM_FENCE);

    // Hand each window to the work-item that writes it.
    if (start < SEGMENT) {
        #pragma unroll
        for (int i = 0; i < CHUNK; i++) memory[window_slot(start) + i * SLIDING_LINES] = chunk[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float scale = w.how == LEAST || w.how == GREATEST ? 1.0f : 1.0f / (2 * w.radius + 1);
    #pragma unroll
    for (int i = 0; i < WINDOWS_PER_ITEM; i++) windows[i] = scale * memory[window_slot(i * CHUNKS + own_chunk())];
}

// Runs one direction of a filter over a square. With unpremultiply, it converts the results back to straight alpha.
static __attribute__((always_inline))
void write_sliding_windows(SlidingWindow w, read_only image2d_t src, write_only image2d_t dst, int2 size,
                           bool unpremultiply, local float4 *memory) {
    float4 windows[WINDOWS_PER_ITEM];
    slide_window(w, src, memory, windows);
    #pragma unroll
    for (int i = 0; i < WINDOWS_PER_ITEM; i++) {
        int2 p = window_position(w.along, i);
        if (!beyond(p, size)) write_imagef(dst, p, unpremultiply ? to_straight(windows[i]) : windows[i]);
    }
}

#endif
