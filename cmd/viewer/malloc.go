package main

/*
#include <malloc.h>
#include <stdlib.h>

// Limits glibc's malloc to one arena. Goroutines move from thread to thread, and each further arena keeps a driver's
// freed scratch memory at its top, where malloc_trim does not reach: 20 MiB on NVIDIA. This is a constructor because
// main would be too late: glibc fixes its limit when Go starts its first threads.
__attribute__((constructor)) static void share_one_arena(void) {
    if (!getenv("MALLOC_ARENA_MAX")) mallopt(M_ARENA_MAX, 1);
}
*/
import "C"
