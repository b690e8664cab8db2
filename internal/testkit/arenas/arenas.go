// Package arenas counts the arenas of glibc's malloc, for tests.
package arenas

/*
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void *allocate(void *unused) { return malloc(4096); }

// Allocates on a new thread, and then returns malloc's description of itself as XML. The caller frees the text.
static char *describe(void) {
    pthread_t thread;
    void *block = NULL;
    if (pthread_create(&thread, NULL, allocate, NULL) == 0) pthread_join(thread, &block);
    free(block);

    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (stream) {
        malloc_info(0, stream);
        fclose(stream);
    }
    return text;
}
*/
import "C"

import (
	"strings"
	"unsafe"
)

// Count returns how many arenas there are after a new thread has allocated memory.
func Count() int {
	text := C.describe()
	defer C.free(unsafe.Pointer(text))
	return strings.Count(C.GoString(text), "<heap nr=")
}
