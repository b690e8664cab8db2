package render

import (
	"errors"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"
)

// Staging is a persistently mapped pixel buffer, through which one texture or vertex buffer is copied to and from the
// host. Such a copy is how the object changes owner, so Staging does not check the object's ownership token.
type Staging struct {
	texture *Texture
	buffer  *Buffer
	staged  *Buffer
	bytes   []byte
	copied  Fence
}

// NewStaging makes staging memory for the texture, or for the buffer if the texture is nil.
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

// newMapped makes a buffer in host memory, and maps it persistently.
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

// Bytes waits for GL's last copy to or from the mapped memory, and returns that memory.
func (s *Staging) Bytes() ([]byte, error) { return s.bytes, s.copied.Wait() }

// Download queues a copy from the object to the mapped memory.
func (s *Staging) Download() {
	if s.texture != nil {
		s.texture.packInto(s.staged)
	} else {
		gl.CopyNamedBufferSubData(s.buffer.name, s.staged.name, 0, 0, len(s.bytes))
	}
	s.copied.Insert()
}

// Upload queues a copy from the mapped memory to the object.
func (s *Staging) Upload() {
	if s.texture != nil {
		s.texture.unpackFrom(s.staged)
	} else {
		gl.CopyNamedBufferSubData(s.staged.name, s.buffer.name, 0, 0, len(s.bytes))
	}
	s.copied.Insert()
}

// Close frees the memory.
func (s *Staging) Close() {
	if s != nil {
		s.copied.Close()
		s.staged.Close()
	}
}
