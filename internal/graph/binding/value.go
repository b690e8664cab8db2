package binding

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/x448/float16"

	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/sys/files"
)

// Values are kept as float64, which holds whole numbers exactly up to here.
const maxWhole = 1<<53 - 1

const maxHalf = 65504

// limits returns the lowest and highest value of a type's component.
func limits(t signature.Type) (low, high float64) {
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

// Parse reads a value for the control: one number a component, or one for them all.
func (c Control) Parse(text string) ([]float64, error) {
	values, err := parseNumbers(text)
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
	if err := cmp.Or(c.check(values), c.CheckLimit(values)); err != nil {
		return nil, err
	}
	return values, nil
}

func (c Control) check(values []float64) error {
	low, high := limits(c.Type)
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

// Clamp brings values, in place, to the nearest that the type holds and the @limit allows.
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

// parseNumbers reads numbers as C writes them, or fractions, apart by commas or spaces.
func parseNumbers(text string) (values []float64, err error) {
	separator := func(r rune) bool { return r == ',' || unicode.IsSpace(r) }
	for field := range strings.FieldsFuncSeq(strings.Trim(strings.TrimSpace(text), "()[]{}"), separator) {
		over, under, isFraction := strings.Cut(strings.ToLower(field), "/")
		v, ok := parseNumber(over)
		if isFraction {
			divisor, valid := parseNumber(under)
			v /= divisor
			ok = ok && valid && !math.IsInf(v, 0) && !math.IsNaN(v)
		}
		if !ok {
			return nil, fmt.Errorf("%.40q is not a finite number%s", field, files.Lookalike(field))
		}
		values = append(values, v)
	}
	return values, nil
}

func parseNumber(text string) (float64, bool) {
	switch {
	case text == "true":
		return 1, true
	case text == "false":
		return 0, true
	case strings.HasPrefix(text, "0x"):
		v, err := strconv.ParseUint(strings.TrimSuffix(text[2:], "u"), 16, 64)
		return float64(v), err == nil
	}
	v, err := strconv.ParseFloat(strings.TrimSuffix(strings.TrimSuffix(text, "f"), "u"), 64)
	return v, err == nil && !math.IsInf(v, 0) && !math.IsNaN(v)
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

// Spell writes out the number that starts the bytes, exactly and no longer than need be.
func Spell(data []byte, t signature.Type) string {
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
