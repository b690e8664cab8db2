package spirv

import "slices"

// Code returns the instructions of a function, followed by those of every function that it calls.
func (m *Module) Code(function ID) []Instruction {
	code := slices.Clone(m.functions[function])
	seen := map[ID]bool{function: true}
	for i := 0; i < len(code); i++ {
		if called := code[i].Word(2); code[i].Op == OpFunctionCall && !seen[called] {
			seen[called] = true
			code = append(code, m.functions[called]...)
		}
	}
	return code
}

// withoutResult lists the instructions of a function that have neither a result nor a result type.
var withoutResult = []Op{
	OpNop, OpStore, OpCopyMemory, OpImageWrite, OpControlBarrier, OpMemoryBarrier, OpAtomicStore, OpLoopMerge, OpSelectionMerge,
	OpLabel, OpBranch, OpBranchConditional, OpSwitch, OpKill, OpReturn, OpReturnValue, OpUnreachable, OpTerminateInvocation,
	OpDemoteToHelperInvocation,
}

// Result returns the ID that an instruction of a function defines, or zero. The ID of its type is then Word(0).
func (in Instruction) Result() ID {
	if slices.Contains(withoutResult, in.Op) {
		return 0
	}
	return in.Word(1)
}

// Operands returns the IDs of the values that an instruction of a function uses. It leaves out literals, labels and types.
func (in Instruction) Operands() []ID {
	between := func(from, to int) []ID { return in.Words[min(from, len(in.Words)):min(to, len(in.Words))] }
	skipping := func(from, literal int) []ID { return slices.Concat(between(from, literal), in.From(literal+1)) }
	switch op := in.Op; {
	case op == OpLabel, op == OpBranch, op == OpLoopMerge, op == OpSelectionMerge:
		return nil
	case op == OpBranchConditional, op == OpSwitch:
		return between(0, 1)
	case op == OpStore, op == OpCopyMemory:
		return between(0, 2)
	case op == OpLoad, op == OpCompositeExtract, op == OpArrayLength:
		return between(2, 3)
	case op == OpVectorShuffle, op == OpCompositeInsert:
		return between(2, 4)
	case op == OpVariable, op == OpFunctionCall:
		return in.From(3)
	case op == OpExtInst:
		return in.From(4)
	case op == OpImageWrite:
		return skipping(0, 3)
	case op == OpImageGather:
		return skipping(2, 5)
	case op >= OpImageSampleImplicitLod && op <= OpImageRead:
		return skipping(2, 4)
	case op == OpGroupNonUniformBallotBitCount, op >= OpGroupNonUniformIAdd && op <= OpGroupNonUniformLogicalXor:
		return skipping(2, 3)
	case op == OpPhi:
		var values []ID
		for pair := range slices.Chunk(in.From(2), 2) {
			values = append(values, pair[0])
		}
		return values
	case in.Result() == 0:
		return in.Words
	}
	return in.From(2)
}

// IsAtomic reports whether the opcode is an atomic operation.
func (op Op) IsAtomic() bool { return op >= OpAtomicLoad && op <= OpAtomicXor }

// IsSubgroup reports whether the opcode is a subgroup operation.
func (op Op) IsSubgroup() bool {
	return op >= OpGroupNonUniformElect && op <= OpGroupNonUniformQuadSwap
}

// IsDerivative reports whether the opcode takes a derivative across the screen.
func (op Op) IsDerivative() bool { return op >= OpDPdx && op <= OpFwidthCoarse }

// IsAccessChain reports whether the opcode makes a pointer to a part of what another pointer points to.
func (op Op) IsAccessChain() bool { return op == OpAccessChain || op == OpInBoundsAccessChain }
