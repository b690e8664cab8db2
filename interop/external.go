package interop

import (
	"cmp"
	"errors"
	"fmt"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/interop/internal/vulkan"
	"example.com/kernelscope/render"
)

// externalRoute has Vulkan allocate memory, which both GL and OpenCL import.
type externalRoute struct {
	context         *compute.Context
	imports         *cl.External
	vulkan          *vulkan.Device
	sync            Sync
	drawn, computed semaphore // GL signals drawn when it hands objects over, and OpenCL signals computed
}

// semaphore is one Vulkan semaphore, with the handle that each API has for it.
type semaphore struct {
	vulkan vulkan.Semaphore
	gl     *render.Semaphore
	cl     cl.Semaphore
}

// checkExternal returns an error if the route cannot work. It calls nothing that could abort the process.
func checkExternal(gl *render.Context, device cl.Device) (*cl.External, error) {
	imports, err := device.External()
	err = cmp.Or(err, gl.CheckImport())
	if err != nil {
		return nil, err
	}
	if device.UUID != gl.UUID {
		return nil, fmt.Errorf("%s is not the device that GL runs on", device.Name)
	}
	return imports, nil
}

func newExternalRoute(gl *render.Context, context *compute.Context, info *Info) (_ route, err error) {
	info.Sync = cmp.Or(info.Sync, Events)
	x := &externalRoute{context: context, sync: info.Sync}
	x.imports, err = checkExternal(gl, context.Device)
	if err != nil {
		return nil, err
	}
	x.vulkan, err = vulkan.Open(gl.UUID, gl.DriverUUID)
	if err != nil {
		return nil, err
	}

	if x.imports.AssumesLinear() {
		x.vulkan.Tiling = vulkan.Linear
		info.Reasons = append(info.Reasons, "images have linear tiling: the OpenCL device assumes that of imported memory")
	}
	if x.sync == Events {
		err = cmp.Or(x.openSemaphore(&x.drawn), x.openSemaphore(&x.computed))
	}
	if err != nil {
		x.close()
		return nil, err
	}
	return x, nil
}

// openSemaphore makes a Vulkan semaphore, and imports it into GL and OpenCL.
func (x *externalRoute) openSemaphore(s *semaphore) (err error) {
	s.vulkan, err = x.vulkan.NewSemaphore()
	if err != nil {
		return err
	}
	return cmp.Or(
		vulkan.ExportTo(s.vulkan.Export, func(fd int) (err error) {
			s.gl, err = render.ImportSemaphore(fd)
			return err
		}),
		vulkan.ExportTo(s.vulkan.Export, func(fd int) (err error) {
			s.cl, err = x.imports.ImportSemaphore(x.context.CL, fd)
			return err
		}))
}

func (x *externalRoute) create(o *Object) (err error) {
	// Allocate in Vulkan.
	var memory *vulkan.Memory
	image := o.layout.Storage == plan.Image
	if image {
		memory, err = x.vulkan.NewImage(o.layout.Size, o.layout.Format)
	} else {
		memory, err = x.vulkan.NewBuffer(o.layout.Bytes())
	}
	if err != nil {
		return err
	}
	var imported *render.Memory
	o.freeBacking = func() {
		imported.Close()
		memory.Close()
	}

	// Import into GL.
	err = vulkan.ExportTo(memory.Export, func(fd int) (err error) {
		imported, err = render.ImportMemory(fd, memory.Bytes(), memory.Dedicated())
		return err
	})
	switch {
	case err != nil:
	case image:
		imported.Linear = x.vulkan.Tiling == vulkan.Linear
		o.Texture, err = imported.NewTexture(o.layout.Size, o.layout.Format, &o.token)
	default:
		o.Buffer, err = imported.NewBuffer(o.layout.Bytes(), &o.token)
	}
	if err != nil {
		return err
	}

	// Import into OpenCL.
	return vulkan.ExportTo(memory.Export, func(fd int) (err error) {
		size := o.layout.Size
		switch {
		case imported.Linear && size.IsVolume():
			err = errors.New("the device takes imported images to be linear, which is supported only in 2D")
		case imported.Linear:
			shape := cl.Shape{Type: cl.MemImage2D, Format: compute.ImageFormat(o.layout.Format), Size: [3]int{size.W, size.H, 1}, RowPitch: memory.RowPitch()}
			o.mem, err = x.imports.ImportShaped(x.context.CL, fd, shape)
		case image:
			o.mem, err = x.imports.ImportImage(x.context.CL, fd, size, compute.ImageFormat(o.layout.Format), o.access)
		default:
			o.mem, err = x.imports.ImportBuffer(x.context.CL, fd, o.layout.Bytes(), o.access)
		}
		return err
	})
}

func (x *externalRoute) acquire(h *heldObjects) error {
	if x.sync == Finish {
		render.Finish()
	} else {
		x.drawn.gl.Signal(h.buffers, h.textures)
		if err := x.drawn.cl.Wait(x.context.Queue); err != nil {
			return err
		}
	}
	return x.imports.Acquire(x.context.Queue, h.mems)
}

func (x *externalRoute) release(h *heldObjects) error {
	queue := x.context.Queue
	released := x.imports.Release(queue, h.mems)
	if x.sync == Finish {
		return errors.Join(released, queue.Finish())
	}
	// If the signal was not queued, GL must not wait for it, or it would wait for ever.
	if err := cmp.Or(x.computed.cl.Signal(queue), queue.Flush()); err != nil {
		return errors.Join(released, err)
	}
	x.computed.gl.Wait(h.buffers, h.textures)
	return released
}

func (x *externalRoute) close() {
	for _, s := range []*semaphore{&x.drawn, &x.computed} {
		s.cl.Close()
		s.gl.Close()
		s.vulkan.Close()
	}
	x.vulkan.Close()
}
