// Package glcontext makes and finds native GL contexts, and looks up GL's functions. It calls no GL function itself.
//
// A [Context] comes from one [Binding], and each binding has a file of its own. A context is current on one thread,
// to which the caller must lock its goroutine.
package glcontext

import "unsafe"

// Binding is the window-system interface that made a context.
type Binding string

// The bindings.
const (
	EGL Binding = "egl"
	GLX Binding = "glx"
)

// ProcAddress returns the address of a GL function, such as "glFinish".
func (b Binding) ProcAddress(name string) unsafe.Pointer {
	if b == EGL {
		return findInEGL(name)
	}
	return findInGLX(name)
}

// current returns the binding's context on this thread. The handle is zero if there is none.
func (b Binding) current() Context {
	if b == EGL {
		return currentInEGL()
	}
	return currentInGLX()
}

// Context is a native GL context and the display that it belongs to.
type Context struct {
	Binding         Binding
	Handle, Display uintptr

	destroy func() // nil if another program owns the context
}

// Current returns the context that is current on this thread, whoever made it, and reports whether there is one.
// Closing the result leaves the context alive.
func Current() (Context, bool) {
	for _, binding := range []Binding{GLX, EGL} {
		if c := binding.current(); c.Handle != 0 {
			return c, true
		}
	}
	return Context{}, false
}

// IsCurrent reports whether the context is current on this thread.
func (c *Context) IsCurrent() bool { return c.Binding.current().Handle == c.Handle }

// Close destroys the context, unless another program owns it.
func (c *Context) Close() {
	if c.destroy != nil {
		c.destroy()
		c.destroy = nil
	}
}
