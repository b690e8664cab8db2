package translate

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/lang/spirv"
)

// controlFlow turns a function's blocks back into statements. SPIR-V names the block at which each construct ends, so one walk
// in the order of execution is enough.
type controlFlow struct {
	blocks     map[spirv.ID]*basicBlock
	constructs []*construct // those around the block in hand, outermost first
	phis       map[spirv.ID]*variable
	label      spirv.ID // of the block in hand
	depth      int
}

// basicBlock is a basic block.
type basicBlock struct {
	label      spirv.ID
	phis, code []spirv.Instruction
	merge      spirv.Instruction // its OpLoopMerge or OpSelectionMerge, if it has one
	terminator spirv.Instruction
	visited    bool
}

// construct is a loop, a switch or an if that is being translated.
type construct struct {
	op             spirv.Op // OpLoopMerge, OpSwitch or OpSelectionMerge
	merge          spirv.ID
	continueTarget spirv.ID
	hasContinue    bool
	exitLabel      string     // set once a goto leaves the construct
	cases          []spirv.ID // the first block of each case
	fallsInto      spirv.ID   // the case at which the case in hand has ended, if any
}

func isTerminator(op spirv.Op) bool {
	return op >= spirv.OpBranch && op <= spirv.OpUnreachable || op == spirv.OpTerminateInvocation
}

// readBlocks splits code into blocks, and returns the label of the first.
func (f *function) readBlocks(code []spirv.Instruction) spirv.ID {
	f.blocks = map[spirv.ID]*basicBlock{}
	f.phis = map[spirv.ID]*variable{}
	f.require(len(code) > 0 && code[0].Op == spirv.OpLabel)
	var open *basicBlock
	for _, in := range code {
		switch {
		case in.Op == spirv.OpLabel:
			open = &basicBlock{label: in.Word(0)}
			f.blocks[open.label] = open
		case in.Op == spirv.OpPhi:
			open.phis = append(open.phis, in)
		case in.Op == spirv.OpLoopMerge || in.Op == spirv.OpSelectionMerge:
			open.merge = in
		case isTerminator(in.Op):
			open.terminator = in
		default:
			open.code = append(open.code, in)
		}
	}
	return code[0].Word(0)
}

func (f *function) blockAt(label spirv.ID) *basicBlock {
	f.require(f.blocks[label] != nil && label != 0)
	return f.blocks[label]
}

// region translates the blocks from a label on, until control reaches the label end or leaves by a jump. The label may be zero.
func (f *function) region(label, end spirv.ID) {
	for label != 0 {
		b := f.blockAt(label)
		if b.visited {
			f.refuse("its control flow is not structured")
		}
		b.visited = true
		if b.merge.Op == spirv.OpLoopMerge {
			label = f.follow(f.loop(b), end)
		} else {
			label = f.translateBlock(b, end)
		}
	}
}

// translateBlock translates a block, with the construct that it starts if that is no loop. It returns the label at which the
// region goes on, or zero.
func (f *function) translateBlock(b *basicBlock, end spirv.ID) spirv.ID {
	f.label = b.label
	for _, in := range b.code {
		f.line = in.Line
		f.instruction(in)
	}

	last := b.terminator
	f.line = last.Line
	switch last.Op {
	case spirv.OpBranch:
		return f.branch(b, last.Word(0), end)
	case spirv.OpBranchConditional:
		if b.merge.Op == spirv.OpSelectionMerge {
			return f.follow(f.selection(b), end)
		}
		return f.conditionalExit(b, end)
	case spirv.OpSwitch:
		return f.follow(f.switchStatement(b), end)
	case spirv.OpReturnValue:
		f.returnValue(f.use(last.Word(0)))
	case spirv.OpKill, spirv.OpTerminateInvocation:
		f.discard()
		f.mayDiscard = true
		f.leave()
	case spirv.OpReturn:
		f.leave()
	default:
		f.require(last.Op == spirv.OpUnreachable)
	}
	return 0
}

func (f *function) returnValue(result expression) {
	if f.arrayResult != nil {
		f.assign(f.wholePlace(f.arrayResult), result)
		f.leave()
		return
	}
	f.add(otherStatement, "return "+result.text)
}

// branch translates an edge from a block to a label.
func (f *function) branch(from *basicBlock, to, end spirv.ID) spirv.ID {
	f.settleUnlessFor(from, to)
	f.setPhis(from, to)
	return f.follow(to, end)
}

// follow goes on at a label. If that takes a jump, or ends the region, it returns zero, and otherwise the label.
func (f *function) follow(to, end spirv.ID) spirv.ID {
	if to == end {
		return 0
	}
	jump, isJump := f.jumpTo(to, end)
	if !isJump {
		return to
	}
	if jump != "" {
		f.add(otherStatement, jump)
	}
	return 0
}

// jumpTo returns the statement that leads to a label which belongs to a construct around the block in hand. It is empty if control
// falls into the next case of a switch.
func (f *function) jumpTo(to, end spirv.ID) (jump string, isJump bool) {
	inLoop := false
	inSwitch := false
	for i, c := range slices.Backward(f.constructs) {
		switch {
		case to == c.merge && c.op != spirv.OpSelectionMerge && !inLoop && !inSwitch:
			return "break", true
		case to == c.merge:
			c.exitLabel = fmt.Sprint("after_", c.merge)
			return "goto " + c.exitLabel, true
		case to == c.continueTarget && !inLoop:
			c.hasContinue = true
			return "continue", true
		case slices.Contains(c.cases, to) && end == 0 && i == len(f.constructs)-1:
			c.fallsInto = to
			return "", true
		case to == c.continueTarget || slices.Contains(c.cases, to):
			f.refuse("its control flow is not structured")
		}
		inLoop = inLoop || c.op == spirv.OpLoopMerge
		inSwitch = inSwitch || c.op == spirv.OpSwitch
	}
	return "", false
}

// within translates a construct, and then puts a label after it if a goto needs one. It returns the construct's merge block.
func (f *function) within(c *construct, work func()) spirv.ID {
	f.blockAt(c.merge)
	f.constructs = append(f.constructs, c)
	work()
	f.constructs = f.constructs[:len(f.constructs)-1]
	if c.exitLabel != "" {
		f.add(otherStatement, c.exitLabel+":")
	}
	return c.merge
}

// arm returns the statements of one way out of a block.
func (f *function) arm(from *basicBlock, to, end spirv.ID) []*statement {
	return f.collect(func() {
		f.line = from.terminator.Line
		f.region(f.branch(from, to, end), end)
	})
}

// conditionalExit translates a branch that starts no construct. At least one of its ways leaves the region.
func (f *function) conditionalExit(b *basicBlock, end spirv.ID) spirv.ID {
	last := b.terminator
	condition := f.use(last.Word(0))
	f.settleAll()
	leaves := func(to spirv.ID) bool {
		return to != end && slices.ContainsFunc(f.constructs, func(c *construct) bool { return to == c.merge || to == c.continueTarget })
	}

	exit, other := last.Word(1), last.Word(2)
	if !leaves(exit) {
		exit, other = other, exit
		condition = not(condition)
	}
	taken := f.arm(b, exit, end)
	if leaves(exit) {
		f.line = last.Line
		f.addIf(condition, taken, nil)
		return f.branch(b, other, end)
	}
	notTaken := f.arm(b, other, end)
	f.line = last.Line
	f.addIf(condition, taken, notTaken)
	return 0
}
