package render

/*
#cgo pkg-config: gl
#include <GL/glx.h>
#include <stdlib.h>

static uintptr_t current_context(void) { return (uintptr_t)glXGetCurrentContext(); }
static uintptr_t current_display(void) { return (uintptr_t)glXGetCurrentDisplay(); }
static void *find(const char *name) { return (void *)glXGetProcAddress((const GLubyte *)name); }
*/
import "C"

import (
	"errors"
	"unsafe"
)

// CurrentGLX describes the GLX context that a window has made current. Close calls destroy.
func CurrentGLX(destroy func()) (*Context, error) {
	c := &Context{Binding: GLX, destroy: destroy}
	c.Handle, c.Display = currentInGLX()
	if c.Handle == 0 {
		return nil, errors.New("no GLX context is current")
	}
	return c, c.load(findInGLX)
}

func findInGLX(name string) unsafe.Pointer {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return C.find(text)
}

func currentInGLX() (context, display uintptr) {
	return uintptr(C.current_context()), uintptr(C.current_display())
}
