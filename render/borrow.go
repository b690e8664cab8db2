package render

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/ownership"
)

// The functions in this file work on another program's objects, and must be called inside Context.WithSavedState.

// BorrowTexture wraps level 0 of another program's texture. The error says why the texture cannot be shared.
func BorrowTexture(name uint32, token *ownership.Token) (*Texture, error) {
	if !gl.IsTexture(name) {
		return nil, errors.New("GL knows no such texture; it was deleted or never bound, or belongs to another context")
	}
	// The target is tested by binding, because Mesa answers GL_TEXTURE_TARGET only in a core profile.
	gl.BindTexture(gl.TEXTURE_2D, name)
	if gl.GetError() != gl.NO_ERROR {
		return nil, errors.New("it is not a GL_TEXTURE_2D")
	}

	t := &Texture{name: name, token: token, borrowed: true}
	t.size = t.levelSize(0)
	if t.size.Pixels() == 0 {
		return nil, errors.New("it has no storage; call glTexImage2D or glTexStorage2D first")
	}
	if err := t.queryFormat(); err != nil {
		return nil, err
	}
	return t, t.checkComplete()
}

func (t *Texture) parameter(key uint32) int {
	var value int32
	gl.GetTextureParameteriv(t.name, key, &value)
	return int(value)
}

func (t *Texture) levelParameter(level int, key uint32) int {
	var value int32
	gl.GetTextureLevelParameteriv(t.name, int32(level), key, &value)
	return int(value)
}

func (t *Texture) levelSize(level int) pixel.Size {
	return pixel.Size{W: t.levelParameter(level, gl.TEXTURE_WIDTH), H: t.levelParameter(level, gl.TEXTURE_HEIGHT)}
}

// queryFormat sets the texture's format from what GL reports, or returns an error if that format cannot be shared.
func (t *Texture) queryFormat() error {
	internal := uint32(t.levelParameter(0, gl.TEXTURE_INTERNAL_FORMAT))
	if internal == gl.RGBA && t.levelParameter(0, gl.TEXTURE_RED_SIZE) == 8 {
		internal = gl.RGBA8
		t.unsized = true
	}
	if format, known := formatOf(internal); known {
		t.format = format
		return nil
	}
	const advice = "use GL_RGBA8, GL_RGBA16, GL_RGBA16F or GL_RGBA32F"
	if t.levelParameter(0, gl.TEXTURE_BLUE_SIZE) > 0 && t.levelParameter(0, gl.TEXTURE_ALPHA_SIZE) == 0 {
		return fmt.Errorf("its format %#x is RGB, and OpenCL has no image for three channels; %s", internal, advice)
	}
	return fmt.Errorf("its format %#x cannot be shared; %s", internal, advice)
}

// checkComplete applies GL's rules of texture completeness, on which drivers insist before they share a texture.
func (t *Texture) checkComplete() error {
	if base := t.parameter(gl.TEXTURE_BASE_LEVEL); base != 0 {
		return fmt.Errorf("its GL_TEXTURE_BASE_LEVEL is %d, and only level 0 is shared", base)
	}
	filter := t.parameter(gl.TEXTURE_MIN_FILTER)
	if filter == gl.NEAREST || filter == gl.LINEAR || t.parameter(gl.TEXTURE_IMMUTABLE_FORMAT) != 0 {
		return nil
	}

	last := t.parameter(gl.TEXTURE_MAX_LEVEL)
	internal := t.levelParameter(0, gl.TEXTURE_INTERNAL_FORMAT)
	for level := 1; level <= last && (t.size.W|t.size.H)>>level > 0; level++ {
		want := pixel.Size{W: max(t.size.W>>level, 1), H: max(t.size.H>>level, 1)}
		if t.levelSize(level) != want || t.levelParameter(level, gl.TEXTURE_INTERNAL_FORMAT) != internal {
			return fmt.Errorf("it is incomplete: its filter wants mipmaps, and there is no level %d of %v in its format; "+
				"set GL_TEXTURE_MIN_FILTER to GL_LINEAR, or call glGenerateMipmap", level, want)
		}
	}
	return nil
}

