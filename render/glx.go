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
	c := &Context{Binding: GLX, Handle: uintptr(C.current_context()), Display: uintptr(C.current_display()), destroy: destroy}
	if c.Handle == 0 {
		return nil, errors.New("no GLX context is current")
	}
	return c, c.load(func(name string) unsafe.Pointer {
		text := C.CString(name)
		defer C.free(unsafe.Pointer(text))
		return C.find(text)
	})
}
