package render

import (
	"cmp"
	"fmt"
)

// Transfer is mapped memory through which pictures enter and leave textures, so that the GL thread need not copy them.
// Bytes may be used on any goroutine, except from a call of Upload or Download until Wait has returned.
type Transfer struct {
	Bytes  []byte
	staged *Buffer
	copied Fence
}

// NewTransfer makes a transfer for pictures of up to the given number of bytes.
func NewTransfer(bytes int) (*Transfer, error) {
	staged, mapped, err := newMapped(bytes)
	if err != nil {
		return nil, err
	}
	return &Transfer{Bytes: mapped, staged: staged}, nil
}

func (t *Transfer) checkSize(texture *Texture) error {
	if need := texture.size.Pixels() * texture.format.Bytes(); need > len(t.Bytes) {
		return fmt.Errorf("a texture of %d bytes does not fit a transfer of %d", need, len(t.Bytes))
	}
	return nil
}

// Upload queues a copy from Bytes into the texture. The pixels must have the texture's size and format.
func (t *Transfer) Upload(to *Texture) error {
	if err := cmp.Or(t.checkSize(to), to.token.WriteInGL()); err != nil {
		return err
	}
	to.unpackFrom(t.staged)
	t.copied.Insert()
	return check("write a texture")
}

// Download queues a copy from the texture into Bytes.
func (t *Transfer) Download(from *Texture) error {
	if err := cmp.Or(t.checkSize(from), from.token.ReadInGL()); err != nil {
		return err
	}
	from.packInto(t.staged)
	t.copied.Insert()
	return check("read a texture")
}

// Wait blocks until the last copy is done.
func (t *Transfer) Wait() error { return t.copied.Wait() }

// Close frees the memory.
func (t *Transfer) Close() {
	t.copied.Close()
	t.staged.Close()
	t.Bytes = nil
}
