package rawroute

import (
	"errors"
	"fmt"
	"slices"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/interop/internal/rawgl"
	"example.com/kernelscope/interop/internal/vulkan"
	"example.com/kernelscope/render"
)

// SharedObject is a GL object together with the OpenCL memory that corresponds to it.
type SharedObject struct {
	*rawgl.Object
	Mem cl.Mem

	conn     *Connection
	shape    cl.Shape
	readOnly bool           // the specification does not let OpenCL write it
	imported *render.Memory // on the external route, GL's import of the memory
	memory   *vulkan.Memory // on the external route, the allocation
}

// Share makes a GL object and its OpenCL memory, in the way that the route requires.
func (c *Connection) Share(t rawgl.Target, f rawgl.Format) (_ *SharedObject, err error) {
	o := &SharedObject{conn: c, shape: cl.Shape{Type: t.Type, Size: t.Size}, readOnly: t.Multisample() || f.Stencil}
	if f.Mapped != nil {
		o.shape.Format = f.Mapped[0]
	}

	route := c.route()
	switch {
	case route == interop.Share:
		err = o.createShared(t, f)
	case o.readOnly || f.Mapped == nil || route == interop.External && (!t.Whole() || f.Vulkan == 0):
		return nil, Absent(fmt.Errorf("the %s route has no form of it", route))
	case !c.supports(o.shape.Format):
		return nil, Absent(errors.New("the device has no images of this format"))
	case route == interop.External:
		err = o.createImported(t, f)
	default:
		err = o.createSeparate(t, f)
	}
	if err != nil {
		o.Close()
		return nil, err
	}
	return o, nil
}

func (c *Connection) supports(f cl.ImageFormat) bool {
	return slices.Contains(c.Bridge.CL.CL.ImageFormats(), f)
}

// createShared makes the object on the share route. A refusal that the specification allows counts as ErrAbsent.
func (o *SharedObject) createShared(t rawgl.Target, f rawgl.Format) (err error) {
	c := o.conn
	o.Object, err = rawgl.New(t, f)
	if err != nil {
		return Absent(err)
	}
	render.Finish()
	err = c.wrapped(o.fromGL)
	switch {
	case err == nil:
		return nil
	case t.Multisample() && !c.Device.HasExtension(rawgl.MultisampleExtension):
		return Absent(errors.New("the device lacks " + rawgl.MultisampleExtension))
	case f.Mapped == nil:
		return Absent(fmt.Errorf("the specification maps no such format, and %w", err))
	case f.Depth && !c.Device.HasExtension(rawgl.DepthExtension):
		return Absent(errors.New("the device lacks " + rawgl.DepthExtension))
	case t.Level > 0:
		return Absent(fmt.Errorf("a driver may refuse levels above 0, and %w", err))
	case !t.Multisample() && !f.Stencil && !slices.ContainsFunc(f.Mapped, c.supports):
		return Absent(errors.New("the device has no images of this format"))
	}
	return err
}

func (o *SharedObject) fromGL() (err error) {
	context := o.conn.Bridge.CL.CL
	access := cl.ReadWrite
	if o.readOnly {
		access = cl.ReadOnly
	}
	t := o.Target
	switch {
	case t.Type == cl.MemBuffer:
		o.Mem, err = context.FromGLBuffer(o.Buffer, access)
	case t.Renderbuffer():
		o.Mem, err = context.FromGLRenderbuffer(o.Name, access)
	default:
		o.Mem, err = context.FromGLLevel(o.Name, t.SharedTarget(), t.Level, access)
	}
	return err
}

// createSeparate makes the object on the copy route, where GL and OpenCL each have their own storage.
func (o *SharedObject) createSeparate(t rawgl.Target, f rawgl.Format) (err error) {
	o.Object, err = rawgl.New(t, f)
	if err != nil {
		return Absent(err)
	}
	context := o.conn.Bridge.CL.CL
	if !t.BufferBacked() {
		o.Mem, err = context.NewShaped(o.shape)
		return err
	}
	o.Mem, err = context.NewBuffer(o.Bytes(), cl.ReadWrite)
	if err != nil {
		return err
	}
	return o.attachBufferImage()
}

// attachBufferImage makes the image of a buffer texture on top of the buffer in Mem. It does nothing for other targets.
func (o *SharedObject) attachBufferImage() (err error) {
	if o.shape.Type == cl.MemImage1DBuffer {
		o.shape.Buffer = o.Mem
		o.Mem, err = o.conn.Bridge.CL.CL.NewShaped(o.shape)
	}
	return err
}

// createImported makes the object on the external route: Vulkan allocates the memory, and GL and OpenCL import it.
func (o *SharedObject) createImported(t rawgl.Target, f rawgl.Format) error {
	c := o.conn
	bytes := (&rawgl.Object{Target: t, Format: f}).Bytes()

	imports, err := c.Device.External()
	if err == nil && c.vulkan == nil {
		c.vulkan, err = vulkan.Open(c.GL.UUID, c.GL.DriverUUID)
	}
	if err != nil {
		return err
	}

	// Allocate in Vulkan.
	linearImage := imports.AssumesLinear() && !t.BufferBacked()
	if linearImage {
		if t.Type != cl.MemImage2D {
			return Absent(errors.New("the device assumes linear tiling, which Vulkan need offer only for 2D images"))
		}
		c.vulkan.Tiling = vulkan.Linear
	}
	dims := t.Dims()
	size := t.Size
	layers := 1
	if t.Type == cl.MemImage1DArray || t.Type == cl.MemImage2DArray {
		dims--
		layers = size[dims]
		size[dims] = 1
	}
	if t.BufferBacked() {
		o.memory, err = c.vulkan.NewBuffer(bytes)
	} else {
		o.memory, err = c.vulkan.NewShaped(dims, size, layers, f.Vulkan)
	}
	if err != nil {
		return err
	}

	// Import into GL.
	err = vulkan.ExportTo(o.memory.Export, func(fd int) (err error) {
		o.imported, err = render.ImportMemory(fd, o.memory.Bytes(), o.memory.Dedicated())
		return err
	})
	if err == nil {
		o.imported.Linear = linearImage
		o.shape.RowPitch = o.memory.RowPitch()
		o.Object, err = rawgl.Import(t, f, o.imported)
	}
	if err != nil {
		return err
	}

	// Import into OpenCL.
	err = vulkan.ExportTo(o.memory.Export, func(fd int) (err error) {
		if t.BufferBacked() {
			o.Mem, err = imports.ImportBuffer(c.Bridge.CL.CL, fd, bytes, cl.ReadWrite)
		} else {
			o.Mem, err = imports.ImportShaped(c.Bridge.CL.CL, fd, o.shape)
		}
		return err
	})
	if err != nil {
		return err
	}
	return o.attachBufferImage()
}

// Close waits for both sides, and then frees the OpenCL memory before the GL object.
func (o *SharedObject) Close() {
	_ = o.conn.Bridge.Drain()
	o.Mem.Close()
	o.shape.Buffer.Close()
	if o.Object != nil {
		o.Object.Close()
	}
	o.imported.Close()
	if o.memory != nil {
		o.memory.Close()
	}
}
