package render

import (
	"image"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
)

// AreaReadback reads a part of a texture as floats, and never waits for the device. The zero value is ready to use.
type AreaReadback struct {
	transfer *Transfer
	size     pixel.Size // of the read that is under way
}

// Busy reports whether a read has been started and its result not yet taken.
func (r *AreaReadback) Busy() bool { return r.size != pixel.Size{} }

// Start queues a read of an area, which must lie within the texture.
func (r *AreaReadback) Start(t *Texture, area image.Rectangle) (err error) {
	size := pixel.Size{W: area.Dx(), H: area.Dy()}
	bytes := size.Pixels() * pixel.RGBA32F.Bytes()
	if r.transfer == nil || len(r.transfer.Bytes) < bytes {
		r.Close()
		r.transfer, err = NewTransfer(bytes)
		if err != nil {
			return err
		}
	}

	gl.BindBuffer(gl.PIXEL_PACK_BUFFER, r.transfer.staged.name)
	defer gl.BindBuffer(gl.PIXEL_PACK_BUFFER, 0)
	if err := t.packArea(area, pixel.RGBA32F, nil); err != nil {
		return err
	}
	r.transfer.copied.Insert()
	r.size = size
	return nil
}

// Take returns the pixels if they have arrived, and otherwise nil.
func (r *AreaReadback) Take() *pixel.Image {
	if !r.Busy() || !r.transfer.copied.Signaled() {
		return nil
	}
	m := pixel.NewImage(r.size, pixel.RGBA32F)
	copy(m.Pix, r.transfer.Bytes)
	r.size = pixel.Size{}
	return m
}

// Close frees the memory.
func (r *AreaReadback) Close() {
	if r.transfer != nil {
		r.transfer.Close()
	}
	*r = AreaReadback{}
}

// ReadArea waits for a part of the texture, and returns it in the texture's own format.
func (t *Texture) ReadArea(area image.Rectangle) (*pixel.Image, error) {
	m := pixel.NewImage(pixel.Size{W: area.Dx(), H: area.Dy()}, t.format)
	return m, t.packArea(area, t.format, unsafe.Pointer(&m.Pix[0]))
}

func (t *Texture) packArea(area image.Rectangle, f pixel.Format, to unsafe.Pointer) error {
	if err := t.token.ReadInGL(); err != nil {
		return err
	}
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.ensureFramebuffer())
	gl.ReadPixels(int32(area.Min.X), int32(area.Min.Y), int32(area.Dx()), int32(area.Dy()), gl.RGBA, glFormats[f].channel, to)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, 0)
	return check("read a texture")
}
