package instrument

import (
	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// DebugInfo describes the source of a debugger's build, as the debug information of a compiler does. It is plain data.
type DebugInfo struct {
	Functions []Function
	Steps     []Step
	Loops     []Loop
	// Events lists what a record can hold. Variables describes the memory that events refer to, by the index in Table.Objects.
	Events    []RecordEvent
	Variables map[int]Variable
	// Value is the type of what a Probe or Count build stores for each work-item.
	Value *DataType
}

// Function is a function that the kernel reaches.
type Function struct {
	Name string
	// Generated marks a function that the user has not written, as clc.Tree.IsGenerated does.
	Generated bool
	Calls     []CallSite
}

// CallSite is one call of a function. The call paths through it have the numbers from Offset to Offset + Paths - 1.
type CallSite struct {
	Step          int
	Offset, Paths uint64
}

// StepKind says which part of a function a step is.
type StepKind uint8

// The kinds of step.
const (
	StatementStep StepKind = iota
	EntryStep
	ExitStep
)

// None stands for no loop, and for no step.
const None = -1

// Step is a place at which a debugger stops.
type Step struct {
	Kind     StepKind
	Position clc.Position
	// Offset orders the steps as they are in the text.
	Offset   int
	Function int
	// Scope lists the variables that can be named before the step.
	Scope []int
	// Loop is the innermost loop of its function that holds the step, or None. The steps of a loop's header are in that loop.
	Loop int
	// Header marks such a step.
	Header bool
	// Event is the event that a record has for the step.
	Event int
}

// Loop is a for, while or do statement.
type Loop struct {
	Position clc.Position
	Parent   int // the loop around it, or None
}

// Variable is a variable or a parameter, or the buffer that a kernel's parameter points to. A buffer is an array of no length.
type Variable struct {
	Name  string
	Type  *DataType
	Space clc.Space
	// Addressable means that a pointer may point into the variable.
	Addressable bool
	// Hidden marks a variable that only the translation of a shader has.
	Hidden bool
	// IsReference marks a pointer that stands for a plain variable of a shader: an out parameter or a global.
	IsReference bool
}

// DataType is the layout of a type in a record.
type DataType struct {
	Kind clc.TypeKind
	Name string
	// Len is as in clc.Type.
	Bytes, Len int
	// Elem is as in clc.Type. For a pointer it is nil if the record holds only the address. Otherwise see PointerParts.
	Elem *DataType
	// Fields is empty for a struct whose layout is not known.
	Fields []DataField
}

// DataField is a member of a struct or a union.
type DataField struct {
	Name   string
	Offset int
	Type   *DataType
}

// dataType returns the layout of a type. A pointer in it is taken to be a bare address.
func dataType(t *clc.Type) *DataType {
	name := t.String()
	if name == "" {
		name = "struct"
	}
	d := &DataType{Kind: t.Kind, Name: source.WithoutPrefixes(name), Bytes: t.Bytes, Len: t.Len}
	if t.Kind == clc.Vector || t.Kind == clc.Array {
		d.Elem = dataType(t.Elem)
	}
	if t.Kind == clc.Struct && !t.Record.UncertainLayout {
		for _, field := range t.Record.Fields {
			d.Fields = append(d.Fields, DataField{Name: field.Name, Offset: field.Offset, Type: dataType(field.Type)})
		}
	}
	return d
}

// trackedPointerType returns the layout of a pointer that is recorded as an object and an offset.
func trackedPointerType(t *clc.Type) *DataType {
	d := dataType(t)
	d.Bytes = 8
	d.Elem = dataType(t.Elem)
	return d
}

// PointerParts takes a recorded pointer apart. For a null pointer the object is NullObject. For UnknownObject, the offset is the
// low bits of the address.
func PointerParts(recorded uint64) (object int, offset int64) {
	const objectBits = 16
	return int(recorded >> (64 - objectBits)), int64(recorded<<objectBits) >> objectBits
}
