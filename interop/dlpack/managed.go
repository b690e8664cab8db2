package dlpack

// #include "abi.h"
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/cgo"
	"unsafe"
)

// Export passes the tensor on as a DLManagedTensorVersioned*. The consumer must call its deleter once, on any thread.
// Data may be Go memory, which stays pinned until then. On success the Tensor is left empty.
func (t *Tensor) Export() (unsafe.Pointer, error) {
	return t.export(func(head C.ks_tensor, owner C.uintptr_t) (unsafe.Pointer, *C.ks_tensor) {
		var flags C.uint64_t
		if t.ReadOnly {
			flags = C.ks_read_only
		}
		m := C.ks_new_versioned(head, owner, flags)
		return unsafe.Pointer(m), &m.tensor
	})
}

// ExportLegacy is like Export, for the DLManagedTensor* of DLPack before 1.0. That form cannot be read-only.
func (t *Tensor) ExportLegacy() (unsafe.Pointer, error) {
	if t != nil && t.ReadOnly {
		return nil, errors.New("a DLManagedTensor cannot say that it is read-only; use Export")
	}
	return t.export(func(head C.ks_tensor, owner C.uintptr_t) (unsafe.Pointer, *C.ks_tensor) {
		m := C.ks_new_legacy(head, owner)
		return unsafe.Pointer(m), &m.tensor
	})
}

// exported is what Go keeps for a tensor while C owns it.
type exported struct {
	data    runtime.Pinner
	deleter func()
}

func (t *Tensor) export(allocate func(C.ks_tensor, C.uintptr_t) (unsafe.Pointer, *C.ks_tensor)) (unsafe.Pointer, error) {
	bytes, err := t.Bytes()
	if err != nil {
		return nil, err
	}
	if bytes == 0 { // DLPack asks that an empty tensor has no data
		t.Data = nil
		t.Offset = 0
	}

	kept := &exported{deleter: t.Deleter}
	kept.data.Pin(t.Data)
	code, bits, lanes := t.Type.parts()
	head := C.ks_tensor{
		data:       t.Data,
		offset:     C.uint64_t(t.Offset),
		device:     C.int32_t(t.Device),
		device_id:  C.int32_t(t.DeviceID),
		dimensions: C.int32_t(len(t.Shape)),
		code:       C.uint8_t(code),
		bits:       C.uint8_t(bits),
		lanes:      C.uint16_t(lanes),
	}
	managed, tensor := allocate(head, C.uintptr_t(cgo.NewHandle(kept)))

	shape := unsafe.Slice(tensor.shape, len(t.Shape))
	strides := unsafe.Slice(tensor.strides, len(t.Shape))
	compact := 1
	for i := len(t.Shape) - 1; i >= 0; i-- {
		shape[i] = C.int64_t(t.Shape[i])
		strides[i] = C.int64_t(compact)
		compact *= t.Shape[i]
		if t.Strides != nil {
			strides[i] = C.int64_t(t.Strides[i])
		}
	}
	*t = Tensor{}
	return managed, nil
}

//export kernelscopeTensorDeleted
func kernelscopeTensorDeleted(owner C.uintptr_t) {
	handle := cgo.Handle(owner)
	kept := handle.Value().(*exported)
	handle.Delete()
	kept.data.Unpin()
	if kept.deleter != nil {
		kept.deleter()
	}
}

var errNil = errors.New("the managed tensor is a null pointer")

// Import takes over a DLManagedTensorVersioned*. Closing the Tensor calls its deleter. If Import fails, it calls the
// deleter itself.
func Import(managed unsafe.Pointer) (*Tensor, error) {
	m := (*C.ks_versioned)(managed)
	if m == nil {
		return nil, errNil
	}
	deleter := func() { C.ks_delete_versioned(m) }
	if m.major != C.ks_major {
		defer deleter()
		return nil, fmt.Errorf("the tensor is of DLPack %d.%d, not %d.x", m.major, m.minor, C.ks_major)
	}
	return adopt(&m.tensor, m.flags&C.ks_read_only != 0, deleter)
}

// ImportLegacy is like Import, for a DLManagedTensor*.
func ImportLegacy(managed unsafe.Pointer) (*Tensor, error) {
	m := (*C.ks_legacy)(managed)
	if m == nil {
		return nil, errNil
	}
	return adopt(&m.tensor, false, func() { C.ks_delete_legacy(m) })
}

// adopt converts a DLTensor to a Tensor. It calls the deleter if the tensor is not valid.
func adopt(c *C.ks_tensor, readOnly bool, deleter func()) (*Tensor, error) {
	if c.dimensions < 0 || c.dimensions > 0 && c.shape == nil {
		defer deleter()
		return nil, fmt.Errorf("the tensor has %d dimensions and no shape to match", c.dimensions)
	}

	list := func(first *C.int64_t) (values []int) {
		if first != nil {
			for _, v := range unsafe.Slice(first, c.dimensions) {
				values = append(values, int(v))
			}
		}
		return values
	}
	t := &Tensor{
		Data:     c.data,
		Offset:   int(c.offset),
		Device:   Device(c.device),
		DeviceID: int(c.device_id),
		Type:     Type(c.code) | Type(c.bits)<<8 | Type(c.lanes)<<16,
		Shape:    list(c.shape),
		Strides:  list(c.strides),
		ReadOnly: readOnly,
		Deleter:  deleter,
	}
	if _, err := t.Bytes(); err != nil {
		t.Close()
		return nil, err
	}
	return t, nil
}
