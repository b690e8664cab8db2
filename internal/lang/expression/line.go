package expression

import (
	"slices"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// line is a line of the user's that lies within one function.
type line struct {
	tree     *clc.Tree
	function *clc.Node
	path     string
	number   int
}

// placeFinder chooses the places on a line for an expression that uses the given names.
type placeFinder func(l line, names []string) []place

// findLine returns an expression's line in each function of the kernel that holds it. There is one, unless a file is included twice.
func findLine(tree *clc.Tree, kernel string, e Expression) ([]line, error) {
	lines := linesIn(tree, clc.Reachable(tree.KernelNamed(kernel)), e.Path, e.Line)
	if lines != nil {
		return lines, nil
	}
	if other := linesIn(tree, tree.Functions(), e.Path, e.Line); other != nil {
		return nil, e.errorf("the line is in %s, which the kernel %s does not call", source.WithoutPrefixes(other[0].function.Name), kernel)
	}

	at := slices.IndexFunc(tree.Source.Files, func(f source.File) bool { return f.Path == e.Path })
	if at < 0 {
		return nil, e.errorf("the kernel %s is not made of this file", kernel)
	}
	if count := tree.Source.Files[at].LineCount(); e.Line < 1 || e.Line > count {
		return nil, e.errorf("there is no such line; the file has %d", count)
	}
	return nil, e.errorf("the line is not in a function, or an #if leaves it out")
}

func linesIn(tree *clc.Tree, functions []*clc.Node, path string, number int) (lines []line) {
	for _, f := range functions {
		if l := (line{tree, f, path, number}); l.touches(f) && !f.IsGenerated() {
			lines = append(lines, l)
		}
	}
	return lines
}

// KernelsWithLine lists the kernels that hold a line, or that call a function which does.
func KernelsWithLine(tree *clc.Tree, path string, number int) (names []string) {
	for _, f := range tree.Functions() {
		if f.Kernel && linesIn(tree, clc.Reachable(f), path, number) != nil {
			names = append(names, f.Name)
		}
	}
	return names
}

func (l line) holds(offset int) bool {
	path, number := l.tree.LineAt(offset)
	return path == l.path && number == l.number
}

// touches reports whether some of a node is on the line. A node may hold an included file, whose lines lie between its own.
func (l line) touches(n *clc.Node) bool {
	if n.End == 0 {
		return false
	}
	firstPath, first := l.tree.LineAt(n.Begin)
	lastPath, last := l.tree.LineAt(n.End - 1)
	if firstPath == l.path && lastPath == l.path {
		return first <= l.number && l.number <= last
	}
	return slices.ContainsFunc(n.Children, l.touches)
}

// offset returns an offset near the line, at which the same macros are defined.
func (l line) offset() int {
	offset := l.function.Begin
	for n := range l.function.Walk() {
		if n.IsExecutable() && l.touches(n) {
			offset = n.Begin
		}
	}
	return offset
}

// stepsOn returns those places of steps that are on the line.
func (l line) stepsOn(steps []place) []place {
	return slices.DeleteFunc(slices.Clone(steps), func(p place) bool {
		switch {
		case p.side == atEndOfBlock:
			return !l.holds(p.node.End - 1)
		case p.side != beforeStatement && p.node.Parent.Kind != clc.DoStmt: // The steps of a header are on its first line.
			return !l.holds(p.node.Parent.Begin)
		}
		return !l.holds(p.node.Begin)
	})
}

// placesBefore is the placeFinder of a breakpoint's condition.
func placesBefore(l line, names []string) []place {
	places := l.stepsOn(stepPlaces(l.function))
	if len(places) == 0 {
		return nil
	}
	return withSameMeanings(places, bestPlace(places, names), names)
}

// placesInScope is the placeFinder of a watch.
func placesInScope(l line, names []string) []place {
	steps := stepPlaces(l.function)
	models := l.stepsOn(steps)
	if len(models) == 0 {
		models = steps
	}
	return withSameMeanings(steps, bestPlace(models, names), names)
}

// placesAfter is the placeFinder of a probe. A work-item that runs the line passes exactly one of the places.
func placesAfter(l line, names []string) []place {
	candidates := l.endsOfLine(l.function.Body())
	if len(candidates) == 0 && (l.touchesHeader() || l.holds(l.function.Body().Begin)) {
		candidates = []place{startOf(l.function.Body())}
	}
	if len(candidates) == 0 {
		return nil
	}

	chosen := bestPlace(candidates, names)
	// The jumps come first, so that other markers follow the brace that closes a jump at the same offset.
	places := slices.Concat(l.jumpsBefore(chosen), l.otherBranches(chosen), []place{chosen})
	return withSameMeanings(places, chosen, names)
}

func (l line) touchesHeader() bool {
	_, bodyLine := l.tree.LineAt(l.function.Body().Begin)
	return l.number < bodyLine
}

// endsOfLine returns the places within a statement that can count as just after the line. The best comes first.
func (l line) endsOfLine(n *clc.Node) (places []place) {
	if !l.touches(n) {
		return nil
	}
	inParts := func(parts []*clc.Node) (found []place) {
		for _, part := range slices.Backward(parts) {
			found = append(found, l.endsOfLine(part)...)
		}
		return found
	}
	endsHere := l.holds(n.End - 1)

	switch {
	case n.Kind == clc.CompoundStmt:
		places = inParts(n.Children)
		if places == nil && l.holds(n.Begin) {
			return []place{{n, atStartOfBlock}}
		}
		if places == nil && endsHere {
			return []place{{n, atEndOfBlock}}
		}
		return places
	case n.Is(clc.CaseStmt, clc.DefaultStmt, clc.LabelStmt):
		labelled := n.Children[len(n.Children)-1]
		if l.holds(n.Begin) && !l.touches(labelled) {
			return []place{startOf(labelled)}
		}
		return l.endsOfLine(labelled)
	case n.IsLoop():
		return l.endsInLoop(n)
	case n.Is(clc.IfStmt, clc.SwitchStmt):
		places = inParts(n.Children[1:])
		onHeader := l.holds(n.Begin) || l.touches(n.Children[0])
		if onHeader && endsHere {
			return append([]place{{n, afterStatement}}, places...)
		}
		if onHeader && !slices.ContainsFunc(places, func(p place) bool { return p.side != atStartOfBlock }) {
			return []place{{n.Children[0], afterCondition}}
		}
		return places
	case isJump(n):
		return []place{{n, beforeStatement}}
	}
	return []place{{n, afterStatement}}
}

// endsInLoop is endsOfLine for a loop. The line of a loop's header ends in each round, where the body starts.
func (l line) endsInLoop(loop *clc.Node) []place {
	places := l.endsOfLine(loop.LoopBody())
	switch {
	case loop.Kind == clc.DoStmt && l.touches(loop.Children[1]):
		return append([]place{{loop.Children[1], afterCondition}}, places...)
	case places == nil:
		return []place{startOf(loop.LoopBody())}
	}
	return places
}

func isJump(n *clc.Node) bool {
	return n.Is(clc.ReturnStmt, clc.BreakStmt, clc.ContinueStmt, clc.GotoStmt)
}

// jumpsBefore returns the place before each jump on the line by which a work-item would miss a later place.
func (l line) jumpsBefore(p place) (places []place) {
	for n := range l.function.Walk() {
		if !isJump(n) || !l.holds(n.Begin) || n.Begin >= p.offset() {
			continue
		}
		scope := n.JumpScope()
		leadsToPlace := n.Kind == clc.ContinueStmt && p.side == afterCondition && p.node.Parent == scope
		if scope.Begin < p.node.Begin && p.node.End <= scope.End && !leadsToPlace {
			places = append(places, place{n, beforeStatement})
		}
	}
	return places
}

// otherBranches returns a place for each branch by which a work-item would miss a place, after it has tested a condition on the line.
func (l line) otherBranches(p place) (places []place) {
	for inner := p.node; inner.Parent != nil; inner = inner.Parent {
		parts := inner.Parent.Children
		if inner.Parent.Kind != clc.IfStmt || inner == parts[0] || !l.touches(parts[0]) {
			continue
		}
		switch {
		case inner != parts[1]:
			places = append(places, place{parts[1], afterStatement})
		case len(parts) == 2:
			places = append(places, place{parts[0], afterFalseCondition})
		default:
			places = append(places, startOf(parts[2]))
		}
	}
	return places
}
