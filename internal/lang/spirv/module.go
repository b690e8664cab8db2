// Package spirv reads a SPIR-V module: its entry points, types, constants and functions. It does not validate the code.
// Instead, a question about an ID that a damaged module does not define gets a zero answer.
//
// Parse returns a Module, which has an Entry for each entry point. ParseSpecialized also sets its specialization constants.
// List returns an InstructionList, in which a module can be edited.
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
	Line  DebugLine // zero without debug information
}

// DebugLine is a place in the text from which a module was compiled.
type DebugLine struct {
	File ID // the string that names the file
	Row  int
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
	Model    ExecutionModel
	Function ID
	Group    [3]int // the work-group size, if it has one
	// OriginUpperLeft and PixelCenterInteger say how a fragment shader counts its coordinates.
	OriginUpperLeft, PixelCenterInteger bool
}

// NoMember is the member index that asks Name and Decoration about an ID itself.
const NoMember = -1

// target is what a name or a decoration applies to.
type target struct {
	id     ID
	member int
}

// SourceText is a file from which a module was compiled.
type SourceText struct {
	File ID // the string that names the file
	Text string
}

// Module is a parsed module.
type Module struct {
	Version     string // such as 1.0
	AddressBits int    // 32 or 64; 0 for a shader, which has no addresses
	Entries     []Entry
	Variables   []Instruction // those declared outside functions
	Strings     []string
	Sources     []SourceText // the texts that it was compiled from, if it carries them

	definitions   map[ID]Instruction // of strings, imports, types, constants, global variables and functions
	functions     map[ID][]Instruction
	types         map[ID]*Type
	constants     map[ID]Constant
	modes         []Instruction
	sizeConstants []ID // those that are decorated as the work-group size
	names         map[target]string
	decorations   map[target][]Instruction // each holds the kind of decoration in place of an opcode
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
		types: map[ID]*Type{}, constants: map[ID]Constant{},
	}
	var function ID
	var line DebugLine
	for at := headerWords; at < len(words); {
		count := int(words[at] >> 16)
		if count == 0 || at+count > len(words) {
			return nil, fmt.Errorf("it is cut short or damaged, at byte %d", 4*at)
		}
		in := Instruction{Op: Op(words[at] & 0xffff), Words: words[at+1 : at+count], Line: line}
		switch {
		case in.Op == OpFunction:
			function = in.Word(1)
			m.definitions[function] = in
		case in.Op == OpFunctionEnd:
			function = 0
			line = DebugLine{}
		case in.Op == OpLine:
			line = DebugLine{File: in.Word(0), Row: int(in.Word(1))}
		case in.Op == OpNoLine:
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
	for i := range m.Entries {
		m.applyModes(&m.Entries[i])
	}
	return m, nil
}

// addGlobal records an instruction that stands outside functions.
func (m *Module) addGlobal(in Instruction) {
	whole := target{in.Word(0), NoMember}
	member := target{in.Word(0), int(in.Word(1))}
	op := in.Op
	switch {
	case op == OpMemoryModel && in.Word(0) <= 2:
		m.AddressBits = 32 * int(in.Word(0))
	case op == OpEntryPoint:
		m.Entries = append(m.Entries, Entry{Name: in.Text(2), Model: ExecutionModel(in.Word(0)), Function: in.Word(1)})
	case op == OpExecutionMode || op == OpExecutionModeID:
		m.modes = append(m.modes, in)
	case op == OpSource && in.Text(3) != "":
		m.Sources = append(m.Sources, SourceText{File: in.Word(2), Text: in.Text(3)})
	case op == OpSourceContinued && m.Sources != nil:
		m.Sources[len(m.Sources)-1].Text += in.Text(0)
	case op == OpString:
		m.Strings = append(m.Strings, in.Text(1))
		m.definitions[in.Word(0)] = in
	case op == OpExtInstImport:
		m.definitions[in.Word(0)] = in
	case op == OpName:
		m.names[whole] = in.Text(1)
	case op == OpMemberName:
		m.names[member] = in.Text(2)
	case op == OpDecorate:
		m.decorations[whole] = append(m.decorations[whole], Instruction{Op: Op(in.Word(1)), Words: in.From(2)})
	case op == OpMemberDecorate:
		m.decorations[member] = append(m.decorations[member], Instruction{Op: Op(in.Word(2)), Words: in.From(3)})
	case op >= OpTypeVoid && op <= OpTypePipe:
		m.definitions[in.Word(0)] = in
		m.addType(in)
	case op >= OpConstantTrue && op <= OpSpecConstantOp || op == OpUndef:
		m.definitions[in.Word(1)] = in
		m.addConstant(in)
	case op == OpVariable:
		m.definitions[in.Word(1)] = in
		m.Variables = append(m.Variables, in)
	}
}

// applyModes gives an entry point its execution modes. A constant that is decorated as the work-group size outranks them.
func (m *Module) applyModes(e *Entry) {
	setGroup := func(sides []ID) {
		for i, side := range sides[:min(len(sides), len(e.Group))] {
			e.Group[i] = int(uint32(m.constants[side].Bits))
		}
	}
	for _, mode := range m.modes {
		if mode.Word(0) != e.Function {
			continue
		}
		switch mode.Word(1) {
		case modePixelCenterInteger:
			e.PixelCenterInteger = true
		case modeOriginUpperLeft:
			e.OriginUpperLeft = true
		case modeLocalSize:
			e.Group = [3]int{int(mode.Word(2)), int(mode.Word(3)), int(mode.Word(4))}
		case modeLocalSizeID:
			setGroup(mode.From(2))
		}
	}
	for _, id := range m.sizeConstants {
		setGroup(m.constants[id].Parts)
	}
}

// Has reports whether any entry point is of that model.
func (m *Module) Has(model ExecutionModel) bool {
	return slices.ContainsFunc(m.Entries, func(e Entry) bool { return e.Model == model })
}

// Function returns the instructions of a function, from its first parameter on.
func (m *Module) Function(id ID) []Instruction { return m.functions[id] }

// Text returns a string or the name of an imported set of instructions.
func (m *Module) Text(id ID) string { return m.definitions[id].Text(1) }

// Definition returns the instruction that defines a type, a constant, a global variable or a function. For any other ID
// it returns the zero Instruction.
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

// BuiltInOf reports which built-in variable an ID is.
func (m *Module) BuiltInOf(id ID) (BuiltIn, bool) {
	which, ok := m.Decoration(id, NoMember, builtIn)
	return BuiltIn(which), ok
}
