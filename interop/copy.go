package interop

import (
	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/interop/internal/memcopy"
	"example.com/kernelscope/render"
)

// copyRoute keeps a separate copy of each object in OpenCL, and transfers only what the other side has written:
//
//	texture or VBO <-> mapped pixel buffer <-> [pinned memory] <-> image or buffer
//
// OpenCL cannot tell that GL's mapping is pinned, so a device with memory of its own takes the step in brackets.
// On a CPU, an image lives in the mapping itself. A buffer does not, because it needs its guard pages.
type copyRoute struct {
	context *compute.Context
	pinned  cl.Pinned
}

func newCopyRoute(_ *render.Context, context *compute.Context, info *Info) (route, error) {
	info.Sync = Finish
	return &copyRoute{context: context}, nil
}

func (c *copyRoute) create(o *Object) (err error) {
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
		if mapped, err := o.staging.Bytes(); err == nil && isAligned(mapped) {
			o.inPlace = true
			o.mem, err = c.context.CL.NewImageOver(mapped, o.layout.Size, compute.ImageFormat(o.layout.Format), o.access)
			return err
		}
	}
	o.mem, err = c.context.Allocate(o.layout, o.access)
	return err
}

// transferMemory returns the host memory that OpenCL copies to and from, and reports whether that is the mapping itself.
func (c *copyRoute) transferMemory(mapped []byte) (host []byte, direct bool) {
	if len(c.pinned.Bytes) < len(mapped) {
		return mapped, true
	}
	return c.pinned.Bytes[:len(mapped)], false
}

func (c *copyRoute) acquire(h *heldObjects) error {
	// Queue all of GL's downloads before waiting for the first.
	for _, o := range h.objects {
		if o.token.Changed && !o.usesHostMemory() {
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

func (c *copyRoute) toOpenCL(o *Object) error {
	mapped, err := o.staging.Bytes()
	if err != nil || o.inPlace {
		return err
	}
	host, direct := c.transferMemory(mapped)
	if !direct {
		memcopy.Copy(host, mapped)
	}
	if o.Texture != nil {
		return c.context.Queue.WriteImage(o.mem, o.layout.Size, host)
	}
	return c.context.Queue.WriteBuffer(o.mem, host)
}

func (c *copyRoute) release(h *heldObjects) error {
	if c.context.Device.WorksInPlace() {
		if err := c.context.Queue.Finish(); err != nil {
			return err
		}
	}
	for _, o := range h.objects {
		switch {
		case o.access == cl.ReadOnly || o.usesHostMemory():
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

func (c *copyRoute) toGL(o *Object) error {
	mapped, err := o.staging.Bytes()
	if err != nil {
		return err
	}
	host, direct := c.transferMemory(mapped)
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

func (c *copyRoute) close() { c.pinned.Close() }
