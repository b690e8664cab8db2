package main

/*
#include <malloc.h>
#include <stdlib.h>

// Goroutines move from thread to thread, and each further arena keeps a driver's freed scratch memory at its top, where
// malloc_trim does not reach: 20 MiB on NVIDIA. main is too late to say so, since Go's first threads settle glibc's limit.
__attribute__((constructor)) static void share_one_arena(void) {
    if (!getenv("MALLOC_ARENA_MAX")) mallopt(M_ARENA_MAX, 1);
}
*/
import "C"
