package spirv

import "slices"

// Use is what an entry point does with a global variable.
type Use struct {
	Mentioned bool
	// Reads and Writes are about an image's pixels, or the variable's memory. What is passed to a function counts as both.
	Reads, Writes bool
	Atomic        bool
}

// Uses returns the use of each global variable that an entry point mentions.
func (m *Module) Uses(e Entry) map[ID]Use {
	uses := map[ID]Use{}
	roots := map[ID]ID{} // the variable that a pointer points into, or that an image was loaded from
	for _, v := range m.Variables {
		roots[v.Word(1)] = v.Word(1)
	}
	note := func(id ID, reads, writes, atomic bool) {
		if root := roots[id]; root != 0 {
			old := uses[root]
			uses[root] = Use{Mentioned: true, Reads: old.Reads || reads, Writes: old.Writes || writes, Atomic: old.Atomic || atomic}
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
	isInvocationID := func(id ID) bool {
		which, _ := m.BuiltInOf(id)
		return which == WorkgroupID || which == LocalInvocationID || which == GlobalInvocationID
	}
	tookX := map[ID]bool{} // for each load of a whole ID, whether x has been taken from it
	for _, in := range m.Code(e.Function) {
		from := in.Word(2)
		index := in.Word(3)
		_, loaded := tookX[from]
		switch {
		case in.Op == OpLoad && isInvocationID(from):
			tookX[in.Word(1)] = false
		case in.Op == OpAccessChain && isInvocationID(from), in.Op == OpVectorExtractDynamic && loaded:
			if !slices.Equal(m.Numbers(index, 1), []float64{0}) {
				return 2
			}
			tookX[from] = true
		case in.Op == OpCompositeExtract && loaded && index == 0:
			tookX[from] = true
		case loaded && (in.Op == OpCompositeExtract || in.Op == OpVectorShuffle):
			return 2
		}
	}

	for _, took := range tookX {
		if !took {
			return 2
		}
	}
	if len(tookX) == 0 {
		return 2
	}
	return 1
}
