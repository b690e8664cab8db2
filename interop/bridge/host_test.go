package bridge

import (
	"maps"
	"os"
	"runtime"
	"testing"

	"github.com/go-gl/gl/v3.3-core/gl" // not the version that the bridge uses
	"github.com/go-gl/glfw/v3.3/glfw"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
	"example.com/kernelscope/internal/testkit/screen"
)

// The kinds of host program.
const (
	headless  = "headless"
	glxWindow = "glx"
	eglWindow = "egl"
)

// needDisplay starts a virtual display, unless the share route must work, which takes the GPU's own display.
func needDisplay(t *testing.T) {
	if os.Getenv("KERNELSCOPE_TEST_ROUTES") == "" || os.Getenv("DISPLAY") == "" {
		screen.Start(t)
	}
}

// newWindow makes a GL 3.3 context current on the test's goroutine.
func newWindow(t *testing.T, kind string) *glfw.Window {
	runtime.LockOSThread()
	t.Cleanup(runtime.UnlockOSThread)
	testkit.Must(t, glfw.Init())
	t.Cleanup(glfw.Terminate)
	glfw.WindowHint(glfw.Visible, glfw.False)
	glfw.WindowHint(glfw.ContextVersionMajor, 3)
	glfw.WindowHint(glfw.ContextVersionMinor, 3)
	glfw.WindowHint(glfw.OpenGLProfile, glfw.OpenGLCoreProfile)
	if kind == eglWindow {
		glfw.WindowHint(glfw.ContextCreationAPI, glfw.EGLContextAPI)
	}
	window, err := glfw.CreateWindow(16, 16, "host", nil, nil)
	if kind == eglWindow && (err != nil || window == nil) {
		t.Skip("this display gives no EGL window: ", err)
	}
	testkit.Must(t, err)
	window.MakeContextCurrent()
	testkit.Must(t, gl.Init())
	return window
}

// awkwardStore is pixel-store state that would garble any transfer that did not reset it.
var awkwardStore = map[uint32]int32{
	gl.PACK_ALIGNMENT: 8, gl.PACK_ROW_LENGTH: 101, gl.PACK_SKIP_ROWS: 2, gl.PACK_SKIP_PIXELS: 3, gl.PACK_SWAP_BYTES: 1,
	gl.PACK_IMAGE_HEIGHT: 50, gl.PACK_SKIP_IMAGES: 1, gl.UNPACK_IMAGE_HEIGHT: 60, gl.UNPACK_SKIP_IMAGES: 2,
	gl.UNPACK_ALIGNMENT: 8, gl.UNPACK_ROW_LENGTH: 77, gl.UNPACK_SKIP_ROWS: 5, gl.UNPACK_SKIP_PIXELS: 7, gl.UNPACK_SWAP_BYTES: 1,
}

// host plays a program that keeps its GL context in the most awkward state, and notices any change to that state.
type host struct {
	t                            *testing.T
	buffer, texture, framebuffer uint32
	state                        map[uint32]int32
}

func newHost(t *testing.T) *host {
	h := &host{t: t}
	gl.GenBuffers(1, &h.buffer)
	gl.GenTextures(1, &h.texture)
	gl.GenFramebuffers(1, &h.framebuffer)
	gl.BindFramebuffer(gl.FRAMEBUFFER, h.framebuffer)
	gl.Enable(gl.DITHER)
	gl.Enable(gl.SCISSOR_TEST)
	gl.Scissor(0, 0, 1, 1)
	h.setAwkwardState()
	return h
}

func (h *host) setAwkwardState() {
	for key, value := range awkwardStore {
		gl.PixelStorei(key, value)
	}
	for _, target := range []uint32{gl.PIXEL_PACK_BUFFER, gl.PIXEL_UNPACK_BUFFER, gl.ARRAY_BUFFER} {
		gl.BindBuffer(target, h.buffer)
	}
	for _, unit := range []uint32{gl.TEXTURE0, gl.TEXTURE3} {
		gl.ActiveTexture(unit)
		gl.BindTexture(gl.TEXTURE_2D, h.texture)
	}
	h.state = glState()
	gl.Enable(0) // a pending GL_INVALID_ENUM
}

