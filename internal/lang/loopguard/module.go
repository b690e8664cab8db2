package loopguard

import (
	"slices"

	"example.com/kernelscope/internal/lang/spirv"
)

// Module returns a module in which each loop is guarded. Its flag is in the storage buffer with the given binding. m must
// have been parsed from the data, and must have a function.
//
// NVIDIA's GL crashes on a module that reads the clock. So each block adds an estimate of its own time to a counter instead.
func Module(m *spirv.Module, data []byte, binding int, limit ClockCycles) []byte {
	e, functions := newModuleEditor(spirv.List(data))
	g := &guardEmitter{moduleEditor: e, original: m, newParents: map[controlFlowEdge]spirv.ID{}}
	g.recentCycles = e.variable(spirv.Private, g.uintType, g.number(0))
	g.isOutOfTime = g.emitTimeCheck(g.declareFlag(binding), limit)
	g.emitGuarded(functions)
	g.updatePhis()
	return e.module()
}

// guardEmitter adds the guard to a module.
type guardEmitter struct {
	*moduleEditor
	original     *spirv.Module
	recentCycles spirv.ID // the variable that counts the time since the flag was last read
	isOutOfTime  spirv.ID // the function that each iteration calls

	// newParents has the block that now ends each edge into which a check has been put.
	newParents map[controlFlowEdge]spirv.ID
}

// controlFlowEdge is a branch from one block to another.
type controlFlowEdge struct{ from, to spirv.ID }

// emitTimeCheck emits a function that reports whether the invocation must leave its loops. Once it has said so, it always does.
func (g *guardEmitter) emitTimeCheck(f flagBuffer, limit ClockCycles) (function spirv.ID) {
	zero := g.number(0)
	totalCycles := g.variable(spirv.Private, g.uintType, zero)
	function = g.value(spirv.OpFunction, g.boolType, noControl, g.typeID(spirv.OpTypeFunction, g.boolType))
	g.emit(spirv.OpLabel, g.NewID())

	recent := g.value(spirv.OpLoad, g.uintType, g.recentCycles)
	g.when(g.value(spirv.OpULessThan, g.boolType, recent, g.number(uint32(flagDelay))), func() {
		g.emit(spirv.OpReturnValue, g.constant(spirv.OpConstantFalse, g.boolType))
	})

	total := g.increase(totalCycles, recent)
	expired := g.flagPointer(f)
	g.when(g.value(spirv.OpUGreaterThan, g.boolType, total, g.number(uint32(limit))), func() {
		g.emit(spirv.OpStore, expired, g.number(1))
		g.emit(spirv.OpReturnValue, g.constant(spirv.OpConstantTrue, g.boolType))
	})

	isSet := g.value(spirv.OpINotEqual, g.boolType, g.value(spirv.OpLoad, g.uintType, expired), zero)
	g.emit(spirv.OpStore, g.recentCycles, g.value(spirv.OpSelect, g.uintType, isSet, recent, zero))
	g.emit(spirv.OpReturnValue, isSet)
	g.emit(spirv.OpFunctionEnd)
	return function
}

// emitGuarded emits functions in which each block counts its time. It puts a check on each edge that leads from a loop's
// header into that loop. A loop within a continue construct gets no check, because SPIR-V forbids a return from there.
func (g *guardEmitter) emitGuarded(functions []spirv.Instruction) {
	var returnType, block spirv.ID
	var uncounted ClockCycles
	var continueEnd spirv.ID               // the merge block that ends the continue construct which is being emitted, or zero
	mergeBlocks := map[spirv.ID]spirv.ID{} // by continue target
	for i := 0; i < len(functions); i++ {
		in := functions[i]
		uncounted += estimatedCycles(g.original, in)
		if uncounted > 0 && endsBlock(in.Op) {
			g.increase(g.recentCycles, g.number(uint32(uncounted)))
			uncounted = 0
		}

		switch {
		case in.Op == spirv.OpFunction:
			returnType = in.Word(0)
		case in.Op == spirv.OpLabel:
			block = in.Word(0)
			if continueEnd == 0 || continueEnd == block {
				continueEnd = mergeBlocks[block]
			}
		case in.Op == spirv.OpLoopMerge && continueEnd == 0 && len(in.Words) >= 2 && i+1 < len(functions):
			i++
			isOwnContinueTarget := in.Word(1) == block
			mergeBlocks[in.Word(1)] = in.Word(0)
			g.emitEndOfHeader(block, in, functions[i], returnType)
			if isOwnContinueTarget {
				continueEnd = in.Word(0)
			}
			continue
		}
		g.functions = append(g.functions, in)
	}
}

// endsBlock reports whether an opcode is a branch, a return, or the merge instruction that comes just before a branch.
func endsBlock(op spirv.Op) bool {
	return op == spirv.OpLoopMerge || op == spirv.OpSelectionMerge || op >= spirv.OpBranch && op <= spirv.OpUnreachable
}

// emitEndOfHeader emits the last two instructions of a loop's header, and then the checks to which the header now branches.
func (g *guardEmitter) emitEndOfHeader(header spirv.ID, loopMerge, branch spirv.Instruction, returnType spirv.ID) {
	g.functions = append(g.functions, loopMerge, branch)
	targets := branch.Words // Changes to these words reach the instruction that has just been emitted.
	if branch.Op == spirv.OpBranchConditional {
		targets = branch.From(1)
	}

	for i, target := range targets[:min(len(targets), 2)] {
		if target == loopMerge.Word(0) {
			continue
		}
		if i == 1 && g.newParents[controlFlowEdge{header, target}] != 0 { // Both ways lead to the same block.
			targets[1] = targets[0]
			continue
		}
		targets[i] = g.NewID()
		g.emit(spirv.OpLabel, targets[i])
		g.when(g.value(spirv.OpFunctionCall, g.boolType, g.isOutOfTime), func() { g.emitReturn(returnType) })

		last := g.NewID()
		g.emit(spirv.OpBranch, last)
		g.emit(spirv.OpLabel, last)
		g.emit(spirv.OpBranch, target)
		g.newParents[controlFlowEdge{header, target}] = last
		if loopMerge.Word(1) == header { // The whole loop was its continue construct, which must now start after the check.
			loopMerge.Words[1] = last
		}
	}
}

// emitReturn emits a return from a function, with a result of zeros.
func (g *guardEmitter) emitReturn(returnType spirv.ID) {
	if returnType == g.typeID(spirv.OpTypeVoid) {
		g.emit(spirv.OpReturn)
		return
	}
	g.emit(spirv.OpReturnValue, g.constant(spirv.OpConstantNull, returnType))
}

// updatePhis makes each OpPhi name the blocks that now branch to its own block.
func (g *guardEmitter) updatePhis() {
	var block spirv.ID
	for _, in := range g.functions {
		if in.Op == spirv.OpLabel {
			block = in.Word(0)
		}
		if in.Op != spirv.OpPhi {
			continue
		}
		for valueAndParent := range slices.Chunk(in.From(2), 2) {
			parent := &valueAndParent[len(valueAndParent)-1]
			if replacement, changed := g.newParents[controlFlowEdge{*parent, block}]; changed {
				*parent = replacement
			}
		}
	}
}
