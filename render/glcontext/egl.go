package glcontext

// #cgo LDFLAGS: -ldl
// #include "egl.h"
import "C"

import (
	"fmt"
	"unsafe"
)

// NewEGL makes a context that needs no display, and makes it current on this thread.
func NewEGL() (Context, error) {
	egl := C.ks_egl_open()
	if egl.error != nil {
		return Context{}, fmt.Errorf("cannot start GL without a display: %s; install your GPU's driver, or for the CPU: sudo apt install libegl1 libegl-mesa0 libgl1-mesa-dri",
			C.GoString(egl.error))
	}
	return Context{
		Binding: EGL,
		Handle:  uintptr(egl.context),
		Display: uintptr(egl.display),
		destroy: func() { C.ks_egl_close(egl) },
	}, nil
}

func findInEGL(name string) unsafe.Pointer {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return C.ks_egl_find(text)
}

func currentInEGL() Context {
	egl := C.ks_egl_current()
	return Context{Binding: EGL, Handle: uintptr(egl.context), Display: uintptr(egl.display)}
}
