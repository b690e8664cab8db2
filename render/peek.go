package render

import (
	"image"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
)

// Peek reads a part of a texture as floats, and never waits for the device. The zero value is ready.
type Peek struct {
	transfer *Transfer
	size     pixel.Size // of the read that is under way
}

// Busy reports whether a read has been started and not taken.
func (p *Peek) Busy() bool { return p.size != pixel.Size{} }

// Start queues a read of an area, which lies within the texture.
func (p *Peek) Start(t *Texture, area image.Rectangle) (err error) {
	size := pixel.Size{W: area.Dx(), H: area.Dy()}
	if bytes := size.Pixels() * pixel.RGBA32F.Bytes(); p.transfer == nil || len(p.transfer.Bytes) < bytes {
		p.Close()
		p.transfer, err = NewTransfer(bytes)
		if err != nil {
			return err
		}
	}
	gl.BindBuffer(gl.PIXEL_PACK_BUFFER, p.transfer.staged.name)
	defer gl.BindBuffer(gl.PIXEL_PACK_BUFFER, 0)
	if err := t.packArea(area, pixel.RGBA32F, nil); err != nil {
		return err
	}
	p.transfer.copied.Set()
	p.size = size
	return nil
}

// Take returns the pixels once they have arrived, and else nil.
func (p *Peek) Take() *pixel.Image {
	if !p.Busy() || !p.transfer.copied.Passed() {
		return nil
	}
	m := pixel.NewImage(p.size, pixel.RGBA32F)
	copy(m.Pix, p.transfer.Bytes)
	p.size = pixel.Size{}
	return m
}

// Close frees the memory.
func (p *Peek) Close() {
	if p.transfer != nil {
		p.transfer.Close()
	}
	*p = Peek{}
}

// ReadArea returns a part of the texture in its own format, and so waits for it.
func (t *Texture) ReadArea(area image.Rectangle) (*pixel.Image, error) {
	m := pixel.NewImage(pixel.Size{W: area.Dx(), H: area.Dy()}, t.format)
	return m, t.packArea(area, t.format, unsafe.Pointer(&m.Pix[0]))
}

func (t *Texture) packArea(area image.Rectangle, f pixel.Format, to unsafe.Pointer) error {
	if err := t.token.ReadInGL(); err != nil {
		return err
	}
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, t.attached())
	gl.ReadPixels(int32(area.Min.X), int32(area.Min.Y), int32(area.Dx()), int32(area.Dy()), gl.RGBA, formats[f].channel, to)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, 0)
	return check("read a texture")
}

// Copy returns a texture of the same contents that is not shared.
func (t *Texture) Copy() (*Texture, error) {
	if err := t.token.ReadInGL(); err != nil {
		return nil, err
	}
	twin, err := NewTexture(t.size, t.format, nil)
	if err != nil {
		return nil, err
	}
	w := int32(t.size.W)
	h := int32(t.size.H)
	gl.BlitNamedFramebuffer(t.attached(), twin.attached(), 0, 0, w, h, 0, 0, w, h, gl.COLOR_BUFFER_BIT, gl.NEAREST)
	return twin, nil
}
