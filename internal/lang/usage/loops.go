package usage

import (
	"math"

	"example.com/kernelscope/internal/lang/clc"
)

// loopSummary is what the text of a loop or a switch shows, before it is followed.
type loopSummary struct {
	variables []*clc.Node // the variables that it assigns to, in order
	updates   map[*clc.Node][]*clc.Node
	jumps     bool // it has a break, a continue, a goto or a return
	returns   bool // it has a goto or a return
}

// inductionVariable describes a variable to which a loop adds a step that is not a constant.
type inductionVariable struct {
	progress *symbol
	times    polynomial // how often the step has been taken
}

func (r *symbolicRun) summarize(loop *clc.Node) *loopSummary {
	if summary := r.loops[loop]; summary != nil {
		return summary
	}

	summary := &loopSummary{updates: map[*clc.Node][]*clc.Node{}}
	parts := loop.Children
	if loop.Kind == clc.ForStmt {
		parts = parts[1:]
	}
	for _, part := range parts {
		for n := range part.Walk() {
			summary.add(n)
		}
	}
	r.loops[loop] = summary
	return summary
}

func (s *loopSummary) add(n *clc.Node) {
	s.returns = s.returns || n.Is(clc.GotoStmt, clc.ReturnStmt)
	s.jumps = s.jumps || s.returns || n.Is(clc.BreakStmt, clc.ContinueStmt)
	if !n.IsAssignment() && (n.Kind != clc.UnaryOperator || n.Op != "&") {
		return
	}

	object := n.Children[0].WithoutParens()
	for object.Kind == clc.SwizzleExpr || object.Op == "." {
		object = object.Children[0].WithoutParens()
	}
	if object.Kind != clc.DeclRefExpr || object.Decl == nil {
		return
	}
	if s.updates[object.Decl] == nil {
		s.variables = append(s.variables, object.Decl)
	}
	s.updates[object.Decl] = append(s.updates[object.Decl], n)
}

func (r *symbolicRun) valuesOf(summary *loopSummary) (values []symbolicValue) {
	for _, variable := range summary.variables {
		values = append(values, r.variables[variable])
	}
	return values
}

// loop follows one turn of a loop, which stands for all its turns. The condition is nil if it comes after the body.
func (r *symbolicRun) loop(n, condition *clc.Node, body ...*clc.Node) {
	summary := r.summarize(n)
	before := r.valuesOf(summary)
	turn := r.newSymbol(symbol{kind: ranged, high: r.unknown(0)})
	for i, variable := range summary.variables {
		r.enterLoop(n, variable, before[i], turn)
	}

	entry := r.flow
	counted := false
	if condition != nil && condition.Kind != clc.Absent {
		counted = r.countTurns(condition, turn)
		r.flow.within |= r.evaluate(condition).whenTrue
	}
	turn.reachesEnds = counted && !summary.jumps
	last, isConstant := turn.high.constant()
	r.flow.certain = entry.certain && turn.reachesEnds && isConstant && last >= 0
	for _, part := range body {
		r.execute(part)
	}

	r.forgetAfter(summary, before)
	r.flow = entry
	r.flow.certain = entry.certain && !summary.returns
}

// enterLoop gives a variable that a loop changes its value at the start of any turn.
func (r *symbolicRun) enterLoop(loop, variable *clc.Node, initial symbolicValue, turn *symbol) {
	if initial.parts == nil || initial.target.isStruct() {
		return
	}
	updates := r.loops[loop].updates[variable]
	for _, update := range updates {
		if !isStep(update) {
			r.set(variable, r.forgotten(initial))
			return
		}
	}

	everyTurn := len(updates) == 1 && runsInEveryTurn(updates[0], loop)
	if step, ok := constantStep(updates[0]); ok && everyTurn {
		r.noteLoopStart(r.part(initial, 0))
		r.set(variable, r.operate("+", variable.Type, initial, number(single(turn).scaled(step))))
		return
	}

	steps := inductionVariable{progress: r.newSymbol(symbol{kind: progress, of: r.unknown(0)}), times: r.unknown(0)}
	if everyTurn {
		steps.times = single(turn)
	}
	r.stepping[variable] = steps
	advanced := number(r.add(r.part(initial, 0), single(steps.progress)))
	advanced.target = initial.target
	r.set(variable, advanced)
}

