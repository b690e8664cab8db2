package instrument

import (
	"slices"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/expression"
)

// This file finds the steps of a program, for the modes that record or count them.

// findSteps lists the functions, loops, steps and calls, and puts a mark before each statement.
func (w *rewriter) findSteps() {
	d := &w.debug
	functions := w.debuggedFunctions()
	for i, f := range functions {
		d.info.Functions = append(d.info.Functions, Function{Name: w.Tree.UsersName(f), Generated: w.Tree.IsGenerated(f)})
		d.steps[f] = w.addStep(Step{Kind: EntryStep, Function: i, Loop: None}, f.At)
	}

	for n := range w.debuggedCode() {
		function := slices.Index(functions, n.Function())
		switch {
		case n.IsLoop():
			w.addLoop(n, function)
		case n.IsExecutable() && !w.isMarker(n) && !w.onlyPreparesTemporary(n):
			d.steps[n] = w.addStep(Step{Function: function, Loop: w.loopAround(n)}, n.Begin)
			w.wrap(n, func(text string) string { return prefixed(n, w.stepAt(n)+"; ", text) })
		}
	}

	for i, f := range functions {
		d.steps[f.Body()] = w.addStep(Step{Kind: ExitStep, Function: i, Loop: None}, f.End-1)
	}
	for n := range w.debuggedCode() {
		if n.Kind == clc.CallExpr && n.Decl != nil {
			callee := &d.info.Functions[slices.Index(functions, n.Decl)]
			callee.Calls = append(callee.Calls, CallSite{Step: w.stepAround(n), Offset: w.offsets[n], Paths: w.paths[n.Function()]})
		}
	}
}

func (w *rewriter) addStep(step Step, offset int) int {
	step.Offset = offset
	step.Position = w.Tree.Position(offset)
	w.debug.info.Steps = append(w.debug.info.Steps, step)
	return len(w.debug.info.Steps) - 1
}

// addLoop adds a loop and the steps of its header, which boundedLoop marks. A while loop has only the step of its condition.
func (w *rewriter) addLoop(loop *clc.Node, function int) {
	d := &w.debug
	d.info.Loops = append(d.info.Loops, Loop{Position: w.Tree.Position(loop.Begin), Parent: w.loopAround(loop)})
	d.loops[loop] = len(d.info.Loops) - 1
	header := Step{Function: function, Loop: d.loops[loop], Header: true}
	if loop.Kind != clc.WhileStmt {
		d.steps[loop] = w.addStep(header, loop.Begin)
	}

	repeated := repeatedPart(loop)
	offset := loop.Begin
	if loop.Kind == clc.DoStmt {
		offset = repeated.Begin
	}
	d.steps[repeated] = w.addStep(header, offset)
}

// prefixed returns a statement with other statements before it. Within a block it needs no braces, which would end the scope of
// a declaration.
func prefixed(statement *clc.Node, prefix, text string) string {
	if statement.Parent.Kind == clc.CompoundStmt {
		return prefix + text
	}
	return "{ " + prefix + text + " }"
}

// isMarker reports whether a statement is a marker of package expression.
func (w *rewriter) isMarker(statement *clc.Node) bool {
	if statement.Kind != clc.ExprStmt {
		return false
	}
	_, _, is := expression.Marker(w.Tree, statement.Children[0])
	return is
}

func (w *rewriter) loopAround(n *clc.Node) int {
	for outer := n.Parent; outer != nil; outer = outer.Parent {
		if outer.IsLoop() {
			return w.debug.loops[outer]
		}
	}
	return None
}

// stepAround returns the step in which a node runs.
func (w *rewriter) stepAround(n *clc.Node) int {
	for ; ; n = n.Parent {
		if step, found := w.debug.steps[n]; found {
			return step
		}
	}
}

// stepAt returns the expression that marks a node's step. It does nothing if the node has no step.
func (w *rewriter) stepAt(n *clc.Node) string {
	step, found := w.debug.steps[n]
	if !found {
		return "(void)0"
	}
	return w.debug.markStep(step)
}
