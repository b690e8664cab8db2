// Package cl is a thin binding to the part of OpenCL that Kernelscope uses. It imports no other package of the project.
//
// [Platform], [Device], [Context], [Queue], [Program], [Kernel], [Mem], [Sampler] and [Event] each wrap an OpenCL
// handle. They are values, and the zero value means "none". Close frees the object and clears the handle, so closing
// twice is harmless. The calls that a steady frame makes allocate nothing on the Go heap.
package cl

// #cgo LDFLAGS: -ldl
// #include "loader.h"
import "C"

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"syscall"
	"unsafe"
)

// load opens the ICD loader, once.
var load = sync.OnceValue(func() error {
	C.ks_save_signals()
	if why := C.ks_cl_open(); why != nil {
		return fmt.Errorf("cannot load OpenCL: %s", C.GoString(why))
	}
	return nil
})

// TakenSignals lists the signals whose handlers a driver has replaced so far. Each handler has been put back.
func TakenSignals() (signals []syscall.Signal) {
	taken := C.ks_taken_signals()
	for s := syscall.Signal(0); taken>>s != 0; s++ {
		if taken>>s&1 != 0 {
			signals = append(signals, s)
		}
	}
	return signals
}

// Platform is one installed driver.
type Platform struct{ id C.cl_platform_id }

// Platforms lists the drivers, and opens the loader on first use. Finding no driver is not an error.
func Platforms() ([]Platform, error) {
	if err := load(); err != nil {
		return nil, err
	}
	defer C.ks_restore_signals()
	var n C.cl_uint
	code := C.ks_clGetPlatformIDs(0, nil, &n)
	if code == C.CL_PLATFORM_NOT_FOUND_KHR {
		return nil, nil
	}
	if code != C.CL_SUCCESS || n == 0 {
		return nil, check("clGetPlatformIDs", code)
	}
	platforms := make([]Platform, n)
	return platforms, check("clGetPlatformIDs", C.ks_clGetPlatformIDs(n, &platforms[0].id, nil))
}

// Name returns the platform's name.
func (p Platform) Name() string { return infoString(p.query(C.CL_PLATFORM_NAME)) }

func (p Platform) hasExtension(extension string) bool {
	return slices.Contains(strings.Fields(infoString(p.query(C.CL_PLATFORM_EXTENSIONS))), extension)
}

func (p Platform) query(key C.cl_uint) query {
	return func(size C.size_t, value unsafe.Pointer, got *C.size_t) C.cl_int {
		return C.ks_clGetPlatformInfo(p.id, key, size, value, got)
	}
}

// HasFunction reports whether the platform, or a layer above it, has an extension function.
func (p Platform) HasFunction(function string) bool { return p.find(function) != nil }

func (p Platform) find(function string) unsafe.Pointer {
	name := C.CString(function)
	defer C.free(unsafe.Pointer(name))
	return C.ks_cl_find(p.id, name)
}

// query is one clGet*Info call with its object and key filled in.
type query func(size C.size_t, value unsafe.Pointer, got *C.size_t) C.cl_int

// infoString runs a query whose answer is text. It returns "" if the query fails.
func infoString(q query) string {
	var size C.size_t
	if q(0, nil, &size) != C.CL_SUCCESS || size == 0 {
		return ""
	}
	text := make([]byte, size)
	q(size, unsafe.Pointer(&text[0]), nil)
	return strings.TrimRight(string(text), "\x00 ")
}

// info runs a query whose answer has a fixed size. It returns zero if the query fails.
func info[T any](q query) (value T) {
	q(C.size_t(unsafe.Sizeof(value)), unsafe.Pointer(&value), nil)
	return value
}
