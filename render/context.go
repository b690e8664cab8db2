// Package render is the GL side: contexts, textures, vertex buffers and drawing. It knows nothing of OpenCL.
//
// Everything here runs on the locked thread where the context is current. Row 0 of a texture is the top row.
package render

import (
	"fmt"
	"strings"
	"sync"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"
)

// Binding is the window-system interface that made a context.
type Binding string

// The bindings.
const (
	EGL Binding = "egl"
	GLX Binding = "glx"
)

// Context is the current GL context.
type Context struct {
	Binding                   Binding
	Handle, Display           uintptr
	Vendor, Renderer, Version string
	UUID, DriverUUID          [16]byte // of the device and its driver; zero if GL does not tell

	extensions map[string]bool
	destroy    func()
}

// functions says which binding GL's functions came from. They serve all its contexts, which other threads may be using.
var functions struct {
	sync.Mutex
	from Binding
}

func loadFunctions(from Binding, find func(name string) unsafe.Pointer) error {
	functions.Lock()
	defer functions.Unlock()
	if functions.from == from {
		return nil
	}
	if err := gl.InitWithProcAddrFunc(find); err != nil {
		return fmt.Errorf("the GL driver lacks %w; update it", err)
	}
	findExternal = func(name string) unsafe.Pointer { return find("gl" + name + "EXT") }
	functions.from = from
	return nil
}

// load is describe for a context of our own, whose state it sets.
func (c *Context) load(find func(name string) unsafe.Pointer) error {
	if err := c.describe(find); err != nil {
		return err
	}
	gl.PixelStorei(gl.PACK_ALIGNMENT, 1)
	gl.PixelStorei(gl.UNPACK_ALIGNMENT, 1)
	gl.Disable(gl.DITHER)
	return nil
}

// describe finds GL's functions and describes the context that is current.
func (c *Context) describe(find func(name string) unsafe.Pointer) error {
	if err := loadFunctions(c.Binding, find); err != nil {
		return err
	}
	text := func(key uint32) string { return gl.GoStr(gl.GetString(key)) }
	c.Vendor, c.Renderer, c.Version = text(gl.VENDOR), text(gl.RENDERER), text(gl.VERSION)
	c.extensions = map[string]bool{}
	for i := range integer(gl.NUM_EXTENSIONS) {
		c.extensions[gl.GoStr(gl.GetStringi(gl.EXTENSIONS, uint32(i)))] = true
	}
	for _, name := range []string{"GL_ARB_direct_state_access", "GL_ARB_buffer_storage", "GL_ARB_texture_storage"} {
		if !c.Has(name) {
			return fmt.Errorf("%s (GL %s) lacks %s; update its driver, or set LIBGL_ALWAYS_SOFTWARE=1", c.Renderer, c.Version, name)
		}
	}
	c.loadUUID()
	return nil
}

// Has reports whether the context lists an extension.
func (c *Context) Has(extension string) bool { return c.extensions[extension] }

// Software reports whether GL runs on the CPU.
func (c *Context) Software() bool {
	return strings.Contains(c.Renderer, "llvmpipe") || strings.Contains(c.Renderer, "softpipe")
}

// Close destroys the context. OpenCL's objects and then GL's go first.
func (c *Context) Close() {
	if c.destroy != nil {
		c.destroy()
		c.destroy = nil
	}
}

// Finish waits for all GL commands so far.
func Finish() { gl.Finish() }

func integer(key uint32) int {
	var value int32
	gl.GetIntegerv(key, &value)
	return int(value)
}
