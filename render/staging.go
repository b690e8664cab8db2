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
	const access = gl.MAP_READ_BIT | gl.MAP_WRITE_BIT | gl.MAP_PERSISTENT_BIT | gl.MAP_COHERENT_BIT
	var size int
	if texture != nil {
		size = texture.size.Pixels() * texture.format.Bytes()
	} else {
		size = buffer.bytes
	}
	staged, err := newBuffer(size, nil, func(name uint32) { gl.NamedBufferStorage(name, size, nil, access|gl.CLIENT_STORAGE_BIT) })
	if err != nil {
		return nil, err
	}
	mapped := gl.MapNamedBufferRange(staged.name, 0, size, access)
	if mapped == nil {
		staged.Close()
		return nil, errors.Join(errors.New("cannot map a pixel buffer"), check("map a buffer"))
	}
	return &Staging{texture: texture, buffer: buffer, staged: staged, bytes: unsafe.Slice((*byte)(mapped), size)}, nil
}

// Bytes returns the mapped memory once GL's last copy to or from it is done.
func (s *Staging) Bytes() ([]byte, error) { return s.bytes, s.copied.Wait() }

// Download queues a copy from the object.
func (s *Staging) Download() {
	if s.texture != nil {
		gl.BindBuffer(gl.PIXEL_PACK_BUFFER, s.staged.name)
		s.texture.pack(s.texture.format, nil)
		gl.BindBuffer(gl.PIXEL_PACK_BUFFER, 0)
	} else {
		gl.CopyNamedBufferSubData(s.buffer.name, s.staged.name, 0, 0, len(s.bytes))
	}
	s.copied.Set()
}

// Upload queues a copy to the object.
func (s *Staging) Upload() {
	if s.texture != nil {
		gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, s.staged.name)
		s.texture.unpack(s.texture.format, nil)
		gl.BindBuffer(gl.PIXEL_UNPACK_BUFFER, 0)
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