const respecifiedAdvice = "close it before it gets new storage, and wrap it again afterwards"

// CheckUnchanged returns an error if the other program has changed a borrowed texture so that it can no longer be
// shared as before.
func (t *Texture) CheckUnchanged() error {
	now, err := BorrowTexture(t.name, nil)
	if err == nil && (now.size != t.size || now.format != t.format || now.unsized != t.unsized) {
		return fmt.Errorf("it was respecified from %v %v to %v %v; %s", t.size, t.format, now.size, now.format, respecifiedAdvice)
	}
	return err
}

// CopyFrom queues a copy on the device between textures of the same size and format. It does not check ownership.
func (t *Texture) CopyFrom(from *Texture) {
	w := int32(t.size.W)
	h := int32(t.size.H)
	if !t.unsized && !from.unsized {
		gl.CopyImageSubData(from.name, from.Target(), 0, 0, 0, 0, t.name, t.Target(), 0, 0, 0, 0, w, h, int32(t.size.Slices()))
		return
	}

	// glCopyImageSubData takes the unsized GL_RGBA to be compatible only with itself, so copy through a framebuffer.
	before := uint32(getInteger(gl.READ_FRAMEBUFFER_BINDING))
	defer gl.BindFramebuffer(gl.READ_FRAMEBUFFER, before)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, from.ensureFramebuffer())
	gl.CopyTextureSubImage2D(t.name, 0, 0, 0, 0, 0, w, h)
}

// BorrowBuffer wraps another program's buffer. The error says why the buffer cannot be shared.
func BorrowBuffer(name uint32, token *ownership.Token) (*Buffer, error) {
	if !gl.IsBuffer(name) {
		return nil, errors.New("GL knows no such buffer; it was deleted or never bound, or belongs to another context")
	}
	parameter := func(key uint32) (value int64) {
		gl.GetNamedBufferParameteri64v(name, key, &value)
		return value
	}
	b := &Buffer{name: name, bytes: int(parameter(gl.BUFFER_SIZE)), token: token, borrowed: true}
	switch {
	case b.bytes == 0:
		return nil, errors.New("it has no storage; call glBufferData or glBufferStorage first")
	case parameter(gl.BUFFER_MAPPED) != 0 && parameter(gl.BUFFER_ACCESS_FLAGS)&gl.MAP_PERSISTENT_BIT == 0:
		return nil, errors.New("it is mapped; call glUnmapBuffer first")
	}
	return b, nil
}

// CheckUnchanged returns an error if the other program has changed a borrowed buffer so that it can no longer be
// shared as before.
func (b *Buffer) CheckUnchanged() error {
	now, err := BorrowBuffer(b.name, nil)
	if err == nil && now.bytes != b.bytes {
		return fmt.Errorf("it was respecified from %d to %d bytes; %s", b.bytes, now.bytes, respecifiedAdvice)
	}
	return err
}

// CopyFrom queues a copy on the device between buffers of the same size. It does not check ownership.
func (b *Buffer) CopyFrom(from *Buffer) { gl.CopyNamedBufferSubData(from.name, b.name, 0, 0, b.bytes) }

// Replace is like Write for the whole buffer, but also works on storage that accepts only copies from other buffers.
func (b *Buffer) Replace(data []byte) error {
	if err := b.token.WriteInGL(); err != nil {
		return err
	}
	fresh, err := newBuffer(len(data), nil, func(name uint32) { gl.NamedBufferData(name, len(data), unsafe.Pointer(&data[0]), gl.STREAM_DRAW) })
	if err != nil {
		return err
	}
	defer fresh.Close()
	b.CopyFrom(fresh)
	return check("write a buffer")
}
