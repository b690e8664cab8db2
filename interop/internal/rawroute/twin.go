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

// Twin is a specimen and its OpenCL half.
type Twin struct {
	*rawgl.Specimen
	Mem cl.Mem

	rig      *Rig
	shape    cl.Shape
	readOnly bool // by the specification
	imported *render.Memory
	memory   *vulkan.Memory
}

// Share makes both halves of an object, in the way of the route.
func (r *Rig) Share(t rawgl.Target, f rawgl.Format) (_ *Twin, err error) {
	w := &Twin{rig: r, shape: cl.Shape{Type: t.Type, Size: t.Size}, readOnly: t.Multisample() || f.Stencil}
	if f.Mapped != nil {
		w.shape.Format = f.Mapped[0]
	}
	route := r.route()
	switch {
	case route == interop.Share:
		err = w.share(t, f)
	case w.readOnly || f.Mapped == nil || route == interop.External && (!t.Whole() || f.Vulkan == 0):
		return nil, Absent(fmt.Errorf("the %s route has no form of it", route))
	case !r.supports(w.shape.Format):
		return nil, Absent(errors.New("the device has no images of this format"))
	case route == interop.External:
		err = w.importBoth(t, f)
	default:
		err = w.allocateBoth(t, f)
	}
	if err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (r *Rig) supports(f cl.ImageFormat) bool {
	return slices.Contains(r.Bridge.CL.CL.ImageFormats(), f)
}

func (w *Twin) share(t rawgl.Target, f rawgl.Format) (err error) {
	r := w.rig
	w.Specimen, err = rawgl.New(t, f)
	if err != nil {
		return Absent(err)
	}
	render.Finish()
	err = r.aside(w.fromGL)
	switch {
	case err == nil:
		return nil
	case t.Multisample() && !r.Device.Lists(rawgl.MultisampleExtension):
		return Absent(errors.New("the device lacks " + rawgl.MultisampleExtension))
	case f.Mapped == nil:
		return Absent(fmt.Errorf("the specification maps no such format, and %w", err))
	case f.Depth && !r.Device.Lists(rawgl.DepthExtension):
		return Absent(errors.New("the device lacks " + rawgl.DepthExtension))
	case t.Level > 0:
		return Absent(fmt.Errorf("a driver may refuse levels above 0, and %w", err))
	case !t.Multisample() && !f.Stencil && !slices.ContainsFunc(f.Mapped, r.supports):
		return Absent(errors.New("the device has no images of this format"))
	}
	return err
}

func (w *Twin) fromGL() (err error) {
	context := w.rig.Bridge.CL.CL
	access := cl.ReadWrite
	if w.readOnly {
		access = cl.ReadOnly
	}
	t := w.Target
	switch {
	case t.Type == cl.MemBuffer:
		w.Mem, err = context.FromGLBuffer(w.Buffer, access)
	case t.Renderbuffer():
		w.Mem, err = context.FromGLRenderbuffer(w.Name, access)
	default:
		w.Mem, err = context.FromGLLevel(w.Name, t.Shared(), t.Level, access)
	}
	return err
}

func (w *Twin) allocateBoth(t rawgl.Target, f rawgl.Format) (err error) {
	w.Specimen, err = rawgl.New(t, f)
	if err != nil {
		return Absent(err)
	}
	context := w.rig.Bridge.CL.CL
	if !t.Linear() {
		w.Mem, err = context.NewShaped(w.shape)
		return err
	}
	w.Mem, err = context.NewBuffer(w.Bytes(), cl.ReadWrite)
	if err != nil {
		return err
	}
	return w.layOver()
}

// layOver puts a buffer texture's image over the buffer in Mem.
func (w *Twin) layOver() (err error) {
	if w.shape.Type == cl.MemImage1DBuffer {
		w.shape.Buffer = w.Mem
		w.Mem, err = w.rig.Bridge.CL.CL.NewShaped(w.shape)
	}
	return err
}

func (w *Twin) importBoth(t rawgl.Target, f rawgl.Format) error {
	r := w.rig
	bytes := (&rawgl.Specimen{Target: t, Format: f}).Bytes()
	imports, err := r.Device.External()
	if err == nil && r.vulkan == nil {
		r.vulkan, err = vulkan.Open(r.GL.UUID, r.GL.DriverUUID)
	}
	if err != nil {
		return err
	}
	linearImage := imports.AssumesLinear() && !t.Linear()
	if linearImage {
		if t.Type != cl.MemImage2D {
			return Absent(errors.New("the device assumes linear tiling, which Vulkan need offer only for 2D images"))
		}
		r.vulkan.Tiling = vulkan.Linear
	}
	dims := t.Dims()
	size := t.Size
	layers := 1
	if t.Type == cl.MemImage1DArray || t.Type == cl.MemImage2DArray {
		dims--
		layers = size[dims]
		size[dims] = 1
	}
	if t.Linear() {
		w.memory, err = r.vulkan.NewBuffer(bytes)
	} else {
		w.memory, err = r.vulkan.NewShaped(dims, size, layers, f.Vulkan)
	}
	if err != nil {
		return err
	}
	err = vulkan.Hand(w.memory.Export, func(fd int) (err error) {
		w.imported, err = render.ImportMemory(fd, w.memory.Bytes(), w.memory.Dedicated())
		return err
	})
	if err == nil {
		w.imported.Linear = linearImage
		w.shape.RowPitch = w.memory.RowPitch()
		w.Specimen, err = rawgl.Import(t, f, w.imported)
	}
	if err != nil {
		return err
	}
	err = vulkan.Hand(w.memory.Export, func(fd int) (err error) {
		if t.Linear() {
			w.Mem, err = imports.ImportBuffer(r.Bridge.CL.CL, fd, bytes, cl.ReadWrite)
		} else {
			w.Mem, err = imports.ImportShaped(r.Bridge.CL.CL, fd, w.shape)
		}
		return err
	})
	if err != nil {
		return err
	}
	return w.layOver()
}

// Close waits for both sides, and frees OpenCL's half and then GL's.
func (w *Twin) Close() {
	_ = w.rig.Bridge.Drain()
	w.Mem.Close()
	w.shape.Buffer.Close()
	if w.Specimen != nil {
		w.Specimen.Close()
	}
	w.imported.Close()
	if w.memory != nil {
		w.memory.Close()
	}
}
