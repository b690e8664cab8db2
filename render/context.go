// Package render is the GL side of the program. It knows nothing of OpenCL.
//
// A [Context] describes the current GL context, which package glcontext or package window has made. [Texture] and
// [Buffer] hold pictures and vertices, and [Transfer] and [Staging] move them to and from the host. A [Painter] draws
// them. A [Shader] runs a compute shader that the user has written. A [SharedContextThread] has a second context for slow shaders.
//
// Everything here must be called on a locked thread where a context is current. Row 0 of a texture is the top row.
package render

import (
	"fmt"
	"strings"
	"sync"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/lang/loopguard"
	"example.com/kernelscope/render/glcontext"
)

// Binding is the window-system interface that made a context.
type Binding = glcontext.Binding

// The bindings.
const (
	EGL = glcontext.EGL
	GLX = glcontext.GLX
)

// Context is the current GL context, with what its driver reports. Before it is closed, OpenCL's objects must be
// closed, and then GL's.
type Context struct {
	glcontext.Context
	Vendor, Renderer, Version string
	UUID, DriverUUID          [16]byte // of the device and of its driver; zero if GL does not report them

	// LoopLimit is how long one invocation of a shader may run before its loops are ended. It applies to the shaders that are
	// built from then on. Zero means no limit.
	LoopLimit loopguard.ClockCycles

	extensions map[string]bool
}

// NewHeadless makes a context that needs no display, and makes it current.
func NewHeadless() (*Context, error) {
	ConfigureSoftwareGL()
	native, err := glcontext.NewEGL()
	if err != nil {
		return nil, err
	}
	c, err := NewContext(native)
	if err != nil {
		native.Close()
	}
	return c, err
}

// NewContext prepares a current context of this program's own for drawing. If it succeeds, closing the result closes
// the native context.
func NewContext(native glcontext.Context) (*Context, error) {
	c := &Context{Context: native}
	if err := c.describe(); err != nil {
		return nil, err
	}
	setDefaultState()
	return c, nil
}

// setDefaultState sets the state of the current context that this package relies on.
func setDefaultState() {
	gl.PixelStorei(gl.PACK_ALIGNMENT, 1)
	gl.PixelStorei(gl.UNPACK_ALIGNMENT, 1)
	gl.Disable(gl.DITHER)
}

// functions records which binding GL's functions were loaded from. They serve all of that binding's contexts, and are
// not loaded again, because other threads may be using them.
var functions struct {
	sync.Mutex
	from Binding
}

func loadFunctions(from Binding) error {
	functions.Lock()
	defer functions.Unlock()
	if functions.from == from {
		return nil
	}
	if err := gl.InitWithProcAddrFunc(from.ProcAddress); err != nil {
		return fmt.Errorf("the GL driver lacks %w; update it", err)
	}
	findExternal = func(name string) unsafe.Pointer { return from.ProcAddress("gl" + name + "EXT") }
	functions.from = from
	return nil
}

// describe loads GL's functions, and fills in what the driver reports about the current context.
func (c *Context) describe() error {
	if err := loadFunctions(c.Binding); err != nil {
		return err
	}

	c.Vendor = gl.GoStr(gl.GetString(gl.VENDOR))
	c.Renderer = gl.GoStr(gl.GetString(gl.RENDERER))
	c.Version = gl.GoStr(gl.GetString(gl.VERSION))
	c.extensions = map[string]bool{}
	for i := range getInteger(gl.NUM_EXTENSIONS) {
		c.extensions[gl.GoStr(gl.GetStringi(gl.EXTENSIONS, uint32(i)))] = true
	}

	for _, name := range []string{"GL_ARB_direct_state_access", "GL_ARB_buffer_storage", "GL_ARB_texture_storage"} {
		if !c.HasExtension(name) {
			return fmt.Errorf("%s (GL %s) lacks %s; update its driver, or set LIBGL_ALWAYS_SOFTWARE=1", c.Renderer, c.Version, name)
		}
	}
	c.loadUUID()
	return nil
}

// HasExtension reports whether the context lists an extension.
func (c *Context) HasExtension(extension string) bool { return c.extensions[extension] }

// Software reports whether GL runs on the CPU.
func (c *Context) Software() bool { return isSoftwareRenderer(c.Renderer) }

func isSoftwareRenderer(renderer string) bool {
	return strings.Contains(renderer, "llvmpipe") || strings.Contains(renderer, "softpipe")
}

// Finish waits until all GL commands so far have run.
func Finish() { gl.Finish() }

func getInteger(key uint32) int {
	var value int32
	gl.GetIntegerv(key, &value)
	return int(value)
}
