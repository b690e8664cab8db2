// The kernels that CopyTimer times. Each takes the number of 16-byte words to copy. WORDS_PER_ITEM is defined before this text.

// Fills a buffer with words that neither a memory system nor an operating system can compress or share.
kernel void fill(global uint4 *from, global uint4 *to, ulong words) {
    size_t i = get_global_id(0);
    if (i >= words) return;
    uint4 v = ((uint)i * 4 + (uint4)(0, 1, 2, 3)) * 2654435761u;
    from[i] = v ^ v >> 15;
    to[i] = v;
}

kernel void copy_one(global const uint4 *restrict from, global uint4 *restrict to, ulong words) {
    size_t i = get_global_id(0);
    if (i < words) to[i] = from[i];
}

#ifdef KERNELSCOPE_CPU
// A work-item copies a run of words with streaming stores, which spare the CPU from reading the destination first.
kernel void copy_many(global const uint4 *restrict from, global uint4 *restrict to, ulong words) {
    size_t first = get_global_id(0) * WORDS_PER_ITEM;
    size_t end = min((ulong)(first + WORDS_PER_ITEM), words);
    for (size_t i = first; i < end; i++) {
#ifdef __clang__
        __builtin_nontemporal_store(from[i], to + i);
#else
        to[i] = from[i];
#endif
    }
}
#else
// A work-item has several loads under way at once, and neighbouring work-items copy neighbouring words.
kernel void copy_many(global const uint4 *restrict from, global uint4 *restrict to, ulong words) {
    size_t stride = get_local_size(0);
    size_t first = get_group_id(0) * stride * WORDS_PER_ITEM + get_local_id(0);
    uint4 held[WORDS_PER_ITEM];
    for (int n = 0; n < WORDS_PER_ITEM; n++) held[n] = from[min((ulong)(first + n * stride), words - 1)];
    for (int n = 0; n < WORDS_PER_ITEM; n++) {
        if (first + n * stride < words) to[first + n * stride] = held[n];
    }
}
#endif
