package compute

import (
	"cmp"
	"fmt"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/sys/ownership"
)

// Memory is an image or buffer that kernels use. If it is shared with GL, every use checks that it is acquired.
type Memory struct {
	mem    cl.Mem
	layout plan.Layout
	token  *ownership.Token

	host  []byte // see inHost
	asked bool
}

// Adopt takes over a handle. The token is nil for memory that is not shared.
func Adopt(mem cl.Mem, layout plan.Layout, token *ownership.Token) *Memory {
	return &Memory{mem: mem, layout: layout, token: token}
}

// Allocate makes a handle with undefined contents.
func (c *Context) Allocate(layout plan.Layout, access cl.Access) (mem cl.Mem, err error) {
	switch {
	case layout.Storage == plan.Cube:
		mem, err = c.CL.NewCube(layout.Size.W)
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

// standIn is Allocate for memory that takes copies of m. A driver may show GL's RGBA8 as CL_BGRA,
// and copies neither convert nor allow a change of format.
func (c *Context) standIn(m *Memory, l plan.Layout) (*Memory, error) {
	if l.Storage == plan.Image {
		if native := m.mem.Describe().Format; native != ImageFormat(l.Format) {
			mem, err := c.CL.NewShaped(cl.Shape{Type: cl.MemImage2D, Format: native, Size: [3]int{l.Size.W, l.Size.H, 1}})
			return Adopt(mem, l, nil), err
		}
	}
	mem, err := c.Allocate(l, cl.ReadWrite)
	return Adopt(mem, l, nil), err
}

// Handle returns the memory for use in a command.
func (m *Memory) Handle() (cl.Mem, error) { return m.mem, m.token.UseInCL() }

// inHost returns the host memory that the handle was made over, or nil.
func (m *Memory) inHost() []byte {
	if !m.asked {
		m.host = m.mem.Host(m.layout.Bytes())
		m.asked = true
	}
	return m.host
}

// Zero queues the clearing of the memory, or on a CPU may wait and do it.
func (c *Context) Zero(m *Memory) error {
	mem, err := m.Handle()
	switch {
	case err != nil:
		return err
	case m.layout.Storage == plan.Image && c.lowering != "off" && m.inHost() != nil: // PoCL fills an image by a call for each pixel
		err = c.Queue.Finish()
		if err == nil {
			clear(m.inHost())
		}
		return err
	case m.layout.Storage == plan.Image:
		return c.Queue.ZeroImage(mem, m.layout.Size)
	}
	return c.Queue.ZeroBuffer(mem, m.layout.Bytes())
}

// copy queues a copy between memories of one layout.
func (c *Context) copy(from, to *Memory) error {
	if err := cmp.Or(from.token.UseInCL(), to.token.UseInCL()); err != nil {
		return err
	}
	if from.layout.Storage == plan.Image {
		return c.Queue.CopyImage(from.mem, to.mem, from.layout.Size)
	}
	return c.Queue.CopyBuffer(from.mem, to.mem, min(from.layout.Bytes(), to.layout.Bytes()))
}

// Write replaces an image, or the start of a buffer, and waits for it.
func (c *Context) Write(m *Memory, data []byte) error {
	mem, err := m.Handle()
	switch {
	case err != nil:
		return err
	case m.layout.Storage == plan.Cube:
		return c.Queue.WriteCube(mem, m.layout.Size.W, data)
	case m.layout.Storage == plan.Image:
		return c.Queue.WriteImage(mem, m.layout.Size, data)
	}
	return c.Queue.WriteBuffer(mem, data)
}

// Read copies a whole image, or a buffer from an offset, and waits for it.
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

// Close frees the memory. No queued command may use it, since the driver does not see a lowered kernel do so.
func (m *Memory) Close() { m.mem.Close() }
