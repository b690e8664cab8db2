package loopguard

import (
	"slices"

	"example.com/kernelscope/internal/lang/spirv"
)

// moduleEditor adds types, constants, variables and code to a module.
type moduleEditor struct {
	*spirv.InstructionList
	preamble  []spirv.Instruction // all that comes before the first type, which ends with the decorations
	globals   []spirv.Instruction // the types, the constants and the global variables
	functions []spirv.Instruction // the code that has been emitted so far

	boolType, uintType spirv.ID
}

// newModuleEditor returns an editor without functions, and the module's functions for the caller to emit again.
func newModuleEditor(l *spirv.InstructionList) (e *moduleEditor, functions []spirv.Instruction) {
	firstFunction := slices.IndexFunc(l.Instructions, func(in spirv.Instruction) bool { return in.Op == spirv.OpFunction })
	isType := func(in spirv.Instruction) bool { return in.Op >= spirv.OpTypeVoid && in.Op <= spirv.OpTypePipe }
	firstType := max(slices.IndexFunc(l.Instructions[:firstFunction], isType), 0)
	e = &moduleEditor{
		InstructionList: l,
		preamble:        slices.Clone(l.Instructions[:firstType]),
		globals:         slices.Clone(l.Instructions[firstType:firstFunction]),
	}
	e.boolType = e.typeID(spirv.OpTypeBool)
	e.uintType = e.typeID(spirv.OpTypeInt, 32, 0)
	return e, l.Instructions[firstFunction:]
}

func instruction(op spirv.Op, words ...uint32) spirv.Instruction {
	return spirv.Instruction{Op: op, Words: words}
}

// decorate adds an OpDecorate or an OpMemberDecorate.
func (e *moduleEditor) decorate(op spirv.Op, words ...uint32) {
	e.preamble = append(e.preamble, instruction(op, words...))
}

// typeID returns the module's type with those operands, and declares it if there is none. SPIR-V forbids a second declaration.
func (e *moduleEditor) typeID(op spirv.Op, operands ...uint32) spirv.ID {
	for _, in := range e.globals {
		if in.Op == op && slices.Equal(in.From(1), operands) {
			return in.Word(0)
		}
	}
	return e.newType(op, operands...)
}

func (e *moduleEditor) newType(op spirv.Op, operands ...uint32) spirv.ID {
	id := e.NewID()
	e.globals = append(e.globals, instruction(op, append([]uint32{id}, operands...)...))
	return id
}

// constant declares a constant.
func (e *moduleEditor) constant(op spirv.Op, resultType spirv.ID, operands ...uint32) spirv.ID {
	id := e.NewID()
	e.globals = append(e.globals, instruction(op, append([]uint32{resultType, id}, operands...)...))
	return id
}

// number declares a constant of the uintType.
func (e *moduleEditor) number(value uint32) spirv.ID {
	return e.constant(spirv.OpConstant, e.uintType, value)
}

// replaceEntry makes another function the entry point.
func (e *moduleEditor) replaceEntry(old, replacement spirv.ID) {
	for _, in := range e.preamble {
		switch {
		case in.Op == spirv.OpEntryPoint && in.Word(1) == old:
			in.Words[1] = replacement
		case (in.Op == spirv.OpExecutionMode || in.Op == spirv.OpExecutionModeID) && in.Word(0) == old:
			in.Words[0] = replacement
		}
	}
}

// variable declares a global variable. It takes one initial value, or none.
func (e *moduleEditor) variable(class spirv.StorageClass, valueType spirv.ID, initial ...spirv.ID) spirv.ID {
	pointer := e.typeID(spirv.OpTypePointer, uint32(class), valueType)
	id := e.NewID()
	e.globals = append(e.globals, instruction(spirv.OpVariable, append([]uint32{pointer, id, uint32(class)}, initial...)...))

	// Since SPIR-V 1.4, an entry point lists all of its global variables.
	for i, in := range e.preamble {
		if in.Op == spirv.OpEntryPoint && e.MinorVersion() >= 4 {
			e.preamble[i].Words = append(e.preamble[i].Words, id)
		}
	}
	return id
}

// emit adds an instruction to the code.
func (e *moduleEditor) emit(op spirv.Op, words ...uint32) {
	e.functions = append(e.functions, instruction(op, words...))
}

// value emits an instruction that has a result, and returns the result.
func (e *moduleEditor) value(op spirv.Op, resultType spirv.ID, operands ...uint32) spirv.ID {
	id := e.NewID()
	e.emit(op, append([]uint32{resultType, id}, operands...)...)
	return id
}

// increase emits code that adds to a variable of the uintType, and returns the sum.
func (e *moduleEditor) increase(variable, amount spirv.ID) spirv.ID {
	sum := e.value(spirv.OpIAdd, e.uintType, e.value(spirv.OpLoad, e.uintType, variable), amount)
	e.emit(spirv.OpStore, variable, sum)
	return sum
}

// while emits a loop. The functions emit its condition and its body, which must not branch.
func (e *moduleEditor) while(condition func() spirv.ID, body func()) {
	header := e.NewID()
	inside := e.NewID()
	after := e.NewID()
	e.emit(spirv.OpBranch, header)
	e.emit(spirv.OpLabel, header)
	holds := condition()
	e.emit(spirv.OpLoopMerge, after, inside, noControl)
	e.emit(spirv.OpBranchConditional, holds, inside, after)
	e.emit(spirv.OpLabel, inside)
	body()
	e.emit(spirv.OpBranch, header)
	e.emit(spirv.OpLabel, after)
}

// when emits an if statement. The body must end with a return.
func (e *moduleEditor) when(condition spirv.ID, body func()) {
	then := e.NewID()
	after := e.NewID()
	e.emit(spirv.OpSelectionMerge, after, noControl)
	e.emit(spirv.OpBranchConditional, condition, then, after)
	e.emit(spirv.OpLabel, then)
	body()
	e.emit(spirv.OpLabel, after)
}

// noControl is the mask that gives the compiler no hint about a function, a loop or a selection.
const noControl = 0

// module returns the edited module.
func (e *moduleEditor) module() []byte {
	e.Instructions = slices.Concat(e.preamble, e.globals, e.functions)
	return e.Bytes()
}
