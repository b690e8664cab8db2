package glcontext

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

// AdoptGLX returns the GLX context that a window has made current. Close calls destroy.
func AdoptGLX(destroy func()) (Context, error) {
	c := currentInGLX()
	if c.Handle == 0 {
		return Context{}, errors.New("no GLX context is current")
	}
	c.destroy = destroy
	return c, nil
}

func findInGLX(name string) unsafe.Pointer {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return C.find(text)
}

func currentInGLX() Context {
	return Context{Binding: GLX, Handle: uintptr(C.current_context()), Display: uintptr(C.current_display())}
}
