package translate

import (
	"slices"

	"example.com/kernelscope/internal/lang/spirv"
)

// Two IDs that no module defines, for the constants that simplify adds.
const (
	trueID  = ^spirv.ID(0)
	falseID = trueID - 1
)

// simplify undoes some of what a compiler does to make SPIR-V, and counts the uses of each value. The result has the same meaning.
func (f *function) simplify(original []spirv.Instruction) []spirv.Instruction {
	code := slices.Clone(original)
	for _, in := range code {
		if id := in.Result(); id != 0 {
			_, repeated := f.definitions[id]
			f.require(!repeated)
			f.definitions[id] = in
		}
	}

	conditions := map[spirv.ID]spirv.Instruction{} // by block, the conditional branch that ends it
	var block spirv.ID
	for i, in := range code {
		switch in.Op {
		case spirv.OpLabel:
			block = in.Word(0)
		case spirv.OpBranchConditional:
			conditions[block] = in
		case spirv.OpCompositeConstruct:
			code[i].Words = slices.Concat(in.Words[:min(len(in.Words), 2)], f.withWholeVectors(in))
		case spirv.OpPhi:
			code[i].Words = f.withKnownConditions(in, block, conditions)
		default:
		}
	}

	f.findTables(code)
	f.countUses(code)
	return code
}

// withWholeVectors returns the parts of a new vector, in which a run of all the components of a vector is that vector again.
func (f *function) withWholeVectors(construct spirv.Instruction) (parts []spirv.ID) {
	rest := construct.From(2)
	if f.Type(construct.Word(0)).Kind != spirv.Vector {
		return rest
	}
	for len(rest) > 0 {
		whole := f.definitions[rest[0]].Word(2)
		t := f.Type(f.definitions[whole].Word(0))
		isRun := t.Kind == spirv.Vector && t.Len <= len(rest)
		for i := 0; isRun && i < t.Len; i++ {
			extract := f.definitions[rest[i]]
			isRun = extract.Op == spirv.OpCompositeExtract && slices.Equal(extract.From(2), []uint32{whole, uint32(i)})
		}
		if isRun {
			parts = append(parts, whole)
			rest = rest[t.Len:]
		} else {
			parts = append(parts, rest[0])
			rest = rest[1:]
		}
	}
	return parts
}

// withKnownConditions returns the words of a phi in a block. Where the phi takes the condition of the branch that leads to it,
// as for && and ||, it takes a constant instead.
func (f *function) withKnownConditions(phi spirv.Instruction, block spirv.ID, conditions map[spirv.ID]spirv.Instruction) []uint32 {
	words := slices.Clone(phi.Words)
	for i := 2; i+1 < len(words); i += 2 {
		branch := conditions[words[i+1]]
		condition := branch.Word(0)
		holds := branch.Word(1) == block
		if negation := f.definitions[condition]; negation.Op == spirv.OpLogicalNot && condition != words[i] {
			condition = negation.Word(2)
			holds = !holds
		}
		switch {
		case condition != words[i] || branch.Word(1) == branch.Word(2):
		case holds:
			words[i] = trueID
		default:
			words[i] = falseID
		}
	}
	return words
}

// findTables finds the arrays that only ever hold one constant. They need no copy in private memory.
func (f *function) findTables(code []spirv.Instruction) {
	f.constantArrays = map[spirv.ID]spirv.ID{}
	changed := map[spirv.ID]bool{}
	for _, in := range code {
		_, isConstant := f.Constant(in.Word(1))
		isArray := f.definitions[in.Word(0)].Op == spirv.OpVariable && f.Type(f.definitions[in.Word(0)].Word(0)).Elem.Kind == spirv.Array
		switch {
		case in.Op == spirv.OpStore && isArray && isConstant && f.constantArrays[in.Word(0)] == 0 && f.definitions[in.Word(0)].Word(3) == 0:
			f.constantArrays[in.Word(0)] = in.Word(1)
		case in.Op != spirv.OpLoad && !in.Op.IsAccessChain():
			for _, id := range in.Operands() {
				changed[f.rootOf(id)] = true
			}
		}
	}
	for id := range changed {
		delete(f.constantArrays, id)
	}
}

// rootOf returns the variable that a pointer points into.
func (f *function) rootOf(id spirv.ID) spirv.ID {
	for depth := 0; f.definitions[id].Op.IsAccessChain(); depth++ {
		f.require(depth < maxNesting)
		id = f.definitions[id].Word(2)
	}
	return id
}

// isDeferred reports whether an instruction is translated only where its result is used. Pointers and pictures are no values in C.
func (f *function) isDeferred(in spirv.Instruction) bool {
	t := f.Type(in.Word(0))
	return in.Result() != 0 && in.Op != spirv.OpVariable && in.Op != spirv.OpFunctionCall && (t.Kind == spirv.Pointer || t.IsOpaque())
}

// countUses counts how often each value is needed. An index counts once for each use of the pointer that it is a part of.
func (f *function) countUses(code []spirv.Instruction) {
	var count func(id spirv.ID, depth int)
	count = func(id spirv.ID, depth int) {
		f.require(depth < maxNesting)
		f.spend(1)
		f.remaining[id]++
		if definition := f.definitions[id]; f.isDeferred(definition) {
			for _, operand := range definition.Operands() {
				count(operand, depth+1)
			}
		}
	}

	// The extractions come last and in reverse, so that those which nothing uses count for nothing.
	var extractions []spirv.Instruction
	for _, in := range code {
		switch {
		case in.Op == spirv.OpCompositeExtract:
			extractions = append(extractions, in)
		case !f.isDeferred(in):
			operands := in.Operands()
			if namesOperandOnce(in, f.Type(in.Word(0))) {
				operands = operands[:1]
			}
			for _, id := range operands {
				count(id, 0)
			}
		}
	}
	for _, in := range slices.Backward(extractions) {
		if f.remaining[in.Result()] > 0 {
			count(in.Word(2), 0)
		}
	}
}

// namesOperandOnce recognises a swizzle, and a vector of one scalar. Both have the same operand several times, but C has it once.
func namesOperandOnce(in spirv.Instruction, result *spirv.Type) bool {
	operands := in.Operands()
	isRepeated := len(operands) > 1 && len(slices.Compact(slices.Clone(operands))) == 1
	return isRepeated && (in.Op == spirv.OpVectorShuffle || in.Op == spirv.OpCompositeConstruct && result.Kind == spirv.Vector && result.Len == len(operands))
}
