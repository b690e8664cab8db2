package bridge

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/interop/dlpack"
)

// View waits for the queued kernels, and returns the start of a buffer as a kDLOpenCL tensor without a copy: Data is
// the cl_mem. A shared buffer must be acquired. Release and Close fail with ErrInUse until the tensor is deleted, which
// may happen on any thread.
func (o *Object) View(kind dlpack.Type, shape ...int) (*dlpack.Tensor, error) {
	t := &dlpack.Tensor{Device: dlpack.OpenCL, Type: kind, Shape: slices.Clone(shape), ReadOnly: o.access == ReadOnly}
	err := o.do("view", func() error {
		t.Data = o.Mem()
		t.DeviceID = compute.Number(o.bridge.inner.CL.Device)
		bytes, err := t.Bytes()
		switch {
		case o.isImage():
			return errors.New("a tensor cannot describe an image's layout on the device; " +
				"use Read, or copy it to a buffer in a kernel")
		case o.shared != nil && !o.isAcquired():
			return ErrNotAcquired
		case err != nil:
			return err
		case bytes > o.Bytes():
			return fmt.Errorf("%v of %v takes %d bytes, and it has %d", shape, kind, bytes, o.Bytes())
		}
		return o.bridge.finish()
	})
	if err != nil {
		return nil, err
	}
	o.views.Add(1)
	t.Deleter = sync.OnceFunc(func() { o.views.Add(-1) })
	return t, nil
}

// WrapTensor is like WrapMem, for a compact kDLOpenCL tensor. A tensor with an offset becomes a sub-buffer. The
// producer's work on the tensor must have finished. On success the object takes the tensor over and leaves t empty,
// and closing the object calls the tensor's deleter.
func (b *Bridge) WrapTensor(t *dlpack.Tensor) (*Object, error) {
	return b.addObject("wrap a tensor", func(o *Object) error {
		bytes, err := t.Bytes()
		switch {
		case err != nil:
			return err
		case t.Device != dlpack.OpenCL:
			return fmt.Errorf("it is on %v; WrapTensor takes %v, and Object.Write takes %v",
				t.Device, dlpack.OpenCL, dlpack.CPU)
		case bytes == 0:
			return fmt.Errorf("its shape %v is empty", t.Shape)
		case !t.Compact():
			return fmt.Errorf("its strides %v are not compact for the shape %v", t.Strides, t.Shape)
		}

		mem, whole, err := b.retain(t.Data)
		if err != nil {
			return err
		}
		defer mem.Close()
		switch {
		case whole.Format != (pixel.Format{}):
			return errors.New("its cl_mem is an image, not a buffer")
		case bytes > whole.Bytes()-t.Offset:
			return fmt.Errorf("its %d bytes at offset %d reach past its cl_mem of %d", bytes, t.Offset, whole.Bytes())
		}

		part, err := mem.From(b.inner.CL.Device, t.Offset, bytes)
		if err != nil {
			return err
		}
		o.adopt(part, plan.BytesLayout(bytes))
		if t.ReadOnly {
			o.access = ReadOnly
		}
		o.source = new(*t)
		*t = dlpack.Tensor{}
		return nil
	})
}
