// Package spirv reads enough of a SPIR-V module to tell what its entry points take. It does not validate the code,
// which is the driver's job. Parse returns a Module, which has an Entry for each entry point.
package spirv

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

const (
	magic       = 0x07230203
	headerWords = 5
)

// ID names an instruction's result.
type ID = uint32

// Instruction is an opcode and its operands.
type Instruction struct {
	Op    Op
	Words []uint32
}

// Word returns operand i, or zero if there are not that many.
func (in Instruction) Word(i int) uint32 {
	if i < len(in.Words) {
		return in.Words[i]
	}
	return 0
}

// From returns the operands from operand i on.
func (in Instruction) From(i int) []uint32 { return in.Words[min(i, len(in.Words)):] }

// Text returns the string that starts at operand i.
func (in Instruction) Text(i int) string {
	data, _ := binary.Append(nil, binary.LittleEndian, in.From(i))
	text, _, _ := bytes.Cut(data, []byte{0})
	return string(bytes.ToValidUTF8(text, []byte("?")))
}

// Entry is an entry point.
type Entry struct {
	Name     string
	Model    Model
	Function ID
	Group    [3]int // the work-group size; zero unless the module gives it as plain numbers
}

// NoMember is the member index that asks Name and Decoration about an ID itself.
const NoMember = -1

// target is what a name or a decoration applies to.
type target struct {
	id     ID
	member int
}

// Module is a parsed module.
type Module struct {
	Version     string // such as 1.0
	AddressBits int    // 32 or 64; 0 for a shader, which has no addresses
	Entries     []Entry
	Variables   []Instruction // those declared outside functions
	Strings     []string
	Source      string // the text that it was compiled from, if it carries that

	definitions map[ID]Instruction // of types, constants and variables
	functions   map[ID][]Instruction
	names       map[target]string
	decorations map[target][]Instruction // each holds the kind of decoration in place of an opcode
}

// Parse reads a module in little-endian words.
func Parse(data []byte) (*Module, error) {
	switch {
	case len(data) >= 4 && binary.BigEndian.Uint32(data) == magic:
		return nil, errors.New("its words are big-endian; compile it again on this machine")
	case len(data) < 4 || binary.LittleEndian.Uint32(data) != magic:
		return nil, errors.New("it does not start with SPIR-V's magic number; for SPIR-V as text, run spirv-as first")
	case len(data)%4 != 0 || len(data) < 4*headerWords:
		return nil, fmt.Errorf("it is cut short, at %d bytes", len(data))
	}

	words := make([]uint32, len(data)/4)
	_, _ = binary.Decode(data, binary.LittleEndian, words)
	m := &Module{
		Version:     fmt.Sprintf("%d.%d", data[6], data[5]),
		definitions: map[ID]Instruction{}, functions: map[ID][]Instruction{}, names: map[target]string{}, decorations: map[target][]Instruction{},
	}
	var function ID
	for at := headerWords; at < len(words); {
		count := int(words[at] >> 16)
		if count == 0 || at+count > len(words) {
			return nil, fmt.Errorf("it is cut short or damaged, at byte %d", 4*at)
		}
		in := Instruction{Op: Op(words[at] & 0xffff), Words: words[at+1 : at+count]}
		switch {
		case in.Op == opFunction:
			function = in.Word(1)
		case in.Op == opFunctionEnd:
			function = 0
		case in.Op == opLine:
		case function != 0:
			m.functions[function] = append(m.functions[function], in)
		default:
			m.addGlobal(in)
		}
		at += count
	}

	if function != 0 || slices.ContainsFunc(m.Entries, func(e Entry) bool { return m.functions[e.Function] == nil }) {
		return nil, fmt.Errorf("it is cut short, at %d bytes", len(data))
	}
	return m, nil
}

// addGlobal records an instruction that stands outside functions.
func (m *Module) addGlobal(in Instruction) {
	whole := target{in.Word(0), NoMember}
	member := target{in.Word(0), int(in.Word(1))}
	op := in.Op
	switch {
	case op == opMemoryModel && in.Word(0) <= 2:
		m.AddressBits = 32 * int(in.Word(0))
	case op == opEntryPoint:
		m.Entries = append(m.Entries, Entry{Name: in.Text(2), Model: Model(in.Word(0)), Function: in.Word(1)})
	case op == opExecutionMode && in.Word(1) == modeLocalSize:
		if i := slices.IndexFunc(m.Entries, func(e Entry) bool { return e.Function == in.Word(0) }); i >= 0 {
			m.Entries[i].Group = [3]int{int(in.Word(2)), int(in.Word(3)), int(in.Word(4))}
		}
	case op == opSource && m.Source == "":
		m.Source = in.Text(3)
	case op == opString:
		m.Strings = append(m.Strings, in.Text(1))
	case op == opName:
		m.names[whole] = in.Text(1)
	case op == opMemberName:
		m.names[member] = in.Text(2)
	case op == opDecorate:
		m.decorations[whole] = append(m.decorations[whole], Instruction{Op(in.Word(1)), in.From(2)})
	case op == opMemberDecorate:
		m.decorations[member] = append(m.decorations[member], Instruction{Op(in.Word(2)), in.From(3)})
	case op >= opTypeVoid && op <= opTypePipe:
		m.definitions[in.Word(0)] = in
	case op >= opConstantTrue && op <= opSpecConstantComposite:
		m.definitions[in.Word(1)] = in
	case op == opVariable:
		m.definitions[in.Word(1)] = in
		m.Variables = append(m.Variables, in)
	}
}

// WithoutLines returns a module without its OpLine instructions. Parse must have accepted the module.
func WithoutLines(data []byte) []byte {
	kept := slices.Clone(data[:4*headerWords])
	for rest := data[len(kept):]; len(rest) > 0; {
		first := binary.LittleEndian.Uint32(rest)
		if Op(first&0xffff) != opLine {
			kept = append(kept, rest[:4*(first>>16)]...)
		}
		rest = rest[4*(first>>16):]
	}
	return kept
}

// Has reports whether any entry point is of that model.
func (m *Module) Has(model Model) bool {
	return slices.ContainsFunc(m.Entries, func(e Entry) bool { return e.Model == model })
}

// Definition returns the instruction that defines a type, a constant or a global variable. For any other ID it
// returns the zero Instruction.
func (m *Module) Definition(id ID) Instruction { return m.definitions[id] }

// Name returns the name of an ID or of one of its members. It is empty if the module has been stripped.
func (m *Module) Name(id ID, member int) string { return m.names[target{id, member}] }

// Decoration returns the first value of a decoration.
func (m *Module) Decoration(id ID, member int, kind Decoration) (value int, ok bool) {
	for _, d := range m.decorations[target{id, member}] {
		if d.Op == Op(kind) {
			return int(d.Word(0)), true
		}
	}
	return 0, false
}

// HasDecoration reports whether an ID, or one of its members, has a decoration.
func (m *Module) HasDecoration(id ID, member int, kind Decoration) bool {
	_, ok := m.Decoration(id, member, kind)
	return ok
}
