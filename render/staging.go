package render

import (
	"errors"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"
)

// Staging is a pixel buffer that stays mapped: the way in and out of one texture or vertex buffer.
// It is the means of handing that object over, so it does not ask who owns it.
type Staging struct {
	texture *Texture
	buffer  *Buffer
	staged  *Buffer
	bytes   []byte
	copied  Fence
}

// NewStaging makes staging memory for the texture, or if that is nil for the buffer.
func NewStaging(texture *Texture, buffer *Buffer) (*Staging, error) {
	var size int
	if texture != nil {
		size = texture.size.Pixels() * texture.format.Bytes()
	} else {
		size = buffer.bytes
	}
	staged, mapped, err := newMapped(size)
	if err != nil {
		return nil, err
	}
	return &Staging{texture: texture, buffer: buffer, staged: staged, bytes: mapped}, nil
}

// newMapped makes a buffer in host memory that stays mapped.
func newMapped(size int) (*Buffer, []byte, error) {
	const access = gl.MAP_READ_BIT | gl.MAP_WRITE_BIT | gl.MAP_PERSISTENT_BIT | gl.MAP_COHERENT_BIT
	b, err := newBuffer(size, nil, func(name uint32) { gl.NamedBufferStorage(name, size, nil, access|gl.CLIENT_STORAGE_BIT) })
	if err != nil {
		return nil, nil, err
	}
	mapped := gl.MapNamedBufferRange(b.name, 0, size, access)
	if mapped == nil {
		b.Close()
		return nil, nil, errors.Join(errors.New("cannot map a pixel buffer"), check("map a buffer"))
	}
	return b, unsafe.Slice((*byte)(mapped), size), nil
}

func (t *Texture) packInto(b *Buffer) {
	gl.BindBuffer(gl.PIXEL_PACK_BUFFER, b.name)
	t.pack(t.format, nil)
	gl.BindBuffer(gl.PIXEL_PACK_BUFFER, 0)
}

func (t *Texture) unpackFrom(b *Buffer) {
	gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, b.name)
	t.unpack(t.format, nil)
	gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, 0)
}

// Bytes returns the mapped memory once GL's last copy to or from it is done.
func (s *Staging) Bytes() ([]byte, error) { return s.bytes, s.copied.Wait() }

// Download queues a copy from the object.
func (s *Staging) Download() {
	if s.texture != nil {
		s.texture.packInto(s.staged)
	} else {
		gl.CopyNamedBufferSubData(s.buffer.name, s.staged.name, 0, 0, len(s.bytes))
	}
	s.copied.Set()
}

// Upload queues a copy to the object.
func (s *Staging) Upload() {
	if s.texture != nil {
		s.texture.unpackFrom(s.staged)
	} else {
		gl.CopyNamedBufferSubData(s.staged.name, s.buffer.name, 0, 0, len(s.bytes))
	}
	s.copied.Set()
}

// Close frees the memory.
func (s *Staging) Close() {
	if s != nil {
		s.copied.Close()
		s.staged.Close()
	}
}
