package dlpack

import (
	"fmt"
	"slices"
	"unsafe"
)

// Number is a Go type for which there is a DLPack Type.
type Number interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

func typeOf[T Number]() Type {
	var zero T
	code := Type(codeInt)
	switch {
	case T(1)/2 != 0: // only a float keeps the fraction
		code = codeFloat
	case zero-1 > 0: // only an unsigned integer wraps around
		code = codeUint
	}
	return code | Type(8*unsafe.Sizeof(zero))<<8 | oneLane
}

// Of makes a CPU tensor of the values, without a copy. If no shape is given, the tensor has one dimension.
// For half floats, pass their bits as uint16 and set Type to Float16.
func Of[T Number](values []T, shape ...int) (*Tensor, error) {
	if shape == nil {
		shape = []int{len(values)}
	}
	t := &Tensor{Device: CPU, Type: typeOf[T](), Shape: slices.Clone(shape)}
	if len(values) > 0 {
		t.Data = unsafe.Pointer(&values[0])
	}
	bytes, err := t.Bytes()
	if err != nil {
		return nil, err
	}
	if elements := bytes / t.Type.bytes(); elements != len(values) {
		return nil, fmt.Errorf("the shape %v has %d elements, but there are %d values", shape, elements, len(values))
	}
	return t, nil
}

// Values returns a copy of a CPU tensor's elements, with the last index varying fastest.
func Values[T Number](t *Tensor) ([]T, error) {
	packed, err := t.Packed()
	if err != nil {
		return nil, err
	}
	if t.Type != typeOf[T]() {
		return nil, fmt.Errorf("the tensor holds %v, not %v", t.Type, typeOf[T]())
	}
	values := make([]T, len(packed)/t.Type.bytes())
	copy(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(packed)), packed)
	return values, nil
}

// Packed returns the bytes of a CPU tensor's elements, with the last index varying fastest.
// If the tensor is compact, the result is the tensor's own memory and is valid only until Close.
func (t *Tensor) Packed() ([]byte, error) {
	bytes, err := t.Bytes()
	switch {
	case err != nil:
		return nil, err
	case t.Device != CPU:
		return nil, fmt.Errorf("the tensor is on %v, not on %v", t.Device, CPU)
	case bytes == 0:
		return nil, nil
	}

	strided, elements := t.contiguousRun()
	size := t.Type.bytes()
	run := func(at int) []byte { return unsafe.Slice((*byte)(unsafe.Add(t.Data, t.Offset+at*size)), elements*size) }
	if strided == 0 {
		return run(0), nil
	}

	packed := make([]byte, 0, bytes)
	var gather func(dimension, at int)
	gather = func(dimension, at int) {
		if dimension == strided {
			packed = append(packed, run(at)...)
			return
		}
		for i := range t.Shape[dimension] {
			gather(dimension+1, at+i*t.Strides[dimension])
		}
	}
	gather(0, 0)
	return packed, nil
}
