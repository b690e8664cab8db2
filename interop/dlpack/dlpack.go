// Package dlpack exchanges tensors with other frameworks through DLPack's C structures. A [Tensor] is the Go form of
// such a structure. The package needs neither GL nor OpenCL; package bridge makes tensors from images and buffers.
package dlpack

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"unsafe"
)

// Device is a DLDeviceType.
type Device int32

// The devices whose tensors a bridge accepts.
const (
	CPU    Device = 1
	OpenCL Device = 4
)

func (d Device) String() string {
	switch d {
	case CPU:
		return "kDLCPU"
	case OpenCL:
		return "kDLOpenCL"
	}
	return fmt.Sprintf("device type %d", int32(d))
}

// Type is a DLDataType: code | bits<<8 | lanes<<16.
type Type uint32

const (
	codeInt   = 0
	codeUint  = 1
	codeFloat = 2
	oneLane   = 1 << 16
)

// The usual types.
const (
	Int8    Type = codeInt | 8<<8 | oneLane
	Int16   Type = codeInt | 16<<8 | oneLane
	Int32   Type = codeInt | 32<<8 | oneLane
	Int64   Type = codeInt | 64<<8 | oneLane
	Uint8   Type = codeUint | 8<<8 | oneLane
	Uint16  Type = codeUint | 16<<8 | oneLane
	Uint32  Type = codeUint | 32<<8 | oneLane
	Uint64  Type = codeUint | 64<<8 | oneLane
	Float16 Type = codeFloat | 16<<8 | oneLane
	Float32 Type = codeFloat | 32<<8 | oneLane
	Float64 Type = codeFloat | 64<<8 | oneLane
)

func (t Type) parts() (code, bits, lanes int) { return int(t & 0xff), int(t >> 8 & 0xff), int(t >> 16) }

// bytes returns the size of one element, or 0 if a lane is not a whole number of bytes.
func (t Type) bytes() int {
	_, bits, lanes := t.parts()
	if bits%8 != 0 {
		return 0
	}
	return bits / 8 * lanes
}

func (t Type) String() string {
	code, bits, lanes := t.parts()
	names := []string{"int", "uint", "float", "handle", "bfloat", "complex", "bool"}
	switch {
	case code >= len(names):
		return fmt.Sprintf("(code %d, %d bits, %d lanes)", code, bits, lanes)
	case lanes != 1:
		return fmt.Sprintf("%s%dx%d", names[code], bits, lanes)
	}
	return fmt.Sprint(names[code], bits)
}

// Tensor is a DLTensor together with its deleter. It has one owner, who must either call Close or pass the tensor on
// with Export.
type Tensor struct {
	Data     unsafe.Pointer // an address on the CPU; in OpenCL, a cl_mem
	Offset   int            // bytes from Data to the first element
	Device   Device
	DeviceID int
	Type     Type
	Shape    []int
	Strides  []int  // in elements; nil means compact, with the last index fastest
	ReadOnly bool   // consumers must not write the data
	Deleter  func() // if not nil, it is called once, on any thread, when the last owner is done
}

// Close calls the deleter and empties the tensor. After Close or Export it does nothing.
func (t *Tensor) Close() {
	deleter := t.Deleter
	*t = (Tensor{})
	if deleter != nil {
		deleter()
	}
}

// Bytes returns the size of all elements together, or an error that says why the tensor cannot be used.
func (t *Tensor) Bytes() (int, error) {
	if t == nil || t.Device == 0 {
		return 0, errors.New("the tensor has no device; it is nil, or was closed or exported")
	}
	bytes := t.Type.bytes()
	switch {
	case bytes == 0:
		return 0, fmt.Errorf("the tensor's type %v is no whole number of bytes", t.Type)
	case t.Strides != nil && len(t.Strides) != len(t.Shape):
		return 0, fmt.Errorf("the tensor has the shape %v but the strides %v", t.Shape, t.Strides)
	case t.Offset < 0:
		return 0, fmt.Errorf("the tensor's offset %d is negative", t.Offset)
	}

	for _, n := range t.Shape {
		if n < 0 || n > 0 && bytes > math.MaxInt/n {
			return 0, fmt.Errorf("the tensor's shape %v is negative or too large", t.Shape)
		}
		bytes *= n
	}
	if bytes > 0 && t.Data == nil {
		return 0, fmt.Errorf("the tensor has the shape %v but no data", t.Shape)
	}
	return bytes, nil
}

// Compact reports whether the elements are contiguous, with the last index varying fastest.
func (t *Tensor) Compact() bool {
	strided, _ := t.contiguousRun()
	return strided == 0 || slices.Contains(t.Shape, 0)
}

// contiguousRun splits the dimensions in two. It returns the number of leading dimensions that must be walked by their
// strides, and the number of contiguous elements that the remaining dimensions hold.
func (t *Tensor) contiguousRun() (strided, elements int) {
	strided = len(t.Shape)
	elements = 1
	for ; strided > 0; strided-- {
		n := t.Shape[strided-1]
		if strided <= len(t.Strides) && t.Strides[strided-1] != elements && n != 1 {
			break
		}
		elements *= n
	}
	return strided, elements
}
