// Package nativeheap measures and trims the C heap, which is where drivers allocate.
package nativeheap

// #include <malloc.h>
import "C"

// Trim gives free pages back to the system, including the pages that lie between blocks in use.
func Trim() { C.malloc_trim(0) }

// InUse returns the number of bytes that malloc has allocated and that have not been freed.
func InUse() int {
	info := C.mallinfo2()
	return int(info.uordblks + info.hblkhd)
}
