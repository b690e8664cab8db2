// Package memcopy copies large blocks on several cores, since one core is slower than the bus to a GPU.
package memcopy

/*
#cgo LDFLAGS: -lpthread
#include <pthread.h>
#include <string.h>

enum { max_parts = 8 };
typedef struct {
    unsigned char *to, *from;
    size_t bytes;
} part;

static void *copy_part(void *data) {
    part *p = data;
    return memcpy(p->to, p->from, p->bytes);
}

// Copies in n parts. The calling thread copies part 0, and any part for which no thread can be started.
static void copy_parts(unsigned char *to, unsigned char *from, size_t bytes, int n) {
    part parts[max_parts];
    pthread_t threads[max_parts];
    _Bool started[max_parts];
    for (int i = n - 1; i >= 0; i--) {
        size_t begin = bytes * i / n;
        size_t end = bytes * (i + 1) / n;
        parts[i] = (part){to + begin, from + begin, end - begin};
        started[i] = i > 0 && pthread_create(&threads[i], NULL, copy_part, &parts[i]) == 0;
        if (!started[i]) copy_part(&parts[i]);
    }
    for (int i = 0; i < n; i++)
        if (started[i]) pthread_join(threads[i], NULL);
}
*/
import "C"

import (
	"runtime"
	"unsafe"
)

const bytesPerThread = 2 << 20

// Copy is like the built-in copy, for blocks that do not overlap. It uses C threads, because goroutines would allocate.
func Copy(to, from []byte) {
	bytes := min(len(to), len(from))
	parts := min(bytes/bytesPerThread, runtime.NumCPU(), C.max_parts)
	if parts < 2 {
		copy(to, from)
		return
	}
	C.copy_parts((*C.uchar)(unsafe.SliceData(to)), (*C.uchar)(unsafe.SliceData(from)), C.size_t(bytes), C.int(parts))
}
