// Package nativeheap measures and tends the C heap, where drivers allocate.
package nativeheap

// #include <malloc.h>
import "C"

// Gather keeps threads to a few arenas, and must come before most of them start. A goroutine moves from thread to thread,
// and each arena that a compiler has run in keeps tens of megabytes.
func Gather() { C.mallopt(C.M_ARENA_MAX, 2) }

// Trim gives free pages back to the system, also those that lie between blocks in use.
func Trim() { C.malloc_trim(0) }

// InUse is the bytes that malloc has given out and not got back.
func InUse() int {
	info := C.mallinfo2()
	return int(info.uordblks + info.hblkhd)
}
