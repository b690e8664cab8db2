package rawgl

/*
#cgo pkg-config: gl
#cgo LDFLAGS: -ldl
#define _GNU_SOURCE
#include <GL/glx.h>
#include <dlfcn.h>

static int make_current(_Bool egl, uintptr_t display, uintptr_t drawable, uintptr_t context) {
    if (!egl) return glXMakeCurrent((Display *)display, drawable, (GLXContext)context);
    unsigned (*call)(uintptr_t, uintptr_t, uintptr_t, uintptr_t) = dlsym(RTLD_DEFAULT, "eglMakeCurrent");
    return call && call(display, 0, 0, context);
}

static const char *x_vendor(void) { return ServerVendor(glXGetCurrentDisplay()); }
static const char *server_vendor(void) {
    Display *display = glXGetCurrentDisplay();
    return glXQueryServerString(display, DefaultScreen(display), GLX_VENDOR);
}
static const char *client_vendor(void) { return glXGetClientString(glXGetCurrentDisplay(), GLX_VENDOR); }
*/
import "C"

import (
	"errors"

	"example.com/kernelscope/render"
)

// WithoutContext runs work while the GL context is not current on any thread, and then makes it current again.
func WithoutContext(c *render.Context, work func() error) error {
	var drawable C.uintptr_t
	if c.Binding == render.GLX {
		drawable = C.glXGetCurrentDrawable()
	}
	if C.make_current(c.Binding == render.EGL, C.uintptr_t(c.Display), 0, 0) == 0 {
		return errors.New("GL does not let go of its context")
	}
	err := work()
	if C.make_current(c.Binding == render.EGL, C.uintptr_t(c.Display), drawable, C.uintptr_t(c.Handle)) == 0 {
		return errors.Join(err, errors.New("GL does not take its context back"))
	}
	return err
}

// GLXVendors returns the vendors of the X server, of the server's GLX and of this process's GLX. A GLX context must be
// current.
func GLXVendors() (x, server, client string) {
	return C.GoString(C.x_vendor()), C.GoString(C.server_vendor()), C.GoString(C.client_vendor())
}
