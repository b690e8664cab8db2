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

// Object is an image or a buffer that kernels can use. If it has a GL name, GL and OpenCL take turns with it.
type Object struct {
	bridge *Bridge
	label  string
	name   uint32
	layout plan.Layout
	access Access
	memory *compute.Memory // nil once closed
	shared *interop.Object // nil if GL has no part in it
	source *dlpack.Tensor  // that it wraps
	views  atomic.Int32
}

// Access is what kernels do with an object. On a route that copies, ReadOnly and WriteOnly each save one direction.
type Access int

// The kinds of access.
const (
	ReadWrite Access = iota
	ReadOnly
	WriteOnly // kernels write all of it, so what GL writes there need not reach them
)

// Format is an image's channels and their type, as GL names them.
type Format string

// The formats of textures.
const (
	RGBA8   Format = "rgba8"
	RGBA16  Format = "rgba16"
	RGBA16F Format = "rgba16f"
	RGBA32F Format = "rgba32f"
)

// Transfer is what Acquire and Release do with an object's contents.
type Transfer string

// The transfers.
const (
	InPlace    Transfer = "in place"
	DeviceCopy Transfer = "copied on the device"
	HostCopy   Transfer = "copied through host memory"
)

func (o *Object) String() string { return o.label }

// Name is the GL texture or buffer. It is 0 for memory that only OpenCL has, and after Close.
func (o *Object) Name() uint32 { return o.name }

// Mem is the cl_mem, or nil after Close. It stays the object's, and is for use only in OpenCL's turn.
func (o *Object) Mem() unsafe.Pointer {
	if o.memory == nil {
		return nil
	}
	mem, _ := o.memory.Handle()
	return mem.Pointer()
}

// Size is an image's size in pixels, and zero for a buffer.
func (o *Object) Size() (width, height int) {
	if !o.image() {
		return 0, 0
	}
	return o.layout.Size.W, o.layout.Size.H
}

// Format is an image's format, and empty for a buffer.
func (o *Object) Format() Format {
	if !o.image() {
		return ""
	}
	return Format(o.layout.Format.String())
}

// Bytes is the size of the contents.
func (o *Object) Bytes() int { return o.layout.Bytes() }

// Transfer says what a handover of this object really costs.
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

func (o *Object) image() bool { return o.layout.Storage == plan.Image }

func (o *Object) acquired() bool { return slices.Contains(o.bridge.held, o) }

// intact catches what the program has done to the object by its GL name.
func (o *Object) intact() (err error) {
	if texture, buffer := o.shared.Front(); texture != nil {
		err = texture.Intact()
	} else {
		err = buffer.Intact()
	}
	if err != nil {
		return fmt.Errorf("%v: %w", o, err)
	}
	return nil
}

func (o *Object) do(verb string, work func() error) error {
	return o.bridge.do(verb+" "+o.label, func() error {
		if o.memory == nil {
			return fmt.Errorf("it %w", ErrClosed)
		}
		return work()
	})
}

// Close frees what the bridge has made, and leaves alive what it has wrapped. Closing twice is harmless.
// It fails while the object is acquired, or a View of it is alive.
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
	case o.acquired():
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
