package compute

import (
	"cmp"
	"fmt"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/sys/ownership"
)

// Memory is an image or a buffer that kernels use. If it is shared with GL, every use checks that it is acquired.
type Memory struct {
	mem    cl.Mem
	layout plan.Layout
	token  *ownership.Token

	host      []byte // the cached result of hostMemory
	hostKnown bool   // host has been set
}

// Adopt wraps a handle, and takes ownership of it. The token is nil for memory that is not shared.
func Adopt(mem cl.Mem, layout plan.Layout, token *ownership.Token) *Memory {
	return &Memory{mem: mem, layout: layout, token: token}
}

// Allocate makes an image or a buffer with undefined contents. On a CPU it has guard pages.
func (c *Context) Allocate(layout plan.Layout, access cl.Access) (mem cl.Mem, err error) {
	switch {
	case layout.Storage == plan.Image && c.Device.CPU:
		mem, err = c.CL.NewGuardedImage(layout.Size, ImageFormat(layout.Format), layout.Bytes(), access)
	case layout.Storage == plan.Image:
		mem, err = c.CL.NewImage(layout.Size, ImageFormat(layout.Format), access)
	case c.Device.CPU:
		mem, err = c.CL.NewGuardedBuffer(layout.Bytes(), access)
	default:
		mem, err = c.CL.NewBuffer(layout.Bytes(), access)
	}
	if err != nil {
		return mem, fmt.Errorf("cannot allocate %d MiB on %s: %w", layout.Bytes()>>20, c.Device.Name, err)
	}
	return mem, nil
}

// allocateLike allocates scratch memory that m can be copied to. An image gets m's actual format, because a driver may
// present GL's RGBA8 as CL_BGRA, and OpenCL copies only between images of the same format.
func (c *Context) allocateLike(m *Memory, l plan.Layout) (*Memory, error) {
	if l.Storage == plan.Image {
		if native := m.mem.Describe().Format; native != ImageFormat(l.Format) {
			mem, err := c.CL.NewShaped(cl.ShapeOf(l.Size, native))
			return Adopt(mem, l, nil), err
		}
	}
	mem, err := c.Allocate(l, cl.ReadWrite)
	return Adopt(mem, l, nil), err
}

// Handle returns the handle for use in a command, and an error if OpenCL may not use the memory now.
func (m *Memory) Handle() (cl.Mem, error) { return m.mem, m.token.UseInCL() }

// hostMemory returns the host memory that the handle was made over, or nil.
func (m *Memory) hostMemory() []byte {
	if !m.hostKnown {
		m.host = m.mem.Host(m.layout.Bytes())
		m.hostKnown = true
	}
	return m.host
}

// Zero queues a command that clears the memory. On a CPU it may instead wait for the queue and clear the memory itself.
func (c *Context) Zero(m *Memory) error {
	mem, err := m.Handle()
	switch {
	case err != nil:
		return err
	case m.layout.Storage == plan.Image && c.lowering != loweringOff && m.hostMemory() != nil:
		// PoCL fills an image with one call for each pixel, which is far slower than this.
		err = c.Queue.Finish()
		if err == nil {
			clear(m.hostMemory())
		}
		return err
	case m.layout.Storage == plan.Image:
		return c.Queue.ZeroImage(mem, m.layout.Size)
	}
	return c.Queue.ZeroBuffer(mem, m.layout.Bytes())
}

// copy queues a copy between two images, or two buffers, of the same layout.
func (c *Context) copy(from, to *Memory) error {
	if err := cmp.Or(from.token.UseInCL(), to.token.UseInCL()); err != nil {
		return err
	}
	if from.layout.Storage == plan.Image {
		return c.Queue.CopyImage(from.mem, to.mem, from.layout.Size)
	}
	return c.Queue.CopyBuffer(from.mem, to.mem, min(from.layout.Bytes(), to.layout.Bytes()), nil)
}

// Write replaces a whole image, or the start of a buffer, and waits until that is done.
func (c *Context) Write(m *Memory, data []byte) error {
	mem, err := m.Handle()
	switch {
	case err != nil:
		return err
	case m.layout.Storage == plan.Image:
		return c.Queue.WriteImage(mem, m.layout.Size, data)
	}
	return c.Queue.WriteBuffer(mem, data)
}

// Read copies a whole image, or a buffer from an offset on, to the host, and waits until that is done.
func (c *Context) Read(m *Memory, from int, data []byte) error {
	mem, err := m.Handle()
	switch {
	case err != nil:
		return err
	case m.layout.Storage == plan.Image:
		return c.Queue.ReadImage(mem, m.layout.Size, data)
	}
	return c.Queue.ReadBufferAt(mem, from, data)
}

// Close frees the memory. No queued command may be using it, because the driver does not know which memory a lowered
// kernel uses, and so would not keep the memory alive.
func (m *Memory) Close() { m.mem.Close() }
