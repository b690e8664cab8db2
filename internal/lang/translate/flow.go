package translate

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/spirv"
)

// controlFlow turns a function's blocks back into statements. SPIR-V names the block at which each construct ends, so one walk
// in the order of execution is enough.
type controlFlow struct {
	blocks     map[spirv.ID]*block
	constructs []*construct // those around the block in hand, outermost first
	phis       map[spirv.ID]*variable
	label      spirv.ID // of the block in hand
	depth      int
}

// block is a basic block.
type block struct {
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
	f.blocks = map[spirv.ID]*block{}
	f.phis = map[spirv.ID]*variable{}
	f.require(len(code) > 0 && code[0].Op == spirv.OpLabel)
	var open *block
	for _, in := range code {
		switch {
		case in.Op == spirv.OpLabel:
			open = &block{label: in.Word(0)}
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

func (f *function) blockAt(label spirv.ID) *block {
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
func (f *function) translateBlock(b *block, end spirv.ID) spirv.ID {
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
func (f *function) branch(from *block, to, end spirv.ID) spirv.ID {
	f.settleUnlessFor(from, to)
	f.setPhis(from, to)
	return f.follow(to, end)
}

// settleUnlessFor ends a block. A value that only a phi of the next block needs can stay an expression.
func (f *function) settleUnlessFor(from *block, to spirv.ID) {
	incoming := f.incoming(from, to)
	for _, id := range incoming {
		f.remaining[id]--
	}
	f.settleAll()
	for _, id := range incoming {
		f.remaining[id]++
	}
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
func (f *function) arm(from *block, to, end spirv.ID) []*statement {
	return f.collect(func() {
		f.line = from.terminator.Line
		f.region(f.branch(from, to, end), end)
	})
}

func (f *function) addIf(condition expression, ifTrue, ifFalse []*statement) {
	if len(ifTrue) == 0 {
		condition = not(condition)
		ifTrue, ifFalse = ifFalse, nil
	}
	if len(ifTrue) == 0 {
		return
	}

	s := &statement{kind: compound, branches: []branch{{"if (" + condition.text + ")", ifTrue}}}
	if len(ifFalse) > 0 {
		s.branches = append(s.branches, branch{"else", ifFalse})
	} else if len(ifTrue) == 1 && ifTrue[0].kind == otherStatement && ifTrue[0].text == "break" {
		s.loopCondition = not(condition).text
	}
	f.addStatement(s)
}

// selection translates an if. One whose two arms only set the same unnamed variable was a ?:, && or || in the source.
func (f *function) selection(b *block) spirv.ID {
	last := b.terminator
	condition := f.use(last.Word(0))
	f.settleAll()
	c := &construct{op: spirv.OpSelectionMerge, merge: b.merge.Word(0)}
	return f.within(c, func() {
		ifTrue := f.arm(b, last.Word(1), c.merge)
		ifFalse := f.arm(b, last.Word(2), c.merge)
		f.line = last.Line
		if id := f.chosenValue(ifTrue, ifFalse, f.blockAt(c.merge)); id != 0 {
			f.define(id, choose(condition, ifTrue[0].value, ifFalse[0].value))
		} else {
			f.addIf(condition, ifTrue, ifFalse)
		}
	})
}

// chosenValue returns the ID of the value that two arms do nothing but choose, or zero. That is a phi of the block after them, or the
// only load of a variable.
func (f *function) chosenValue(ifTrue, ifFalse []*statement, merge *block) spirv.ID {
	if len(ifTrue) != 1 || len(ifFalse) != 1 || ifTrue[0].kind != assignment || ifTrue[0].target != ifFalse[0].target {
		return 0
	}
	target := ifTrue[0].target
	if len(merge.phis) == 1 && f.phis[merge.phis[0].Result()] == target && len(merge.phis[0].Words) == 6 && merge.merge.Op != spirv.OpLoopMerge {
		return merge.phis[0].Result()
	}

	const twoStoresAndALoad = 3
	if len(merge.code) == 0 || target.name != "" || target.scope != localVariable {
		return 0
	}
	load := merge.code[0]
	if load.Op != spirv.OpLoad || f.locals[load.Word(2)] != target || f.remaining[load.Word(2)] != twoStoresAndALoad {
		return 0
	}
	merge.code = merge.code[1:]
	return load.Result()
}

// conditionalExit translates a branch that starts no construct. At least one of its ways leaves the region.
func (f *function) conditionalExit(b *block, end spirv.ID) spirv.ID {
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

// loop translates a loop into the plainest statement that fits it.
func (f *function) loop(header *block) spirv.ID {
	f.settleAll()
	c := &construct{op: spirv.OpLoopMerge, merge: header.merge.Word(0), continueTarget: header.merge.Word(1)}
	return f.within(c, func() {
		body := f.collect(func() {
			for _, phi := range header.phis { // The edges set a copy, so that the phis all change at once.
				f.known[phi.Result()] = f.copyToTemporary(f.phiVariable(phi).value())
			}
			f.region(f.translateBlock(header, c.continueTarget), c.continueTarget)
		})
		var step []*statement
		if c.continueTarget != header.label {
			step = f.collect(func() { f.region(c.continueTarget, header.label) })
		}
		f.line = header.merge.Line
		f.addStatement(f.loopStatement(body, step, c.hasContinue))
	})
}

func (f *function) loopStatement(body, step []*statement, hasContinue bool) *statement {
	s := &statement{kind: compound}
	isExpression := func(s *statement) bool { return s.kind == expressionStatement || s.kind == assignment }
	stepIsSimple := !slices.ContainsFunc(step, func(s *statement) bool { return !isExpression(s) })
	condition := ""
	if len(body) > 0 && body[0].loopCondition != "" && (stepIsSimple || !hasContinue) {
		condition = body[0].loopCondition
		s.line = body[0].line
		body = body[1:]
	}

	switch {
	case stepIsSimple && len(step) > 0:
		var steps []string
		for _, each := range step {
			steps = append(steps, each.asExpression())
		}
		s.forHeader = condition + "; " + strings.Join(steps, ", ")
	case len(step) == 1 && step[0].loopCondition != "" && condition == "":
		s.branches = []branch{{"do", body}}
		s.text = "while (" + step[0].loopCondition + ");"
		return s
	case stepIsSimple || !hasContinue:
		if condition == "" {
			condition = "true"
		}
		s.branches = []branch{{"while (" + condition + ")", slices.Concat(body, step)}}
		return s
	default: // A continue must run the step, and no header can hold it. So each round but the first starts with it.
		again := f.newTemporary(boolType)
		f.assign(f.wholePlace(again), code("false"))
		s.forHeader = "; " + again.value().text + " = true"
		body = slices.Concat(f.collect(func() { f.addIf(again.value(), step, nil) }), body)
	}
	s.branches = []branch{{body: body}}
	return s
}

// switchStatement translates a switch. A case that falls into another is put just before that other case.
func (f *function) switchStatement(b *block) spirv.ID {
	last := b.terminator
	selector := f.use(last.Word(0))
	if selector.t.Kind != spirv.Int || selector.t.Bits != 32 {
		f.refuse("it has a switch on a value that is no 32-bit integer")
	}
	f.settleAll()

	c := &construct{op: spirv.OpSwitch, merge: b.merge.Word(0)}
	headers := map[spirv.ID]string{}
	var targets []spirv.ID
	addCase := func(target spirv.ID, header string) {
		if headers[target] == "" {
			targets = append(targets, target)
			f.setPhis(b, target)
		}
		headers[target] = strings.TrimSpace(headers[target] + " " + header)
	}
	for i := 2; i+1 < len(last.Words); i += 2 {
		addCase(last.Words[i+1], "case "+scalarLiteral(spirv.Constant{Type: selector.t, Bits: uint64(last.Words[i])}).text+":")
	}
	addCase(last.Word(1), "default:")
	c.cases = slices.DeleteFunc(slices.Clone(targets), func(target spirv.ID) bool { return target == c.merge })

	return f.within(c, func() {
		bodies := map[spirv.ID][]*statement{c.merge: {{kind: otherStatement, text: "break", line: last.Line}}}
		next := map[spirv.ID]spirv.ID{}
		isFallenInto := map[spirv.ID]bool{}
		for _, target := range c.cases {
			c.fallsInto = 0
			bodies[target] = f.collect(func() { f.region(target, 0) })
			f.require(c.fallsInto == 0 || !isFallenInto[c.fallsInto])
			next[target] = c.fallsInto
			isFallenInto[c.fallsInto] = true
		}

		var cases []*statement
		for _, first := range targets {
			for target := first; target != 0 && !isFallenInto[first]; target = next[target] {
				s := &statement{kind: compound, line: last.Line, branches: []branch{{headers[target], bodies[target]}}}
				if len(bodies[target]) > 0 {
					s.line = bodies[target][0].line
				}
				cases = append(cases, s)
			}
		}
		f.addStatement(&statement{kind: compound, line: last.Line, branches: []branch{{"switch (" + selector.text + ")", cases}}})
	})
}

// incoming returns the value that each phi of a block takes on the edge from another block.
func (f *function) incoming(from *block, to spirv.ID) (values []spirv.ID) {
	for _, phi := range f.blockAt(to).phis {
		value := spirv.ID(0)
		for i := 2; i+1 < len(phi.Words); i += 2 {
			if phi.Words[i+1] == from.label {
				value = phi.Words[i]
			}
		}
		values = append(values, value)
	}
	return values
}

func (f *function) setPhis(from *block, to spirv.ID) {
	for i, value := range f.incoming(from, to) {
		if value != 0 { // An edge from a block that cannot be reached may have no value.
			f.assign(f.wholePlace(f.phiVariable(f.blocks[to].phis[i])), f.use(value))
		}
	}
}

func (f *function) phiVariable(phi spirv.Instruction) *variable {
	id := phi.Result()
	if f.phis[id] == nil {
		f.phis[id] = f.newTemporary(f.Type(phi.Word(0)))
		f.known[id] = f.phis[id].value()
	}
	return f.phis[id]
}

// inLoop reports whether the instruction in hand is within a loop of its function.
func (f *function) inLoop() bool {
	return slices.ContainsFunc(f.constructs, func(c *construct) bool { return c.op == spirv.OpLoopMerge })
}