// isStep reports whether an assignment adds to a whole integer or pointer, or subtracts from it.
func isStep(update *clc.Node) bool {
	object := update.Children[0].WithoutParens()
	adds := update.Op == "++" || update.Op == "--" || update.Op == "+=" || update.Op == "-="
	return adds && object.Kind == clc.DeclRefExpr && (object.Type.Kind == clc.Pointer || object.Type.Kind == clc.Scalar && object.Type.IsInteger())
}

func constantStep(update *clc.Node) (step float64, ok bool) {
	step = 1
	if update.Kind == clc.CompoundAssignOperator {
		if !update.Children[1].Constant {
			return 0, false
		}
		step = float64(update.Children[1].Value)
	}
	if update.Op[0] == '-' {
		step = -step
	}
	return step, true
}

func runsInEveryTurn(update, loop *clc.Node) bool {
	for n := update.Parent; n != loop; n = n.Parent {
		if n.Is(clc.IfStmt, clc.ForStmt, clc.WhileStmt, clc.DoStmt, clc.SwitchStmt, clc.ConditionalOperator) || n.Op == "&&" || n.Op == "||" {
			return false
		}
	}
	return true
}

// noteStep records the step that a loop adds to a variable, now that it has been evaluated.
func (r *symbolicRun) noteStep(variable *clc.Node, before, after symbolicValue) {
	if steps, ok := r.stepping[variable]; ok {
		steps.progress.of = r.multiply(r.part(after, 0).minus(r.part(before, 0)), steps.times)
		delete(r.stepping, variable)
	}
}

// countTurns sets the number of a loop's last turn from its condition. It reports whether that number is exact.
func (r *symbolicRun) countTurns(condition *clc.Node, turn *symbol) (exact bool) {
	test := condition.Bare()
	if test.Op == "&&" {
		if !r.countTurns(test.Children[0], turn) {
			r.countTurns(test.Children[1], turn)
		}
		return false
	}
	if !isComparison(test.Op) || test.Op == "==" || !isPure(test) || test.Children[0].Type.IsFloat() {
		return false
	}

	// Bring the test to the form step * turn <= limit.
	difference := r.part(r.evaluate(test.Children[0]), 0).minus(r.part(r.evaluate(test.Children[1]), 0))
	coefficient, rest := difference.split(turn)
	step, isConstant := coefficient.constant()
	limit := rest.scaled(-1)
	if test.Op[0] == '>' || test.Op == "!=" && step < 0 {
		step = -step
		limit = rest
	}
	if test.Op != "<=" && test.Op != ">=" {
		limit = limit.minus(constant(1))
	}
	if !isConstant || step <= 0 {
		return false
	}

	turn.high = r.divideWhole(limit, constant(step))
	if c, ok := limit.constant(); ok {
		turn.high = constant(math.Floor(c / step))
	}
	return true
}

// isPure reports whether an expression can be evaluated twice.
func isPure(expression *clc.Node) bool {
	for n := range expression.Walk() {
		if n.IsAssignment() {
			return false
		}
	}
	return true
}

// forgotten returns a value of which only its source is still known.
func (r *symbolicRun) forgotten(v symbolicValue) symbolicValue {
	result := r.apply(v, func(p polynomial) polynomial { return r.unknown(p.origin()) })
	result.target = v.target
	return result
}

// forgetAfter sets the variables that a loop or a switch has changed, given their values before it.
func (r *symbolicRun) forgetAfter(summary *loopSummary, before []symbolicValue) {
	for i, variable := range summary.variables {
		delete(r.stepping, variable)
		now := r.variables[variable]
		all := r.assigned[variable]
		switch {
		case now.target.isStruct():
		case all.state == bounded && now.target == nil:
			r.set(variable, number(r.between(constant(all.low), constant(all.high), fromMemory)))
		default:
			r.set(variable, r.forgotten(r.merge(before[i], now)))
		}
	}
}
