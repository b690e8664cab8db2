// The hash map in which a layer keeps what it knows about handles.
#include "common.h"

typedef struct entry {
    struct entry *next_in_bucket;
    const void *handle;
    max_align_t block[];
} entry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// Returns the link that points to the handle's entry, or the null link at the end of its chain.
static entry **find_link(map *m, const void *handle) {
    uint64_t hash = (uint64_t)(uintptr_t)handle * 0x9E3779B97F4A7C15u >> 32;
    entry **at = &m->buckets[hash % COUNT(m->buckets)];
    while (*at && (*at)->handle != handle) at = &(*at)->next_in_bucket;
    return at;
}

void map_drop(map *m, const void *handle) {
    pthread_mutex_lock(&lock);
    entry **at = find_link(m, handle);
    entry *e = *at;
    if (e) *at = e->next_in_bucket;
    pthread_mutex_unlock(&lock);
    free(e);
}

void *map_add(map *m, const void *handle, size_t bytes) {
    map_drop(m, handle);
    entry *e = calloc(1, sizeof *e + bytes);
    if (!e) return NULL;
    e->handle = handle;
    pthread_mutex_lock(&lock);
    *find_link(m, handle) = e;
    pthread_mutex_unlock(&lock);
    return e->block;
}

void *map_find(map *m, const void *handle) {
    pthread_mutex_lock(&lock);
    entry *e = *find_link(m, handle);
    pthread_mutex_unlock(&lock);
    return e ? e->block : NULL;
}
