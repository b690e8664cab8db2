// Package nativeheap measures and tends the C heap, where drivers allocate.
package nativeheap

// #include <malloc.h>
import "C"

// Trim gives free pages back to the system, also those that lie between blocks in use.
func Trim() { C.malloc_trim(0) }

// InUse is the bytes that malloc has given out and not got back.
func InUse() int {
	info := C.mallinfo2()
	return int(info.uordblks + info.hblkhd)
}
