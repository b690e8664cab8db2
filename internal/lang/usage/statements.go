package usage

import (
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// pathConditions is what is known about the work-items that reach a point in the code.
type pathConditions struct {
	within  sideBoundSet // the sides that their place is within
	certain bool         // some work-item gets here, whatever the values of the arguments and the pictures are
	left    bool         // none gets here, because of a return or a jump
}

func (r *symbolicRun) jump() {
	r.flow = pathConditions{within: allSides, left: true}
	r.jumps++
}

func (r *symbolicRun) execute(n *clc.Node) {
	switch n.Kind {
	case clc.CompoundStmt, clc.DeclStmt, clc.ExprStmt:
		for _, child := range n.Children {
			r.execute(child)
		}
	case clc.VarDecl:
		r.declare(n)
	case clc.IfStmt:
		otherwise := func() {}
		if len(n.Children) > 2 {
			otherwise = func() { r.execute(n.Children[2]) }
		}
		r.branch(r.evaluate(n.Children[0]), func() { r.execute(n.Children[1]) }, otherwise)
	case clc.ForStmt:
		r.execute(n.Children[0])
		r.loop(n, n.Children[1], n.Children[3], n.Children[2])
	case clc.WhileStmt:
		r.loop(n, n.Children[0], n.Children[1])
	case clc.DoStmt:
		r.loop(n, nil, n.Children...)
	case clc.SwitchStmt:
		r.executeSwitch(n)
	case clc.CaseStmt, clc.DefaultStmt, clc.LabelStmt:
		r.flow = pathConditions{within: r.flow.within & r.switchEntry.within}
		r.execute(n.Children[len(n.Children)-1])
	case clc.ReturnStmt:
		for _, v := range r.evaluateAll(n.Children) {
			r.result = r.merge(r.result, v)
		}
		r.jump()
	case clc.BreakStmt, clc.ContinueStmt, clc.GotoStmt:
		r.jump()
	case clc.AsmStmt:
		r.executeAssembly(n)
	default:
		if !strings.HasSuffix(string(n.Kind), "Decl") {
			r.evaluate(n)
		}
	}
}

func (r *symbolicRun) declare(variable *clc.Node) {
	var initial symbolicValue
	if len(variable.Children) > 0 {
		initial = r.evaluate(variable.Children[0])
	}
	delete(r.assigned, variable)
	r.assign(variable, initial)
}

// executeAssembly takes every operand that is an object to be written.
func (r *symbolicRun) executeAssembly(n *clc.Node) {
	for _, operand := range n.Children {
		p := r.locate(operand)
		r.store(p, r.unfollowed([]symbolicValue{p.held}))
	}
}

func (r *symbolicRun) executeSwitch(n *clc.Node) {
	r.evaluate(n.Children[0])
	outer := r.switchEntry
	r.switchEntry = r.flow
	summary := r.summarize(n)
	before := r.valuesOf(summary)

	r.execute(n.Children[1])

	r.forgetAfter(summary, before)
	r.flow = r.switchEntry
	r.flow.certain = r.flow.certain && !summary.returns
	r.switchEntry = outer
}

// branchResult is the state at the end of one way through a branch.
type branchResult struct {
	flow      pathConditions
	variables []*clc.Node // the variables that were changed, in order
	values    map[*clc.Node]symbolicValue
}

// branch follows both ways from a condition, and merges their results.
func (r *symbolicRun) branch(condition symbolicValue, ifTrue, ifFalse func()) {
	if c, ok := r.part(condition, 0).constant(); ok && len(condition.parts) == 1 && condition.target == nil {
		if c != 0 {
			ifTrue()
		} else {
			ifFalse()
		}
		return
	}

	entry := r.flow
	jumps := r.jumps
	certain := entry.certain && condition.testsPlace
	a := r.tryWay(pathConditions{entry.within | condition.whenTrue, certain, entry.left}, ifTrue)
	b := r.tryWay(pathConditions{entry.within | condition.whenFalse, certain, entry.left}, ifFalse)

	r.flow = pathConditions{within: a.flow.within & b.flow.within, certain: a.flow.certain || b.flow.certain, left: a.flow.left && b.flow.left}
	if r.jumps == jumps {
		r.flow.certain = entry.certain
	}
	for _, variable := range slices.Concat(a.variables, b.variables) {
		r.mergeVariable(variable, a, b)
	}
}

// tryWay follows one way through a branch, and then undoes its assignments.
func (r *symbolicRun) tryWay(start pathConditions, way func()) branchResult {
	mark := len(r.changes)
	r.flow = start
	r.branches++
	way()
	r.branches--

	result := branchResult{flow: r.flow}
	for _, c := range slices.Backward(r.changes[mark:]) {
		if _, seen := result.values[c.variable]; !seen {
			if result.values == nil {
				result.values = map[*clc.Node]symbolicValue{}
			}
			result.variables = append(result.variables, c.variable)
			result.values[c.variable] = r.variables[c.variable]
		}
		r.variables[c.variable] = c.before
	}
	r.changes = r.changes[:mark]
	return result
}

// mergeVariable sets a variable after a branch. It removes the variable from both outcomes, so that this is done once.
func (r *symbolicRun) mergeVariable(variable *clc.Node, a, b branchResult) {
	fromA, inA := a.values[variable]
	fromB, inB := b.values[variable]
	if !inA && !inB {
		return
	}
	delete(a.values, variable)
	delete(b.values, variable)

	if !inA {
		fromA = r.variables[variable]
	}
	if !inB {
		fromB = r.variables[variable]
	}
	switch {
	case a.flow.left && fromA.target == fromB.target:
		r.set(variable, fromB)
	case b.flow.left && fromA.target == fromB.target:
		r.set(variable, fromA)
	default:
		r.set(variable, r.merge(fromA, fromB))
	}
}
