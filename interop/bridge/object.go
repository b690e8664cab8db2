package bridge

import (
	"fmt"
	"slices"
	"sync/atomic"
	"unsafe"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/interop/dlpack"
	"example.com/kernelscope/render"
)

// Object is an image or a buffer that kernels can use. If it has a GL name, OpenCL owns it between Acquire and Release,
// and GL owns it at all other times.
type Object struct {
	bridge *Bridge
	label  string
	name   uint32 // the GL name
	layout plan.Layout
	access Access
	memory *compute.Memory // nil once closed
	shared *interop.Object // nil if only OpenCL has the memory
	source *dlpack.Tensor  // the tensor that the object wraps, if any
	views  atomic.Int32    // the number of live tensors from View
}

// Access says what kernels do with an object. On a route that copies, ReadOnly and WriteOnly each save the copy in one
// direction.
type Access int

// The kinds of access.
const (
	ReadWrite Access = iota
	ReadOnly
	WriteOnly // kernels write the whole object, so what GL wrote there need not reach them
)

// Format names an image's channels and their type, as GL does.
type Format string

// The formats of textures.
const (
	RGBA8   Format = "rgba8"
	RGBA16  Format = "rgba16"
	RGBA16F Format = "rgba16f"
	RGBA32F Format = "rgba32f"
)

// Transfer says what Acquire and Release do with an object's contents.
type Transfer string

// The kinds of transfer, cheapest first.
const (
	InPlace    Transfer = "in place"
	DeviceCopy Transfer = "copied on the device"
	HostCopy   Transfer = "copied through host memory"
)

func (o *Object) String() string { return o.label }

// Name returns the GL name of the texture or buffer. It is 0 for memory that only OpenCL has, and after Close.
func (o *Object) Name() uint32 { return o.name }

// Mem returns the cl_mem, or nil after Close. The object keeps the handle, which may be used only while OpenCL owns
// the object.
func (o *Object) Mem() unsafe.Pointer {
	if o.memory == nil {
		return nil
	}
	mem, _ := o.memory.Handle()
	return mem.Pointer()
}

// Size returns an image's size in pixels, or zeros for a buffer.
func (o *Object) Size() (width, height int) {
	if !o.isImage() {
		return 0, 0
	}
	return o.layout.Size.W, o.layout.Size.H
}

// Format returns an image's format, or "" for a buffer.
func (o *Object) Format() Format {
	if !o.isImage() {
		return ""
	}
	return Format(o.layout.Format.String())
}

// Bytes returns the size of the contents.
func (o *Object) Bytes() int { return o.layout.Bytes() }

// Transfer returns what a handover really does with this object's contents, which determines its cost.
func (o *Object) Transfer() Transfer {
	info := o.bridge.info
	switch {
	case o.shared == nil:
	case info.Route == Copy || info.Emulated:
		return HostCopy
	case o.shared.Mirrored():
		return DeviceCopy
	}
	return InPlace
}

func (o *Object) isImage() bool { return o.layout.Storage == plan.Image }

func (o *Object) isAcquired() bool { return slices.Contains(o.bridge.acquired, o) }

// checkUnchanged returns an error if the caller has used the GL name to delete the object or give it new storage.
func (o *Object) checkUnchanged() (err error) {
	if texture, buffer := o.shared.GLHalf(); texture != nil {
		err = texture.CheckUnchanged()
	} else {
		err = buffer.CheckUnchanged()
	}
	if err != nil {
		return fmt.Errorf("%v: %w", o, err)
	}
	return nil
}

// do is like Bridge.do, and also refuses a closed object.
func (o *Object) do(verb string, work func() error) error {
	return o.bridge.do(verb+" "+o.label, func() error {
		if o.memory == nil {
			return fmt.Errorf("it %w", ErrClosed)
		}
		return work()
	})
}

// Close frees an object that the bridge made. A wrapped object stays alive for its owner. Closing twice is harmless.
// Close fails while the object is acquired or has a live View.
func (o *Object) Close() error {
	if o.bridge.closed.Load() || o.memory == nil {
		return nil
	}
	return o.bridge.do("close", o.close)
}

func (o *Object) close() error {
	b := o.bridge
	switch {
	case o.views.Load() > 0:
		return fmt.Errorf("%v: %w", o, ErrInUse)
	case o.isAcquired():
		return fmt.Errorf("%v: %w", o, ErrAcquired)
	}

	_ = b.finish()
	if b.fault != nil {
		return b.fault
	}

	if o.shared != nil {
		render.Finish()
		o.shared.Close()
	} else {
		o.memory.Close()
	}
	if o.source != nil {
		o.source.Close()
	}

	o.memory = nil
	o.name = 0
	b.objects = slices.DeleteFunc(b.objects, func(other *Object) bool { return other == o })
	return nil
}
