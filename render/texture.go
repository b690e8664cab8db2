package render

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/ownership"
)

// Texture is a 2D RGBA texture with one level and storage that never moves, as sharing needs.
type Texture struct {
	name, framebuffer uint32
	size              pixel.Size
	format            pixel.Format
	token             *ownership.Token
	borrowed, unsized bool // another program's; made as GL_RGBA
	imported          bool // its memory is another API's
}

var formats = map[pixel.Format]struct{ internal, channel uint32 }{
	pixel.RGBA8:   {gl.RGBA8, gl.UNSIGNED_BYTE},
	pixel.RGBA16:  {gl.RGBA16, gl.UNSIGNED_SHORT},
	pixel.RGBA16F: {gl.RGBA16F, gl.HALF_FLOAT},
	pixel.RGBA32F: {gl.RGBA32F, gl.FLOAT},
}

func formatOf(internal uint32) (pixel.Format, bool) {
	for format, native := range formats {
		if native.internal == internal {
			return format, true
		}
	}
	return pixel.Format{}, false
}

// NewTexture makes a texture with undefined contents. Every use asks the token, which is nil if it is not shared.
func NewTexture(size pixel.Size, format pixel.Format, token *ownership.Token) (*Texture, error) {
	return newTexture(size, format, token, func(name, internal uint32) {
		gl.TextureStorage2D(name, 1, internal, int32(size.W), int32(size.H))
	})
}

func newTexture(size pixel.Size, format pixel.Format, token *ownership.Token, store func(name, internal uint32)) (*Texture, error) {
	if most := integer(gl.MAX_TEXTURE_SIZE); size.W > most || size.H > most {
		return nil, fmt.Errorf("a picture of %v is past GL's limit of %d pixels a side; use a smaller one", size, most)
	}
	t := &Texture{size: size, format: format, token: token}
	gl.CreateTextures(gl.TEXTURE_2D, 1, &t.name)
	store(t.name, formats[format].internal)
	gl.TextureParameteri(t.name, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
	gl.TextureParameteri(t.name, gl.TEXTURE_MAG_FILTER, gl.NEAREST)
	gl.TextureParameteri(t.name, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE)
	gl.TextureParameteri(t.name, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
	if err := check(fmt.Sprintf("make a %v %v texture", size, format)); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}

// Name is GL's name for the texture.
func (t *Texture) Name() uint32 { return t.name }

// Size is the texture's size.
func (t *Texture) Size() pixel.Size { return t.size }

// Format is the texture's format.
func (t *Texture) Format() pixel.Format { return t.format }

// InternalFormat names the format that the driver says the texture has.
func (t *Texture) InternalFormat() string {
	internal := uint32(t.levelParameter(0, gl.TEXTURE_INTERNAL_FORMAT))
	if format, known := formatOf(internal); known {
		return "GL_" + strings.ToUpper(format.String())
	}
	return fmt.Sprintf("%#x", internal)
}

func (t *Texture) fits(m *pixel.Image) error {
	if m.Size != t.size || len(m.Pix) != m.Size.Pixels()*m.Format.Bytes() {
		return fmt.Errorf("a picture of %v does not fit a texture of %v", m.Size, t.size)
	}
	return nil
}

// Write replaces the contents with a picture of the same size.
func (t *Texture) Write(m *pixel.Image) error {
	if err := t.fits(m); err != nil {
		return err
	}
	if err := t.token.WriteInGL(); err != nil {
		return err
	}
	t.unpack(m.Format, unsafe.Pointer(&m.Pix[0]))
	return check("write a texture")
}

// Read fills a picture of the same size, and so waits for the texture's contents.
func (t *Texture) Read(m *pixel.Image) error {
	if err := t.fits(m); err != nil {
		return err
	}
	if err := t.token.ReadInGL(); err != nil {
		return err
	}
	from := t
	if t.imported { // NVIDIA may answer from a stale copy on the host
		fresh, err := NewTexture(t.size, t.format, nil)
		if err != nil {
			return err
		}
		defer fresh.Close()
		fresh.CopyFrom(t)
		from = fresh
	}
	from.pack(m.Format, unsafe.Pointer(&m.Pix[0]))
	return check("read a texture")
}

// unpack and pack take a nil pointer for the start of the bound pixel buffer.
func (t *Texture) unpack(f pixel.Format, from unsafe.Pointer) {
	gl.TextureSubImage2D(t.name, 0, 0, 0, int32(t.size.W), int32(t.size.H), gl.RGBA, formats[f].channel, from)
}

// The older call has no 32-bit size argument, which the largest pictures would overflow.
func (t *Texture) pack(f pixel.Format, to unsafe.Pointer) {
	gl.BindTexture(gl.TEXTURE_2D, t.name)
	gl.GetTexImage(gl.TEXTURE_2D, 0, gl.RGBA, formats[f].channel, to)
	gl.BindTexture(gl.TEXTURE_2D, 0)
}

// asTarget returns a framebuffer that draws into the texture.
func (t *Texture) asTarget() (uint32, error) { return t.attached(), t.token.WriteInGL() }

func (t *Texture) attached() (framebuffer uint32) {
	if t.framebuffer == 0 {
		gl.CreateFramebuffers(1, &t.framebuffer)
		gl.NamedFramebufferTexture(t.framebuffer, gl.COLOR_ATTACHMENT0, t.name, 0)
	}
	return t.framebuffer
}

// Close frees the texture, unless it is borrowed.
func (t *Texture) Close() {
	if t != nil {
		gl.DeleteFramebuffers(1, &t.framebuffer)
		if !t.borrowed {
			gl.DeleteTextures(1, &t.name)
		}
		t.name = 0
		t.framebuffer = 0
	}
}
