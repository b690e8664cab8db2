package translate

import (
	"slices"

	"example.com/kernelscope/internal/lang/spirv"
)

// requireUniformFlow refuses the instruction in hand if only some invocations of a work-group may reach it. The functions of
// subgroup.h may hold barriers, so all invocations must call them.
func (f *function) requireUniformFlow() {
	if f.divergent == nil {
		f.divergent = f.findDivergentBlocks()
	}
	if f.divergent[f.label] {
		f.refuse("only some invocations may reach this subgroup operation, because of a branch or a return that depends on the invocation; " +
			"on OpenCL all of a work-group must reach it, so let the others pass a neutral value")
	}
}

// uniformityAnalysis finds the values that may differ within a work-group, and the blocks that such values lead to. It errs on the side
// of finding too many.
type uniformityAnalysis struct {
	*stage
	varying   map[spirv.ID]bool // values, variables, blocks, and functions by their results
	inBranch  map[spirv.ID]bool // the functions that are called from a divergent block, and the merge blocks of divergent constructs
	roots     map[spirv.ID]spirv.ID
	converged bool
}

func (s *stage) findDivergentBlocks() map[spirv.ID]bool {
	u := &uniformityAnalysis{stage: s, varying: map[spirv.ID]bool{}, inBranch: map[spirv.ID]bool{}, roots: map[spirv.ID]spirv.ID{}}
	uniform := []spirv.BuiltIn{spirv.WorkgroupID, spirv.NumWorkgroups, spirv.SubgroupSize, spirv.NumSubgroups}
	for _, v := range s.Variables {
		which, _ := s.BuiltInOf(v.Word(1))
		u.varying[v.Word(1)] = spirv.StorageClass(v.Word(2)) == spirv.Input && !slices.Contains(uniform, which)
	}

	functions := []spirv.ID{s.Entry.Function}
	for _, in := range s.Code(s.Entry.Function) {
		if in.Op == spirv.OpFunctionCall && !slices.Contains(functions, in.Word(2)) {
			functions = append(functions, in.Word(2))
		}
	}
	for !u.converged {
		u.converged = true
		for _, id := range functions {
			u.visit(id)
		}
	}
	return u.varying
}

func (u *uniformityAnalysis) mark(set map[spirv.ID]bool, id spirv.ID, holds bool) {
	if holds && !set[id] {
		set[id] = true
		u.converged = false
	}
}

func (u *uniformityAnalysis) rootOf(id spirv.ID) spirv.ID {
	if root, isPart := u.roots[id]; isPart {
		return root
	}
	return id
}

// openConstruct is a construct: the blocks from its header on, in the order of the code, up to its merge block.
type openConstruct struct {
	header, merge, continueTarget spirv.ID
	isLoop                        bool
	wasLeft                       bool // some invocations may have gone to the merge block already
}

func (u *uniformityAnalysis) isDivergent(s openConstruct) bool {
	return s.wasLeft || u.inBranch[s.merge]
}

// visit passes once over a function.
func (u *uniformityAnalysis) visit(function spirv.ID) {
	var open []openConstruct
	var block spirv.ID
	divergent := false
	hasReturned := false // Some invocations may have left the function.
	for _, in := range u.Function(function) {
		u.spend(1)
		varies := slices.ContainsFunc(in.Operands(), func(id spirv.ID) bool { return u.varying[id] })
		switch op := in.Op; {
		case op == spirv.OpLabel:
			block = in.Word(0)
			if i := slices.IndexFunc(open, func(s openConstruct) bool { return s.merge == block }); i >= 0 {
				open = open[:i]
			}
			divergent = hasReturned || slices.ContainsFunc(open, u.isDivergent)
			u.mark(u.varying, block, divergent || u.inBranch[function])
		case op == spirv.OpSelectionMerge || op == spirv.OpLoopMerge:
			open = append(open, openConstruct{header: block, merge: in.Word(0), isLoop: op == spirv.OpLoopMerge})
			if op == spirv.OpLoopMerge {
				open[len(open)-1].continueTarget = in.Word(1)
				divergent = divergent || u.inBranch[in.Word(0)]
				u.mark(u.varying, block, divergent)
			}
		case isTerminator(op):
			leaves := op == spirv.OpReturn || op == spirv.OpReturnValue
			hasReturned = hasReturned || leaves && divergent
			u.mark(u.varying, function, leaves && (divergent || varies))
			u.visitExit(in, block, open, divergent || varies && !leaves, varies && !leaves)
		case op == spirv.OpPhi:
			// Its operands are values and the blocks that they come from.
			u.mark(u.varying, in.Result(), slices.ContainsFunc(in.From(2), func(id spirv.ID) bool { return u.varying[id] }))
		case op == spirv.OpStore || op == spirv.OpCopyMemory:
			u.mark(u.varying, u.rootOf(in.Word(0)), varies || u.varying[block])
		case op == spirv.OpFunctionCall:
			u.visitCall(in, u.varying[block])
		case in.Result() != 0:
			if op.IsAccessChain() {
				u.roots[in.Result()] = u.rootOf(in.Word(2))
			}
			u.mark(u.varying, in.Result(), varies || op.IsAtomic() || op.IsSubgroup())
		}
	}
}

// visitExit marks the constructs that a block's last instruction makes divergent: the one that the block starts, if the instruction
// has a varying condition, and those that only some invocations leave early.
func (u *uniformityAnalysis) visitExit(in spirv.Instruction, block spirv.ID, open []openConstruct, partial, varies bool) {
	targets := in.Words
	if in.Op != spirv.OpBranch {
		targets = in.From(1)
	}
	returns := in.Op == spirv.OpReturn || in.Op == spirv.OpReturnValue
	for i, s := range open {
		u.mark(u.inBranch, s.merge, s.header == block && varies)
		fromInside := slices.ContainsFunc(open[i+1:], u.isDivergent)
		leaves := returns || slices.Contains(targets, s.merge) || slices.Contains(targets, s.continueTarget)
		if leaves && (fromInside || varies) || returns && partial {
			open[i].wasLeft = true
			u.mark(u.inBranch, s.merge, s.isLoop) // The blocks before this one run again.
		}
	}
}

func (u *uniformityAnalysis) visitCall(in spirv.Instruction, divergent bool) {
	callee := in.Word(2)
	u.mark(u.inBranch, callee, divergent)
	u.mark(u.varying, in.Result(), u.varying[callee])
	for i, formal := range u.FormalParameters(callee) {
		argument := in.Word(3 + i)
		u.mark(u.varying, formal.Word(1), u.varying[argument])
		if u.Type(formal.Word(0)).Kind == spirv.Pointer {
			u.mark(u.varying, u.rootOf(argument), u.varying[formal.Word(1)])
		}
	}
}
