// Package nativeheap measures the C heap, where drivers allocate.
package nativeheap

// #include <malloc.h>
import "C"

// InUse is the bytes that malloc has given out and not got back.
func InUse() int {
	info := C.mallinfo2()
	return int(info.uordblks + info.hblkhd)
}
