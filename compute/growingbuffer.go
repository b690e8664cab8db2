package compute

import (
	"fmt"

	"example.com/kernelscope/compute/cl"
)

// growingBuffer is a buffer that is kept from launch to launch, and is replaced only by a larger one.
type growingBuffer struct {
	mem   cl.Mem
	bytes int
}

// reserve makes the buffer hold at least so many bytes. Its contents are undefined afterwards.
func (b *growingBuffer) reserve(c *Context, bytes int) (err error) {
	if bytes <= b.bytes {
		return nil
	}
	b.close()
	b.mem, err = c.CL.NewBuffer(bytes, cl.ReadWrite)
	if err != nil {
		return fmt.Errorf("cannot allocate %d MiB on %s: %w", bytes>>20, c.Device.Name, err)
	}
	b.bytes = bytes
	return nil
}

// zeroed is like reserve, and queues a command that clears those bytes.
func (b *growingBuffer) zeroed(c *Context, bytes int) error {
	if err := b.reserve(c, bytes); err != nil {
		return err
	}
	return c.Queue.ZeroBuffer(b.mem, bytes)
}

func (b *growingBuffer) close() {
	b.mem.Close()
	b.bytes = 0
}
