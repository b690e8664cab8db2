package render

import (
	"errors"
	"runtime"

	"example.com/kernelscope/render/glcontext"
	"github.com/go-gl/gl/v4.5-core/gl"
)

// ErrNotCurrent means that a call came on the wrong thread, or under another context.
var ErrNotCurrent = errors.New("the GL context is not current on this thread")

// Current describes the context that another program has made current, and changes nothing in that context.
// Close leaves the context alive.
func Current() (*Context, error) {
	native, ok := glcontext.Current()
	if !ok {
		return nil, ErrNotCurrent
	}
	c := &Context{Context: native}
	return c, c.describe()
}

// Visit does work with textures, buffers and staging in a context whose state is another program's, and puts that state back.
// A GL error that the work leaves is its failure.
func (c *Context) Visit(work func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if !c.IsCurrent() {
		return ErrNotCurrent
	}
	defer raise(takeErrors())
	for _, key := range storeKeys {
		defer setStore(key, setStore(key, 0))
	}
	if c.Has("GL_MESA_pack_invert") {
		const packInvert = 0x8758
		defer setStore(packInvert, setStore(packInvert, 0))
	}
	defer setStore(gl.PACK_ALIGNMENT, setStore(gl.PACK_ALIGNMENT, 4)) // which every RGBA row has
	defer setStore(gl.UNPACK_ALIGNMENT, setStore(gl.UNPACK_ALIGNMENT, 4))
	defer bindBuffer(gl.PIXEL_PACK_BUFFER, gl.PIXEL_PACK_BUFFER_BINDING, bindBuffer(gl.PIXEL_PACK_BUFFER, gl.PIXEL_PACK_BUFFER_BINDING, 0))
	defer bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.PIXEL_UNPACK_BUFFER_BINDING, bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.PIXEL_UNPACK_BUFFER_BINDING, 0))
	defer rebindTexture(uint32(integer(gl.TEXTURE_BINDING_2D)))

	defer takeErrors()
	if err := work(); err != nil {
		return err
	}
	return check("do its part")
}

var storeKeys = [...]uint32{
	gl.PACK_SWAP_BYTES, gl.PACK_ROW_LENGTH, gl.PACK_IMAGE_HEIGHT, gl.PACK_SKIP_ROWS, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_IMAGES,
	gl.UNPACK_SWAP_BYTES, gl.UNPACK_ROW_LENGTH, gl.UNPACK_IMAGE_HEIGHT, gl.UNPACK_SKIP_ROWS, gl.UNPACK_SKIP_PIXELS, gl.UNPACK_SKIP_IMAGES,
}

func setStore(key uint32, value int) (before int) {
	before = integer(key)
	if before != value {
		gl.PixelStorei(key, int32(value))
	}
	return before
}

// bindBuffer and rebindTexture pass over a name that the visit has deleted.
func bindBuffer(target, binding, name uint32) (before uint32) {
	before = uint32(integer(binding))
	if before != name && (name == 0 || gl.IsBuffer(name)) {
		gl.BindBuffer(target, name)
	}
	return before
}

func rebindTexture(name uint32) {
	if uint32(integer(gl.TEXTURE_BINDING_2D)) != name && (name == 0 || gl.IsTexture(name)) {
		gl.BindTexture(gl.TEXTURE_2D, name)
	}
}
