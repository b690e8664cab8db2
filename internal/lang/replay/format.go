package replay

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/x448/float16"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/instrument"
)

// This file gives the value of a variable as numbers, as text and as JSON.

// scalarValue is a scalar with the name of its type.
type scalarValue struct {
	bits uint64
	kind string
}

func (n scalarValue) isFloat() bool {
	return n.kind == "half" || n.kind == "float" || n.kind == "double"
}

func (n scalarValue) signed() (value int64, isSigned bool) {
	switch n.kind {
	case "char":
		return int64(int8(n.bits)), true
	case "short":
		return int64(int16(n.bits)), true
	case "int":
		return int64(int32(n.bits)), true
	case "long":
		return int64(n.bits), true
	}
	return 0, false
}

func (n scalarValue) float() float64 {
	switch n.kind {
	case "half":
		return float64(float16.Frombits(uint16(n.bits)).Float32())
	case "float":
		return float64(math.Float32frombits(uint32(n.bits)))
	case "double":
		return math.Float64frombits(n.bits)
	}
	if value, isSigned := n.signed(); isSigned {
		return float64(value)
	}
	return float64(n.bits)
}

// text returns the shortest text that gives the same value when it is read as a float of so many bits, or as the integer.
func (n scalarValue) text(floatBits int) string {
	value := n.float()
	integer, isSigned := n.signed()
	switch {
	case isSigned:
		return strconv.FormatInt(integer, 10)
	case !n.isFloat():
		return strconv.FormatUint(n.bits, 10)
	case math.IsNaN(value):
		return "nan"
	case math.IsInf(value, 1):
		return "inf"
	case math.IsInf(value, -1):
		return "-inf"
	case value == 0 && math.Signbit(value):
		return "-0.0" // Some readers of JSON take -0 for an integer.
	}
	return strconv.FormatFloat(value, 'g', -1, floatBits)
}

// appendNumbers appends the scalars of a scalar, a vector or an array of them. It reports false if any of them is not known.
func (v Variable) appendNumbers(numbers []scalarValue) ([]scalarValue, bool) {
	if v.is(clc.Scalar) {
		bits, known := v.bits()
		return append(numbers, scalarValue{bits, v.layout.Name}), known
	}
	known := v.is(clc.Vector) || v.is(clc.Array) && v.layout.Bytes <= instrument.MaxEntryBytes
	for i := 0; known && i < v.layout.Len; i++ {
		numbers, known = v.part("", v.layout.Elem, int64(i*v.layout.Elem.Bytes)).appendNumbers(numbers)
	}
	return numbers, known
}

// IsNumeric reports whether the variable is a scalar, a vector or an array of them, and all of it is known.
func (v Variable) IsNumeric() bool {
	_, known := v.appendNumbers(nil)
	return known
}

// Numbers returns the components of a scalar or a vector. It returns nil for any other variable, and if any is not known.
func (v Variable) Numbers() (values []float64) {
	if v.is(clc.Array) {
		return nil
	}
	numbers, known := v.appendNumbers(nil)
	for i := 0; known && i < len(numbers); i++ {
		values = append(values, numbers[i].float())
	}
	return values
}

// CanBeCondition reports whether the variable is a scalar or a pointer.
func (v Variable) CanBeCondition() bool { return v.is(clc.Scalar) || v.is(clc.Pointer) }

// IsTrue reports whether the variable is a scalar or a pointer that is known and is not zero.
func (v Variable) IsTrue() bool {
	if v.is(clc.Pointer) {
		bits, known := v.bits()
		return known && bits != 0
	}
	numbers := v.Numbers()
	return len(numbers) == 1 && numbers[0] != 0
}

// MarshalJSON returns a number or a flat list of numbers, or null for a variable that is not numeric. A float has all the digits
// of its value as a double, so that it is exact in any reader.
func (v Variable) MarshalJSON() ([]byte, error) {
	numbers, known := v.appendNumbers(nil)
	if !known {
		return []byte("null"), nil
	}
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = n.text(64)
		if value := n.float(); math.IsNaN(value) || math.IsInf(value, 0) {
			texts[i] = strconv.Quote(texts[i])
		}
	}
	if v.is(clc.Scalar) {
		return []byte(texts[0]), nil
	}
	return []byte("[" + strings.Join(texts, ",") + "]"), nil
}

// String returns the value on one short line. What has not been set, or is not in the record, is a question mark.
func (v Variable) String() string {
	var text strings.Builder
	v.write(&text)
	return text.String()
}

func (v Variable) write(text *strings.Builder) {
	switch {
	case v.is(clc.Scalar):
		text.WriteString(v.scalarText())
	case v.is(clc.Pointer):
		text.WriteString(v.pointerText())
	case v.is(clc.Vector):
		v.writeParts(text, "(", ")")
	case v.Len() > 0:
		v.writeParts(text, "{", "}")
	default:
		text.WriteString("?")
	}
}

func (v Variable) scalarText() string {
	bits, known := v.bits()
	switch {
	case !known:
		return "?"
	case v.layout.Name == "bool":
		return strconv.FormatBool(bits != 0)
	case v.layout.Name == "double":
		return scalarValue{bits, v.layout.Name}.text(64)
	}
	return scalarValue{bits, v.layout.Name}.text(32)
}

func (v Variable) writeParts(text *strings.Builder, opening, closing string) {
	const enoughText = 100
	text.WriteString(opening)
	for i := range v.Len() {
		if i > 0 {
			text.WriteString(", ")
		}
		if text.Len() > enoughText && !v.is(clc.Vector) {
			text.WriteString("...")
			break
		}
		child := v.Child(i)
		if v.is(clc.Struct) && child.Name != "" {
			text.WriteString(child.Name + ": ")
		}
		child.write(text)
	}
	text.WriteString(closing)
}

func (v Variable) pointerText() string {
	if target, isKnown := v.pointee(); isKnown {
		return "&" + v.trace.nameAt(target.object, target.offset, target.layout)
	}
	bits, known := v.bits()
	if v.layout.Elem != nil {
		_, offset := instrument.PointerParts(bits)
		bits = uint64(offset)
	}
	switch {
	case !known:
		return "?"
	case bits == 0:
		return "NULL"
	}
	return fmt.Sprintf("%#x", bits)
}
