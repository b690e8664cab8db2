package render

import (
	"errors"
	"runtime"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/render/glcontext"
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

// WithSavedState runs work in a context whose state belongs to another program, and then restores that state, including
// the pending errors. work may use textures, buffers and staging. A GL error that work leaves counts as its failure.
func (c *Context) WithSavedState(work func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if !c.IsCurrent() {
		return ErrNotCurrent
	}

	pending := takeErrors()
	defer restoreErrors(pending)

	for _, key := range pixelStoreKeys {
		before := setPixelStore(key, 0)
		defer setPixelStore(key, before)
	}
	if c.HasExtension("GL_MESA_pack_invert") {
		const packInvert = 0x8758
		before := setPixelStore(packInvert, 0)
		defer setPixelStore(packInvert, before)
	}
	for _, key := range [...]uint32{gl.PACK_ALIGNMENT, gl.UNPACK_ALIGNMENT} {
		before := setPixelStore(key, 4) // every RGBA row is a multiple of 4 bytes
		defer setPixelStore(key, before)
	}

	packBuffer := bindBuffer(gl.PIXEL_PACK_BUFFER, gl.PIXEL_PACK_BUFFER_BINDING, 0)
	defer bindBuffer(gl.PIXEL_PACK_BUFFER, gl.PIXEL_PACK_BUFFER_BINDING, packBuffer)
	unpackBuffer := bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.PIXEL_UNPACK_BUFFER_BINDING, 0)
	defer bindBuffer(gl.PIXEL_UNPACK_BUFFER, gl.PIXEL_UNPACK_BUFFER_BINDING, unpackBuffer)
	texture := uint32(getInteger(gl.TEXTURE_BINDING_2D))
	defer rebindTexture(texture)

	defer takeErrors()
	if err := work(); err != nil {
		return err
	}
	return check("do its part")
}

// pixelStoreKeys are the pixel storage parameters that must be zero during this package's transfers.
var pixelStoreKeys = [...]uint32{
	gl.PACK_SWAP_BYTES, gl.PACK_ROW_LENGTH, gl.PACK_IMAGE_HEIGHT, gl.PACK_SKIP_ROWS, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_IMAGES,
	gl.UNPACK_SWAP_BYTES, gl.UNPACK_ROW_LENGTH, gl.UNPACK_IMAGE_HEIGHT, gl.UNPACK_SKIP_ROWS, gl.UNPACK_SKIP_PIXELS, gl.UNPACK_SKIP_IMAGES,
}

// setPixelStore sets a pixel storage parameter, and returns its previous value.
func setPixelStore(key uint32, value int) (before int) {
	before = getInteger(key)
	if before != value {
		gl.PixelStorei(key, int32(value))
	}
	return before
}

// bindBuffer binds a buffer, unless that buffer has been deleted, and returns the previous binding.
func bindBuffer(target, binding, name uint32) (before uint32) {
	before = uint32(getInteger(binding))
	if before != name && (name == 0 || gl.IsBuffer(name)) {
		gl.BindBuffer(target, name)
	}
	return before
}

// rebindTexture binds a 2D texture, unless that texture has been deleted.
func rebindTexture(name uint32) {
	if uint32(getInteger(gl.TEXTURE_BINDING_2D)) != name && (name == 0 || gl.IsTexture(name)) {
		gl.BindTexture(gl.TEXTURE_2D, name)
	}
}
