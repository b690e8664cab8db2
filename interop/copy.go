package interop

import (
	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/interop/internal/memcopy"
	"example.com/kernelscope/render"
)

// copier keeps a twin of each object in OpenCL, and copies only what the other side has written:
//
//	texture or VBO <-> mapped pixel buffer <-> [pinned memory] <-> image or buffer
//
// OpenCL cannot tell that GL's mapping is pinned, so a device with memory of its own takes the bracketed step.
// On a CPU an image lies in the mapping itself. A buffer does not, since it needs its moat.
type copier struct {
	context *compute.Context
	pinned  cl.Pinned
}

func newCopy(context *compute.Context, info *Info) *copier {
	info.Sync = Finish
	return &copier{context: context}
}

func (c *copier) create(o *Object) (err error) {
	err = o.createInGL()
	if err != nil {
		return err
	}
	o.staging, err = render.NewStaging(o.Texture, o.Buffer)
	if err != nil {
		return err
	}
	if bytes := o.layout.Bytes(); !c.context.Device.HostMemory && bytes > len(c.pinned.Bytes) {
		c.pinned.Close()
		c.pinned, err = c.context.CL.NewPinned(c.context.Queue, bytes)
		if err != nil {
			return err
		}
	}
	if o.Texture != nil && c.context.Device.WorksInPlace() {
		if mapped, err := o.staging.Bytes(); err == nil && aligned(mapped) {
			o.inPlace = true
			o.mem, err = c.context.CL.NewImageOver(mapped, o.layout.Size, compute.ImageFormat(o.layout.Format), o.access)
			return err
		}
	}
	o.mem, err = c.context.Allocate(o.layout, o.access)
	return err
}

// near returns the host memory that OpenCL copies to and from, and whether that is the mapping itself.
func (c *copier) near(mapped []byte) (host []byte, direct bool) {
	if len(c.pinned.Bytes) < len(mapped) {
		return mapped, true
	}
	return c.pinned.Bytes[:len(mapped)], false
}

func (c *copier) acquire(h *held) error {
	for _, o := range h.objects {
		if o.token.Changed && !o.onLoan() {
			o.staging.Download()
		}
	}
	for _, o := range h.objects {
		if o.token.Changed || o.inPlace {
			if err := c.toOpenCL(o); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *copier) toOpenCL(o *Object) error {
	mapped, err := o.staging.Bytes()
	if err != nil || o.inPlace {
		return err
	}
	host, direct := c.near(mapped)
	if !direct {
		memcopy.Copy(host, mapped)
	}
	if o.Texture != nil {
		return c.context.Queue.WriteImage(o.mem, o.layout.Size, host)
	}
	return c.context.Queue.WriteBuffer(o.mem, host)
}

func (c *copier) release(h *held) error {
	if c.context.Device.WorksInPlace() {
		if err := c.context.Queue.Finish(); err != nil {
			return err
		}
	}
	for _, o := range h.objects {
		switch {
		case o.access == cl.ReadOnly || o.onLoan():
		case o.inPlace:
			o.staging.Upload()
		default:
			if err := c.toGL(o); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *copier) toGL(o *Object) error {
	mapped, err := o.staging.Bytes()
	if err != nil {
		return err
	}
	host, direct := c.near(mapped)
	if o.Texture != nil {
		err = c.context.Queue.ReadImage(o.mem, o.layout.Size, host)
	} else {
		err = c.context.Queue.ReadBuffer(o.mem, host)
	}
	if err != nil {
		return err
	}
	if !direct {
		memcopy.Copy(mapped, host)
	}
	o.staging.Upload()
	return nil
}

func (c *copier) close() { c.pinned.Close() }
