package expression

import (
	"slices"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// sourceLine is a line of the user's that lies within one function.
type sourceLine struct {
	tree     *clc.Tree
	function *clc.Node
	path     string
	number   int
}

// placeFinder chooses the places on a line for an expression that uses the given names.
type placeFinder func(l sourceLine, names []string) []markerPlace

// findLine returns an expression's line in each function of the kernel that holds it. There is one, unless a file is included twice.
func findLine(tree *clc.Tree, kernel string, e Expression) ([]sourceLine, error) {
	lines := linesIn(tree, clc.Reachable(tree.KernelNamed(kernel)), e.Path, e.Line)
	if lines != nil {
		return lines, nil
	}
	if other := linesIn(tree, tree.Functions(), e.Path, e.Line); other != nil {
		return nil, e.errorf("the line is in %s, which the kernel %s does not call", tree.UsersName(other[0].function), kernel)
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

func linesIn(tree *clc.Tree, functions []*clc.Node, path string, number int) (lines []sourceLine) {
	for _, f := range functions {
		if l := (sourceLine{tree, f, path, number}); l.touches(f) && !tree.IsGenerated(f) {
			lines = append(lines, l)
		}
	}
	if tree.IsTranslation() && len(lines) > 1 {
		// A translation may put a closing brace on the line at which the next function starts.
		starting := slices.DeleteFunc(slices.Clone(lines), func(l sourceLine) bool { return !l.holds(l.function.At) })
		if len(starting) > 0 {
			return starting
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

func (l sourceLine) holds(offset int) bool {
	path, number := l.tree.LineAt(offset)
	return path == l.path && number == l.number
}

// touches reports whether some of a node is on the line. A node may hold an included file, whose lines lie between its own.
func (l sourceLine) touches(n *clc.Node) bool {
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
func (l sourceLine) offset() int {
	offset := l.function.Begin
	for n := range l.function.Walk() {
		if n.IsExecutable() && l.touches(n) {
			offset = n.Begin
		}
	}
	return offset
}

// stepsOn returns those places of steps that are on the line.
func (l sourceLine) stepsOn(steps []markerPlace) []markerPlace {
	return slices.DeleteFunc(slices.Clone(steps), func(p markerPlace) bool {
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
func placesBefore(l sourceLine, names []string) []markerPlace {
	places := l.stepsOn(stepPlaces(l.function))
	if len(places) == 0 {
		return nil
	}
	return withSameMeanings(places, bestPlace(places, names), names)
}

// placesInScope is the placeFinder of a watch.
func placesInScope(l sourceLine, names []string) []markerPlace {
	steps := stepPlaces(l.function)
	models := l.stepsOn(steps)
	if len(models) == 0 {
		models = steps
	}
	return withSameMeanings(steps, bestPlace(models, names), names)
}

// placesAfter is the placeFinder of a probe. A work-item that runs the line passes exactly one of the places.
func placesAfter(l sourceLine, names []string) []markerPlace {
	candidates := l.endsOfLine(l.function.Body())
	if len(candidates) == 0 && (l.touchesHeader() || l.holds(l.function.Body().Begin)) {
		candidates = []markerPlace{startOf(l.function.Body())}
	}
	if len(candidates) == 0 {
		return nil
	}

	chosen := bestPlace(candidates, names)
	// The jumps come first, so that other markers follow the brace that closes a jump at the same offset.
	places := slices.Concat(l.jumpsBefore(chosen), l.otherBranches(chosen), []markerPlace{chosen})
	return withSameMeanings(places, chosen, names)
}

func (l sourceLine) touchesHeader() bool {
	_, bodyLine := l.tree.LineAt(l.function.Body().Begin)
	return l.number < bodyLine
}

// endsOfLine returns the places within a statement that can count as just after the line. The best comes first.
func (l sourceLine) endsOfLine(n *clc.Node) (places []markerPlace) {
	if !l.touches(n) {
		return nil
	}
	inParts := func(parts []*clc.Node) (found []markerPlace) {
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
			return []markerPlace{{n, atStartOfBlock}}
		}
		if places == nil && endsHere {
			return []markerPlace{{n, atEndOfBlock}}
		}
		return places
	case n.Is(clc.CaseStmt, clc.DefaultStmt, clc.LabelStmt):
		labelled := n.Children[len(n.Children)-1]
		if l.holds(n.Begin) && !l.touches(labelled) {
			return []markerPlace{startOf(labelled)}
		}
		return l.endsOfLine(labelled)
	case n.IsLoop():
		return l.endsInLoop(n)
	case n.Is(clc.IfStmt, clc.SwitchStmt):
		places = inParts(n.Children[1:])
		onHeader := l.holds(n.Begin) || l.touches(n.Children[0])
		if onHeader && endsHere {
			return append([]markerPlace{{n, afterStatement}}, places...)
		}
		if onHeader && !slices.ContainsFunc(places, func(p markerPlace) bool { return p.side != atStartOfBlock }) {
			return []markerPlace{{n.Children[0], afterCondition}}
		}
		return places
	case isJump(n):
		return []markerPlace{{n, beforeStatement}}
	}
	return []markerPlace{{n, afterStatement}}
}

// endsInLoop is endsOfLine for a loop. The line of a loop's header ends in each round, where the body starts.
func (l sourceLine) endsInLoop(loop *clc.Node) []markerPlace {
	places := l.endsOfLine(loop.LoopBody())
	switch {
	case loop.Kind == clc.DoStmt && l.touches(loop.Children[1]):
		return append([]markerPlace{{loop.Children[1], afterCondition}}, places...)
	case places == nil:
		return []markerPlace{startOf(loop.LoopBody())}
	}
	return places
}

func isJump(n *clc.Node) bool {
	return n.Is(clc.ReturnStmt, clc.BreakStmt, clc.ContinueStmt, clc.GotoStmt)
}

// jumpsBefore returns the place before each jump on the line by which a work-item would miss a later place.
func (l sourceLine) jumpsBefore(p markerPlace) (places []markerPlace) {
	for n := range l.function.Walk() {
		if !isJump(n) || !l.holds(n.Begin) || n.Begin >= p.offset() {
			continue
		}
		scope := n.JumpScope()
		leadsToPlace := n.Kind == clc.ContinueStmt && p.side == afterCondition && p.node.Parent == scope
		if scope.Begin < p.node.Begin && p.node.End <= scope.End && !leadsToPlace {
			places = append(places, markerPlace{n, beforeStatement})
		}
	}
	return places
}

// otherBranches returns a place for each branch by which a work-item would miss a place, after it has tested a condition on the line.
func (l sourceLine) otherBranches(p markerPlace) (places []markerPlace) {
	for inner := p.node; inner.Parent != nil; inner = inner.Parent {
		parts := inner.Parent.Children
		if inner.Parent.Kind != clc.IfStmt || inner == parts[0] || !l.touches(parts[0]) {
			continue
		}
		switch {
		case inner != parts[1]:
			places = append(places, markerPlace{parts[1], afterStatement})
		case len(parts) == 2:
			places = append(places, markerPlace{parts[0], afterFalseCondition})
		default:
			places = append(places, startOf(parts[2]))
		}
	}
	return places
}
