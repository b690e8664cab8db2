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

// NewTexture makes a shared GL_TEXTURE_2D of zeros, with one level. GL has the first turn.
func (b *Bridge) NewTexture(width, height int, format Format, access Access) (*Object, error) {
	return b.share("make a texture", access, func(writes bool) (*interop.Object, error) {
		if formats := []Format{RGBA8, RGBA16, RGBA16F, RGBA32F}; !slices.Contains(formats, format) {
			return nil, fmt.Errorf("the format %q is none of %q", format, formats)
		}
		layout := plan.Layout{Size: pixel.Size{W: width, H: height}}
		layout.Format, _ = pixel.ParseFormat(string(format))
		if err := layout.Size.Check(); err != nil {
			return nil, err
		}
		return b.zeroed("the texture", layout, writes)
	})
}

// NewBuffer makes a shared GL buffer of zeros. GL has the first turn.
func (b *Bridge) NewBuffer(bytes int, access Access) (*Object, error) {
	return b.share("make a buffer", access, func(writes bool) (*interop.Object, error) {
		if bytes < 1 {
			return nil, fmt.Errorf("its size is %d bytes, and must be at least 1", bytes)
		}
		return b.zeroed("the buffer", plan.BytesLayout(bytes), writes)
	})
}

// WrapTexture shares level 0 of the program's own GL_TEXTURE_2D, which must be complete and have one of the four formats.
// The texture stays the program's, which may not delete it or give it new storage before Close.
func (b *Bridge) WrapTexture(name uint32, access Access) (*Object, error) {
	return b.share(fmt.Sprint("wrap texture ", name), access, func(writes bool) (*interop.Object, error) {
		if err := b.unknown(func(o *Object) bool { return o.shared != nil && o.image() && o.name == name }); err != nil {
			return nil, err
		}
		return b.inner.BorrowTexture("its OpenCL image", name, writes)
	})
}

// WrapBuffer is WrapTexture for a GL buffer.
func (b *Bridge) WrapBuffer(name uint32, access Access) (*Object, error) {
	return b.share(fmt.Sprint("wrap buffer ", name), access, func(writes bool) (*interop.Object, error) {
		if err := b.unknown(func(o *Object) bool { return o.shared != nil && !o.image() && o.name == name }); err != nil {
			return nil, err
		}
		return b.inner.BorrowBuffer("its OpenCL buffer", name, writes)
	})
}

// unknown refuses a second object for one handle, since each would keep its own turns.
func (b *Bridge) unknown(same func(*Object) bool) error {
	if i := slices.IndexFunc(b.objects, same); i >= 0 {
		return fmt.Errorf("the bridge has it already, as %v; use that object, or close it first", b.objects[i])
	}
	return nil
}

func (b *Bridge) zeroed(name string, layout plan.Layout, writes bool) (*interop.Object, error) {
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

func (b *Bridge) share(what string, access Access, create func(writes bool) (*interop.Object, error)) (*Object, error) {
	return b.add(what, func(o *Object) (err error) {
		if access < ReadWrite || access > WriteOnly {
			return fmt.Errorf("the access %d is none of ReadWrite, ReadOnly and WriteOnly", access)
		}
		o.shared, err = create(access != ReadOnly)
		if err != nil {
			return err
		}
		o.access = access
		o.memory = o.shared.Memory
		if texture, buffer := o.shared.Front(); texture != nil {
			o.name, o.layout = texture.Name(), plan.Layout{Size: texture.Size(), Format: texture.Format()}
			o.label = fmt.Sprint("texture ", o.name)
		} else {
			o.name, o.layout = buffer.Name(), plan.BytesLayout(buffer.Bytes())
			o.label = fmt.Sprint("buffer ", o.name)
		}
		return nil
	})
}

func (b *Bridge) add(what string, fill func(*Object) error) (*Object, error) {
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

// WrapMem lets kernels use a cl_mem, a buffer or 2D image, that the program has made in the context from Native.
// The object holds a reference of its own until Close. It has no GL name, and needs no Acquire.
func (b *Bridge) WrapMem(mem unsafe.Pointer) (*Object, error) {
	return b.add(fmt.Sprintf("wrap cl_mem %p", mem), func(o *Object) error {
		if err := b.unknown(func(o *Object) bool { return o.shared != nil && o.Mem() == mem }); err != nil {
			return err
		}
		retained, layout, err := b.retain(mem)
		if err == nil {
			o.adopt(retained, layout)
		}
		return err
	})
}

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

func (o *Object) adopt(mem cl.Mem, layout plan.Layout) {
	o.label, o.layout, o.memory = fmt.Sprintf("cl_mem %p", mem.Pointer()), layout, compute.Adopt(mem, layout, nil)
	reads, writes := mem.Access()
	switch {
	case !writes:
		o.access = ReadOnly
	case !reads:
		o.access = WriteOnly
	}
}
