package render

import (
	"fmt"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/sys/ownership"
)

// Buffer is a vertex buffer whose storage never moves.
type Buffer struct {
	name     uint32
	bytes    int
	token    *ownership.Token
	borrowed bool
}

// NewBuffer makes a buffer with undefined contents. Every use of the buffer checks the token, which is nil for a
// buffer that is not shared.
func NewBuffer(bytes int, token *ownership.Token) (*Buffer, error) {
	return newBuffer(bytes, token, func(name uint32) { gl.NamedBufferData(name, bytes, nil, gl.DYNAMIC_COPY) })
}

// newBuffer makes a buffer, and calls store to give it storage.
func newBuffer(bytes int, token *ownership.Token, store func(name uint32)) (*Buffer, error) {
	b := &Buffer{bytes: bytes, token: token}
	gl.CreateBuffers(1, &b.name)
	store(b.name)
	if err := check(fmt.Sprintf("make a buffer of %d bytes", bytes)); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// Name returns GL's name for the buffer.
func (b *Buffer) Name() uint32 { return b.name }

// Bytes returns the buffer's size.
func (b *Buffer) Bytes() int { return b.bytes }

// Read waits for the buffer's contents and returns them.
func (b *Buffer) Read() ([]byte, error) { return b.ReadPart(0, b.bytes) }

// Write replaces the contents.
func (b *Buffer) Write(data []byte) error {
	if err := b.token.WriteInGL(); err != nil {
		return err
	}
	gl.NamedBufferSubData(b.name, 0, len(data), unsafe.Pointer(&data[0]))
	return check("write a buffer")
}

// ReadPart is like Read, for a range of bytes. The range must not be empty.
func (b *Buffer) ReadPart(from, to int) ([]byte, error) {
	if err := b.token.ReadInGL(); err != nil {
		return nil, err
	}

	// Read through a fresh buffer, because NVIDIA answers a second read of imported memory from a stale copy on the host.
	fresh, err := NewBuffer(to-from, nil)
	if err != nil {
		return nil, err
	}
	defer fresh.Close()
	data := make([]byte, to-from)
	gl.CopyNamedBufferSubData(b.name, fresh.name, from, 0, len(data))
	gl.GetNamedBufferSubData(fresh.name, 0, len(data), unsafe.Pointer(&data[0]))
	return data, check("read a buffer")
}

// Close frees the buffer, unless it is borrowed.
func (b *Buffer) Close() {
	if b != nil {
		if !b.borrowed {
			gl.DeleteBuffers(1, &b.name)
		}
		b.name = 0
	}
}
