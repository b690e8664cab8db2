package spirv

import "slices"

// VariableAccess is what an entry point does with a global variable.
type VariableAccess struct {
	Mentioned bool
	// Reads and Writes are about an image's pixels, or the variable's memory. What is passed to a function counts as both.
	Reads, Writes bool
	Atomic        bool
}

// Uses returns the use of each global variable that an entry point mentions.
func (m *Module) Uses(e Entry) map[ID]VariableAccess {
	uses := map[ID]VariableAccess{}
	roots := map[ID]ID{} // the variable that a pointer points into, or that an image was loaded from
	for _, v := range m.Variables {
		roots[v.Word(1)] = v.Word(1)
	}
	note := func(id ID, reads, writes, atomic bool) {
		if root := roots[id]; root != 0 {
			old := uses[root]
			uses[root] = VariableAccess{Mentioned: true, Reads: old.Reads || reads, Writes: old.Writes || writes, Atomic: old.Atomic || atomic}
		}
	}

	for _, in := range m.Code(e.Function) {
		for i, id := range in.Operands() {
			op := in.Op
			switch {
			case op == OpFunctionCall:
				note(id, true, true, false)
			case i == 0 && (op.IsAccessChain() || op == OpImageTexelPointer || op == OpCopyObject || op == OpLoad && m.Type(in.Word(0)).IsOpaque()):
				roots[in.Result()] = roots[id]
				note(id, false, false, false)
			case op.IsAtomic():
				note(id, true, op != OpAtomicLoad, true)
			case i == 0 && (op == OpStore || op == OpCopyMemory || op == OpImageWrite):
				note(id, false, true, false)
			default:
				note(id, op != OpImageQuerySize && op != OpArrayLength, false, false)
			}
		}
	}
	return uses
}

// Dimensions returns 1 if the entry point uses only the x component of its invocation IDs, and otherwise 2.
func (m *Module) Dimensions(e Entry) int {
	code := m.Code(e.Function)
	whole := m.wholeInvocationIDs(code)
	usesX := false
	for _, in := range code {
		if !slices.ContainsFunc(in.Operands(), func(id ID) bool { return whole[id] }) {
			continue
		}
		switch op := in.Op; {
		case op == OpCompositeExtract && in.Word(3) == 0:
			usesX = true
		case (op.IsAccessChain() || op == OpVectorExtractDynamic) && slices.Equal(m.Numbers(in.Word(3), 1), []float64{0}):
			usesX = true
		case op != OpFunctionCall && !whole[in.Result()] && (op != OpStore || !whole[in.Word(0)]):
			return 2
		}
	}
	if usesX {
		return 1
	}
	return 2
}

// wholeInvocationIDs finds the values, variables and parameters that hold all components of an invocation's or a work-group's ID.
func (m *Module) wholeInvocationIDs(code []Instruction) map[ID]bool {
	copies := map[ID][]ID{}
	isLocal := map[ID]bool{}
	for _, in := range code {
		switch op := in.Op; {
		case op == OpVariable:
			isLocal[in.Result()] = true
		case op == OpLoad, op == OpCopyObject, op >= OpConvertFToU && op <= OpBitcast:
			copies[in.Word(2)] = append(copies[in.Word(2)], in.Result())
		case op == OpStore && isLocal[in.Word(0)]:
			copies[in.Word(1)] = append(copies[in.Word(1)], in.Word(0))
		case op == OpFunctionCall:
			for i, formal := range m.FormalParameters(in.Word(2)) {
				copies[in.Word(3+i)] = append(copies[in.Word(3+i)], formal.Result())
			}
		}
	}

	var pending []ID
	for _, v := range m.Variables {
		if which, _ := m.BuiltInOf(v.Result()); which == WorkgroupID || which == LocalInvocationID || which == GlobalInvocationID {
			pending = append(pending, v.Result())
		}
	}
	whole := map[ID]bool{}
	for i := 0; i < len(pending); i++ {
		if id := pending[i]; id != 0 && !whole[id] {
			whole[id] = true
			pending = append(pending, copies[id]...)
		}
	}
	return whole
}
