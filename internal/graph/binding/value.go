package binding

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/x448/float16"

	"example.com/kernelscope/internal/graph/numberlist"
	"example.com/kernelscope/internal/lang/signature"
)

// maxWhole is the largest integer that a control can have. Values are kept as float64, which is exact up to here.
const maxWhole = 1<<53 - 1

const maxHalf = 65504

// typeRange returns the lowest and highest value of a type's component.
func typeRange(t signature.Type) (low, high float64) {
	bits := 8 * t.ScalarBytes()
	switch {
	case t.Base == "double":
		return -math.MaxFloat64, math.MaxFloat64
	case t.Base == "float":
		return -math.MaxFloat32, math.MaxFloat32
	case t.Base == "half":
		return -maxHalf, maxHalf
	case strings.HasPrefix(t.Base, "u"):
		return 0, min(math.Ldexp(1, bits)-1, maxWhole)
	}
	return max(-math.Ldexp(1, bits-1), -maxWhole), min(math.Ldexp(1, bits-1)-1, maxWhole)
}

// Parse reads a value for the control: a number for each component, or one number for all, or a name from its menu.
func (c Control) Parse(text string) ([]float64, error) {
	values, err := numberlist.ParseNumbers(text)
	if err != nil && c.Menu != nil {
		if i := slices.IndexFunc(c.Menu, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(text)) }); i >= 0 {
			return []float64{float64(i)}, nil
		}
		return nil, fmt.Errorf("%q is neither a number nor one of: %s", text, strings.Join(c.Menu, ", "))
	}
	if err != nil {
		return nil, err
	}

	n := len(values)
	switch {
	case n == 1:
		values = slices.Repeat(values, c.Type.Width)
	case n == 3 && c.Color && c.Type.Width == 4:
		values = append(values, 1)
	case n > 1 && c.Type.Width == 1:
		return nil, fmt.Errorf("%s is %v and takes one number, not %d; the decimal mark is a point", c.Name, c.Type, n)
	case n != c.Type.Width:
		return nil, fmt.Errorf("%s is %v and takes %d number(s), not %d", c.Name, c.Type, c.Type.Width, n)
	}
	if err := cmp.Or(c.checkType(values), c.CheckLimit(values)); err != nil {
		return nil, err
	}
	return values, nil
}

// checkType refuses values that the control's type cannot hold.
func (c Control) checkType(values []float64) error {
	low, high := typeRange(c.Type)
	for _, v := range values {
		if v < low || v > high {
			return fmt.Errorf("%s is %v and holds %.16g to %.16g, not %.16g", c.Name, c.Type, low, high, v)
		}
		if !c.Type.Floating() && v != math.Trunc(v) {
			return fmt.Errorf("%s is %v and takes whole numbers, not %g", c.Name, c.Type, v)
		}
	}
	return nil
}

// Clamp changes each value, in place, to the nearest that the type holds and the @limit allows.
func (c Control) Clamp(values []float64) []float64 {
	low, high := c.bounds()
	for i, v := range values {
		if !c.Type.Floating() {
			v = math.Round(v)
		}
		values[i] = min(max(v, low), high)
	}
	return values
}

// Encode writes values as the bytes of a kernel argument. dst has t.Bytes() bytes; extra values are ignored.
func Encode(dst []byte, t signature.Type, values []float64) {
	size := t.ScalarBytes()
	for i, v := range values[:min(len(values), t.Width)] {
		out := dst[i*size:]
		switch {
		case t.Base == "float":
			binary.NativeEndian.PutUint32(out, math.Float32bits(float32(v)))
		case t.Base == "double":
			binary.NativeEndian.PutUint64(out, math.Float64bits(v))
		case t.Base == "half":
			binary.NativeEndian.PutUint16(out, float16.Fromfloat32(float32(v)).Bits())
		case size == 1:
			out[0] = byte(int64(v))
		case size == 2:
			binary.NativeEndian.PutUint16(out, uint16(int64(v)))
		case size == 4:
			binary.NativeEndian.PutUint32(out, uint32(int64(v)))
		default:
			binary.NativeEndian.PutUint64(out, uint64(int64(v)))
		}
	}
}

// FormatScalar returns the scalar at the start of data as text, exactly and with no more digits than needed.
func FormatScalar(data []byte, t signature.Type) string {
	var bits uint64
	size := t.ScalarBytes()
	for _, b := range slices.Backward(data[:size]) {
		bits = bits<<8 | uint64(b)
	}
	unused := 64 - 8*size
	switch {
	case t.Base == "float":
		return strconv.FormatFloat(float64(math.Float32frombits(uint32(bits))), 'g', -1, 32)
	case t.Base == "double":
		return strconv.FormatFloat(math.Float64frombits(bits), 'g', -1, 64)
	case t.Base == "half":
		return strconv.FormatFloat(float64(float16.Frombits(uint16(bits)).Float32()), 'g', 5, 32)
	case t.Base[0] == 'u':
		return strconv.FormatUint(bits, 10)
	default:
		return strconv.FormatInt(int64(bits<<unused)>>unused, 10)
	}
}
