package bridge

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/interop"
)

// NewTexture makes a shared GL_TEXTURE_2D with one level, filled with zeros. GL owns it until it is acquired.
func (b *Bridge) NewTexture(width, height int, format Format, access Access) (*Object, error) {
	return b.addShared("make a texture", access, func(writes bool) (*interop.Object, error) {
		if formats := []Format{RGBA8, RGBA16, RGBA16F, RGBA32F}; !slices.Contains(formats, format) {
			return nil, fmt.Errorf("the format %q is none of %q", format, formats)
		}
		layout := plan.Layout{Size: pixel.Size{W: width, H: height}}
		layout.Format, _ = pixel.ParseFormat(string(format))
		if err := layout.Size.Check(); err != nil {
			return nil, err
		}
		return b.newZeroed("the texture", layout, writes)
	})
}

// NewBuffer makes a shared GL buffer filled with zeros. GL owns it until it is acquired.
func (b *Bridge) NewBuffer(bytes int, access Access) (*Object, error) {
	return b.addShared("make a buffer", access, func(writes bool) (*interop.Object, error) {
		if bytes < 1 {
			return nil, fmt.Errorf("its size is %d bytes, and must be at least 1", bytes)
		}
		return b.newZeroed("the buffer", plan.BytesLayout(bytes), writes)
	})
}

// WrapTexture shares level 0 of the caller's own GL_TEXTURE_2D, which must be complete and have one of the four
// formats. The caller keeps the texture, but may not delete it or give it new storage before the object is closed.
func (b *Bridge) WrapTexture(name uint32, access Access) (*Object, error) {
	return b.addShared(fmt.Sprint("wrap texture ", name), access, func(writes bool) (*interop.Object, error) {
		same := func(o *Object) bool { return o.shared != nil && o.isImage() && o.name == name }
		if err := b.checkNotWrapped(same); err != nil {
			return nil, err
		}
		return b.inner.BorrowTexture("its OpenCL image", name, writes)
	})
}

// WrapBuffer is like WrapTexture, for a GL buffer.
func (b *Bridge) WrapBuffer(name uint32, access Access) (*Object, error) {
	return b.addShared(fmt.Sprint("wrap buffer ", name), access, func(writes bool) (*interop.Object, error) {
		same := func(o *Object) bool { return o.shared != nil && !o.isImage() && o.name == name }
		if err := b.checkNotWrapped(same); err != nil {
			return nil, err
		}
		return b.inner.BorrowBuffer("its OpenCL buffer", name, writes)
	})
}

// checkNotWrapped refuses a second object for the same handle, because each object would track ownership separately.
func (b *Bridge) checkNotWrapped(same func(*Object) bool) error {
	if i := slices.IndexFunc(b.objects, same); i >= 0 {
		return fmt.Errorf("the bridge has it already, as %v; use that object, or close it first", b.objects[i])
	}
	return nil
}

func (b *Bridge) newZeroed(name string, layout plan.Layout, writes bool) (*interop.Object, error) {
	if device := b.inner.CL.Device; layout.Bytes() > device.MaxBytes {
		return nil, fmt.Errorf("%d bytes are past the limit of %d on %s", layout.Bytes(), device.MaxBytes, device.Name)
	}
	shared, err := b.inner.NewObject(name, layout, writes)
	if err != nil {
		return nil, err
	}
	if err := writeInGL(shared, make([]byte, layout.Bytes())); err != nil {
		shared.Close()
		return nil, err
	}
	return shared, nil
}

// addShared adds an object that is shared with GL. The create function is told whether kernels may write the object.
func (b *Bridge) addShared(what string, access Access, create func(writes bool) (*interop.Object, error)) (*Object, error) {
	return b.addObject(what, func(o *Object) (err error) {
		if access < ReadWrite || access > WriteOnly {
			return fmt.Errorf("the access %d is none of ReadWrite, ReadOnly and WriteOnly", access)
		}
		o.shared, err = create(access != ReadOnly)
		if err != nil {
			return err
		}

		o.access = access
		o.memory = o.shared.Memory
		if texture, buffer := o.shared.GLHalf(); texture != nil {
			o.name = texture.Name()
			o.layout = plan.Layout{Size: texture.Size(), Format: texture.Format()}
			o.label = fmt.Sprint("texture ", o.name)
		} else {
			o.name = buffer.Name()
			o.layout = plan.BytesLayout(buffer.Bytes())
			o.label = fmt.Sprint("buffer ", o.name)
		}
		return nil
	})
}

// addObject has fill set up a new object, and adds the object to the bridge if that succeeds.
func (b *Bridge) addObject(what string, fill func(*Object) error) (*Object, error) {
	o := &Object{bridge: b}
	err := b.do(what, func() error {
		if err := fill(o); err != nil {
			return err
		}
		b.objects = append(b.objects, o)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return o, nil
}

// WrapMem lets kernels use a cl_mem, either a buffer or a 2D image, that the caller has made in the context from Native.
// The object holds its own reference to the cl_mem until Close. It has no GL name, and needs no Acquire.
func (b *Bridge) WrapMem(mem unsafe.Pointer) (*Object, error) {
	return b.addObject(fmt.Sprintf("wrap cl_mem %p", mem), func(o *Object) error {
		same := func(o *Object) bool { return o.shared != nil && o.Mem() == mem }
		if err := b.checkNotWrapped(same); err != nil {
			return err
		}
		retained, layout, err := b.retain(mem)
		if err == nil {
			o.adopt(retained, layout)
		}
		return err
	})
}

// retain takes a reference to the caller's cl_mem and returns its layout. It refuses memory that the bridge cannot use.
func (b *Bridge) retain(native unsafe.Pointer) (mem cl.Mem, layout plan.Layout, err error) {
	if native == nil {
		return mem, layout, errors.New("it is a null pointer")
	}
	mem, err = cl.RetainMem(native)
	if err != nil {
		return mem, layout, err
	}

	info := mem.Describe()
	format, known := compute.PixelFormat(info.Format)
	switch {
	case info.Context != b.inner.CL.CL.Pointer():
		err = errors.New("it belongs to another cl_context; make it in the one from Bridge.Native")
	case info.Type == cl.MemBuffer:
		return mem, plan.BytesLayout(info.Bytes), nil
	case info.Type != cl.MemImage2D:
		err = errors.New("it is neither a buffer nor a 2D image")
	case !known:
		err = fmt.Errorf("its format is %v; use CL_R, CL_RG or CL_RGBA, with channels of 8, 16 or 32 bits", info.Format)
	default:
		return mem, plan.Layout{Size: pixel.Size{W: info.Width, H: info.Height}, Format: format}, nil
	}
	mem.Close()
	return mem, layout, err
}

// adopt makes o the owner of mem, and takes the object's access from the memory's flags.
func (o *Object) adopt(mem cl.Mem, layout plan.Layout) {
	o.label = fmt.Sprintf("cl_mem %p", mem.Pointer())
	o.layout = layout
	o.memory = compute.Adopt(mem, layout, nil)

	reads, writes := mem.Access()
	switch {
	case !writes:
		o.access = ReadOnly
	case !reads:
		o.access = WriteOnly
	}
}
