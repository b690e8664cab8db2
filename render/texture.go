package render

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/ownership"
)

// Texture is an RGBA texture, which is 3D if its size has a depth. It has one level, and storage that never moves, as sharing requires.
type Texture struct {
	name, framebuffer uint32
	size              pixel.Size
	format            pixel.Format
	token             *ownership.Token
	borrowed          bool // it belongs to another program
	unsized           bool // that program made it with the unsized format GL_RGBA
	imported          bool // its memory was exported by another API
}

// glFormats gives the internal format and the channel type for each format that a texture can have.
var glFormats = map[pixel.Format]struct{ internal, channel uint32 }{
	pixel.RGBA8:   {gl.RGBA8, gl.UNSIGNED_BYTE},
	pixel.RGBA16:  {gl.RGBA16, gl.UNSIGNED_SHORT},
	pixel.RGBA16F: {gl.RGBA16F, gl.HALF_FLOAT},
	pixel.RGBA32F: {gl.RGBA32F, gl.FLOAT},
}

func formatOf(internal uint32) (pixel.Format, bool) {
	for format, native := range glFormats {
		if native.internal == internal {
			return format, true
		}
	}
	return pixel.Format{}, false
}

// NewTexture makes a texture with undefined contents. Every use of the texture checks the token, which is nil for a
// texture that is not shared.
func NewTexture(size pixel.Size, format pixel.Format, token *ownership.Token) (*Texture, error) {
	return newTexture(size, format, token, func(name, internal uint32) {
		if size.IsVolume() {
			gl.TextureStorage3D(name, 1, internal, int32(size.W), int32(size.H), int32(size.D))
		} else {
			gl.TextureStorage2D(name, 1, internal, int32(size.W), int32(size.H))
		}
	})
}

// checkTextureSize refuses a size that is past GL's limit.
func checkTextureSize(size pixel.Size) error {
	if limit := getInteger(gl.MAX_3D_TEXTURE_SIZE); size.IsVolume() && max(size.W, size.H, size.D) > limit {
		return fmt.Errorf("a volume of %v is past GL's limit of %d voxels a side; crop it, or use a smaller --size", size, limit)
	}
	if limit := getInteger(gl.MAX_TEXTURE_SIZE); size.W > limit || size.H > limit {
		return fmt.Errorf("a picture of %v is past GL's limit of %d pixels a side; use a smaller one", size, limit)
	}
	return nil
}

// newTexture makes a texture, and calls store to give it storage.
func newTexture(size pixel.Size, format pixel.Format, token *ownership.Token, store func(name, internal uint32)) (*Texture, error) {
	if err := checkTextureSize(size); err != nil {
		return nil, err
	}

	t := &Texture{size: size, format: format, token: token}
	gl.CreateTextures(t.Target(), 1, &t.name)
	store(t.name, glFormats[format].internal)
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

// Name returns GL's name for the texture.
func (t *Texture) Name() uint32 { return t.name }

// Target returns GL_TEXTURE_2D or GL_TEXTURE_3D.
func (t *Texture) Target() uint32 {
	if t.size.IsVolume() {
		return gl.TEXTURE_3D
	}
	return gl.TEXTURE_2D
}

// Size returns the texture's size.
func (t *Texture) Size() pixel.Size { return t.size }

// Format returns the texture's format.
func (t *Texture) Format() pixel.Format { return t.format }

// InternalFormat returns the name of the format that the driver reports for the texture.
func (t *Texture) InternalFormat() string {
	internal := uint32(t.levelParameter(0, gl.TEXTURE_INTERNAL_FORMAT))
	if format, known := formatOf(internal); known {
		return "GL_" + strings.ToUpper(format.String())
	}
	return fmt.Sprintf("%#x", internal)
}

func (t *Texture) checkSize(m *pixel.Image) error {
	if m.Size != t.size || len(m.Pix) != m.Size.Pixels()*m.Format.Bytes() {
		return fmt.Errorf("a picture of %v does not fit a texture of %v", m.Size, t.size)
	}
	return nil
}

// Write replaces the contents with a picture of the same size.
func (t *Texture) Write(m *pixel.Image) error {
	if err := t.checkSize(m); err != nil {
		return err
	}
	if err := t.token.WriteInGL(); err != nil {
		return err
	}
	t.unpack(m.Format, unsafe.Pointer(&m.Pix[0]))
	return check("write a texture")
}

// Read waits for the texture's contents, and copies them into a picture of the same size.
func (t *Texture) Read(m *pixel.Image) error {
	if err := t.checkSize(m); err != nil {
		return err
	}
	if err := t.token.ReadInGL(); err != nil {
		return err
	}

	from := t
	if t.imported { // NVIDIA may answer a read of imported memory from a stale copy on the host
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

// Copy returns a new texture with the same contents. The copy is not shared.
func (t *Texture) Copy() (*Texture, error) {
	if err := t.token.ReadInGL(); err != nil {
		return nil, err
	}
	clone, err := NewTexture(t.size, t.format, nil)
	if err != nil {
		return nil, err
	}
	if t.size.IsVolume() {
		clone.CopyFrom(t)
		return clone, nil
	}
	w := int32(t.size.W)
	h := int32(t.size.H)
	gl.BlitNamedFramebuffer(t.ensureFramebuffer(), clone.ensureFramebuffer(), 0, 0, w, h, 0, 0, w, h, gl.COLOR_BUFFER_BIT, gl.NEAREST)
	return clone, nil
}

// unpack copies pixels into the texture. A nil pointer means the start of the bound pixel buffer.
func (t *Texture) unpack(f pixel.Format, from unsafe.Pointer) {
	if t.size.IsVolume() {
		gl.TextureSubImage3D(t.name, 0, 0, 0, 0, int32(t.size.W), int32(t.size.H), int32(t.size.D), gl.RGBA, glFormats[f].channel, from)
		return
	}
	gl.TextureSubImage2D(t.name, 0, 0, 0, int32(t.size.W), int32(t.size.H), gl.RGBA, glFormats[f].channel, from)
}

// pack copies pixels out of the texture. A nil pointer means the start of the bound pixel buffer.
// It avoids glGetTextureImage, whose 32-bit size argument the largest pictures would overflow.
func (t *Texture) pack(f pixel.Format, to unsafe.Pointer) {
	gl.BindTexture(t.Target(), t.name)
	gl.GetTexImage(t.Target(), 0, gl.RGBA, glFormats[f].channel, to)
	gl.BindTexture(t.Target(), 0)
}

// asTarget returns a framebuffer that draws into the texture, and an error if GL may not write the texture now.
func (t *Texture) asTarget() (uint32, error) { return t.ensureFramebuffer(), t.token.WriteInGL() }

// ensureFramebuffer returns a framebuffer that has the texture attached, and makes that framebuffer on first use.
func (t *Texture) ensureFramebuffer() (framebuffer uint32) {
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
