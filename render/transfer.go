package render

import (
	"cmp"
	"fmt"
)

// Transfer is mapped memory through which pictures enter and leave textures without making the GL thread copy them.
// Bytes may be used on any goroutine, except between Send or Fetch and the end of Wait.
type Transfer struct {
	Bytes  []byte
	staged *Buffer
	copied Fence
}

// NewTransfer makes room for any picture of up to that many bytes.
func NewTransfer(bytes int) (*Transfer, error) {
	staged, mapped, err := newMapped(bytes)
	if err != nil {
		return nil, err
	}
	return &Transfer{Bytes: mapped, staged: staged}, nil
}

func (t *Transfer) holds(texture *Texture) error {
	if need := texture.size.Pixels() * texture.format.Bytes(); need > len(t.Bytes) {
		return fmt.Errorf("a texture of %d bytes does not fit a transfer of %d", need, len(t.Bytes))
	}
	return nil
}

// Send queues a copy into the texture, of pixels in its size and format.
func (t *Transfer) Send(to *Texture) error {
	if err := cmp.Or(t.holds(to), to.token.WriteInGL()); err != nil {
		return err
	}
	to.unpackFrom(t.staged)
	t.copied.Set()
	return check("write a texture")
}

// Fetch queues a copy out of the texture.
func (t *Transfer) Fetch(from *Texture) error {
	if err := cmp.Or(t.holds(from), from.token.ReadInGL()); err != nil {
		return err
	}
	from.packInto(t.staged)
	t.copied.Set()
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
