package spirv

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// ParseSpecialized is like Parse, but gives specialization constants other default values. It also returns the module's bytes
// with those values. A constant is looked up by its name, and as constant_id_N. Values that name no constant are ignored.
func ParseSpecialized(data []byte, values map[string]string) (*Module, []byte, error) {
	m, err := Parse(data)
	if err != nil || len(values) == 0 {
		return m, data, err
	}

	edited, err := m.withConstants(data, values)
	if err != nil {
		return nil, nil, err
	}
	m, err = Parse(edited)
	return m, edited, err
}

// withConstants returns a copy of the module's bytes in which specialization constants have the given values.
func (m *Module) withConstants(data []byte, values map[string]string) ([]byte, error) {

	edited := slices.Clone(data)
	for rest := edited[4*headerWords:]; len(rest) > 0; {
		first := binary.LittleEndian.Uint32(rest)
		instruction := rest[:4*(first>>16)]
		rest = rest[len(instruction):]
		if op := Op(first & 0xffff); op < OpSpecConstantTrue || op > OpSpecConstant || len(instruction) < 12 {
			continue
		}

		id := binary.LittleEndian.Uint32(instruction[8:])
		number, _ := m.Decoration(id, NoMember, specID)
		for _, name := range []string{fmt.Sprint("constant_id_", number), m.Name(id, NoMember)} {
			if text, given := values[name]; given {
				t := m.Type(binary.LittleEndian.Uint32(instruction[4:]))
				if setConstant(instruction, t, strings.TrimSpace(text)) != nil {
					kind, _ := t.ScalarName()
					return nil, fmt.Errorf("its specialization constant %s is of type %s, and cannot be %q", name, kind, text)
				}
			}
		}
	}
	return edited, nil
}

// setConstant overwrites the value in the bytes of a constant's instruction.
func setConstant(instruction []byte, t *Type, text string) error {
	var bits uint64
	var err error
	switch {
	case t.Kind == Bool:
		on, err := strconv.ParseBool(text)
		op := OpSpecConstantFalse
		if on {
			op = OpSpecConstantTrue
		}
		binary.LittleEndian.PutUint16(instruction, uint16(op))
		return err
	case t.Kind == Float:
		var number float64
		number, err = strconv.ParseFloat(text, t.Bits)
		bits = math.Float64bits(number)
		if t.Bits != 64 {
			bits = uint64(math.Float32bits(float32(number)))
		}
	case t.Signed:
		var number int64
		number, err = strconv.ParseInt(text, 0, t.Bits)
		bits = uint64(number)
	default:
		bits, err = strconv.ParseUint(text, 0, t.Bits)
	}
	copy(instruction[12:], binary.LittleEndian.AppendUint64(nil, bits))
	return err
}