func glState() map[uint32]int32 {
	state := maps.Clone(awkwardStore)
	for _, key := range []uint32{
		gl.PIXEL_PACK_BUFFER_BINDING, gl.PIXEL_UNPACK_BUFFER_BINDING, gl.ARRAY_BUFFER_BINDING, gl.ACTIVE_TEXTURE,
		gl.TEXTURE_BINDING_2D, gl.READ_FRAMEBUFFER_BINDING, gl.DRAW_FRAMEBUFFER_BINDING, gl.DITHER, gl.SCISSOR_TEST,
	} {
		state[key] = 0
	}
	ask := func(key uint32) (value int32) {
		gl.GetIntegerv(key, &value)
		return value
	}
	for key := range state {
		state[key] = ask(key)
	}
	gl.ActiveTexture(gl.TEXTURE0)
	state[gl.TEXTURE0] = ask(gl.TEXTURE_BINDING_2D)
	gl.ActiveTexture(uint32(state[gl.ACTIVE_TEXTURE]))
	return state
}

// withDefaultState checks that the bridge has left the awkward state alone, runs the host's own calls in GL's default
// state, and then sets the awkward state again.
func (h *host) withDefaultState(calls func()) {
	h.t.Helper()
	first := gl.GetError()
	second := gl.GetError()
	if first != gl.INVALID_ENUM || second != gl.NO_ERROR {
		h.t.Errorf("the pending GL errors are %#x and %#x, want only the host's own", first, second)
	}
	for key, now := range glState() {
		if now != h.state[key] {
			h.t.Errorf("the GL state %#x went from %d to %d", key, h.state[key], now)
		}
	}
	for key := range awkwardStore {
		if key == gl.PACK_ALIGNMENT || key == gl.UNPACK_ALIGNMENT {
			gl.PixelStorei(key, 1)
		} else {
			gl.PixelStorei(key, 0)
		}
	}
	gl.BindBuffer(gl.PIXEL_PACK_BUFFER, 0)
	gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, 0)
	calls()
	if code := gl.GetError(); code != gl.NO_ERROR {
		h.t.Errorf("the host's own calls failed with %#x", code)
	}
	h.setAwkwardState()
}

func (h *host) onTexture(name uint32, calls func()) {
	h.t.Helper()
	h.withDefaultState(func() {
		gl.BindTexture(gl.TEXTURE_2D, name)
		calls()
	})
}

func (h *host) onBuffer(name uint32, calls func()) {
	h.t.Helper()
	h.withDefaultState(func() {
		gl.BindBuffer(gl.ARRAY_BUFFER, name)
		calls()
	})
}

func (h *host) newTexture(internal int32, size pixel.Size) (name uint32) {
	h.t.Helper()
	gl.GenTextures(1, &name)
	h.onTexture(name, func() {
		gl.TexImage2D(gl.TEXTURE_2D, 0, internal, int32(size.W), int32(size.H), 0, gl.RGBA, gl.UNSIGNED_BYTE, nil)
		gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
	})
	return name
}

func (h *host) paint(name uint32, seed int) *pixel.Image {
	h.t.Helper()
	m := pixel.Pattern(size, pixel.RGBA8, seed)
	h.onTexture(name, func() {
		gl.TexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(m.Pix))
	})
	return m
}

func (h *host) pixels(name uint32) *pixel.Image {
	h.t.Helper()
	m := pixel.NewImage(size, pixel.RGBA32F)
	h.onTexture(name, func() { gl.GetTexImage(gl.TEXTURE_2D, 0, gl.RGBA, gl.FLOAT, gl.Ptr(m.Pix)) })
	return m
}

func (h *host) newBuffer(values ...int32) (name uint32) {
	h.t.Helper()
	gl.GenBuffers(1, &name)
	h.onBuffer(name, func() { gl.BufferData(gl.ARRAY_BUFFER, 4*len(values), gl.Ptr(values), gl.DYNAMIC_DRAW) })
	return name
}

// fill and values copy through a fresh buffer, because imported memory cannot be accessed directly.
func (h *host) fill(name uint32, values ...int32) {
	h.t.Helper()
	h.copyBuffer(h.newBuffer(values...), name, len(values))
}

func (h *host) values(name uint32, n int) []int32 {
	h.t.Helper()
	values := make([]int32, n)
	fresh := h.newBuffer(values...)
	h.copyBuffer(name, fresh, n)
	h.onBuffer(fresh, func() { gl.GetBufferSubData(gl.ARRAY_BUFFER, 0, 4*n, gl.Ptr(values)) })
	return values
}

func (h *host) copyBuffer(from, to uint32, n int) {
	h.t.Helper()
	h.onBuffer(to, func() {
		gl.BindBuffer(gl.COPY_READ_BUFFER, from)
		gl.CopyBufferSubData(gl.COPY_READ_BUFFER, gl.ARRAY_BUFFER, 0, 0, 4*n)
	})
}
