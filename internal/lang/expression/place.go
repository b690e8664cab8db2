package expression

import (
	"slices"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// markerSide says where a marker goes in relation to a node.
type markerSide uint8

const (
	beforeStatement markerSide = iota
	afterStatement
	atStartOfBlock
	atEndOfBlock
	beforeExpression // the condition or the step of a loop
	inEmptyIncrement // the missing third part of the header of the for loop that is the node's parent
	afterCondition
	afterFalseCondition
)

// markerPlace is a point in a function at which a marker can go.
type markerPlace struct {
	node *clc.Node
	side markerSide
}

// startOf returns the place at which a loop's body or a branch begins.
func startOf(statement *clc.Node) markerPlace {
	if statement.Kind == clc.CompoundStmt {
		return markerPlace{statement, atStartOfBlock}
	}
	return markerPlace{statement, beforeStatement}
}

// offset returns where the place is in the text, to within a brace.
func (p markerPlace) offset() int {
	if p.side == beforeStatement || p.side == atStartOfBlock || p.side == beforeExpression {
		return p.node.Begin
	}
	return p.node.End
}

// edits returns the insertions that put a marker at the place.
func (p markerPlace) edits(tree *clc.Tree, marker string) []source.Edit {
	n := p.node

	opening := " { "
	closing := " } "
	if n.Parent.Kind == clc.CompoundStmt { // Braces would end the scope of a declaration.
		opening = " "
		closing = " "
	}

	switch p.side {
	case beforeStatement:
		return []source.Edit{source.Insertion(n.Begin, opening+marker+"; "), source.Insertion(n.End, closing)}
	case afterStatement:
		return []source.Edit{source.Insertion(n.Begin, opening), source.Insertion(n.End, " "+marker+";"+closing)}
	case afterCondition, afterFalseCondition:
		if p.side == afterFalseCondition {
			marker = "if (!_ks_condition) " + marker
		}
		return []source.Edit{source.Insertion(n.Begin, "__extension__ ({ __auto_type _ks_condition = ("), source.Insertion(n.End, "); "+marker+"; _ks_condition; })")}
	case inEmptyIncrement:
		_, end := tree.Parens(n.Parent.Begin)
		return []source.Edit{source.Insertion(end, marker)}
	case atStartOfBlock:
		return []source.Edit{source.Insertion(n.Begin+1, " "+marker+"; ")}
	case atEndOfBlock:
		return []source.Edit{source.Insertion(n.End-1, " "+marker+"; ")}
	}
	return []source.Edit{source.Insertion(n.Begin, marker+", ")}
}

// meanings returns the variable that each name stands for at the place. It is nil for a name that is no variable there.
func (p markerPlace) meanings(names []string) []*clc.Node {
	visible := p.node.VariablesBefore()
	if p.side == atEndOfBlock || p.side == afterStatement && p.node.Kind != clc.CompoundStmt {
		visible = p.node.VariablesAfter()
	}
	decls := make([]*clc.Node, len(names))
	for i, name := range names {
		if at := slices.IndexFunc(visible, func(decl *clc.Node) bool { return decl.Name == name }); at >= 0 {
			decls[i] = visible[at]
		}
	}
	return decls
}

// bestPlace returns the first of the places that know the most names. There must be a place.
func bestPlace(places []markerPlace, names []string) markerPlace {
	known := func(p markerPlace) int {
		return len(slices.DeleteFunc(p.meanings(names), func(decl *clc.Node) bool { return decl == nil }))
	}
	return slices.MaxFunc(places, func(a, b markerPlace) int { return known(a) - known(b) })
}

// withSameMeanings returns the places at which the names stand for the same variables as at the model.
func withSameMeanings(places []markerPlace, model markerPlace, names []string) []markerPlace {
	wanted := model.meanings(names)
	return slices.DeleteFunc(slices.Clone(places), func(p markerPlace) bool { return !slices.Equal(p.meanings(names), wanted) })
}

// stepPlaces returns the place before each step of a function, in the order of the text.
func stepPlaces(function *clc.Node) (places []markerPlace) {
	for n := range function.Walk() {
		if n.IsExecutable() && !n.Is(clc.WhileStmt, clc.DoStmt) {
			places = append(places, markerPlace{n, beforeStatement})
		}
		switch {
		case n.Kind == clc.WhileStmt:
			places = append(places, markerPlace{n.Children[0], beforeExpression})
		case n.Kind == clc.DoStmt:
			places = append(places, markerPlace{n.Children[1], beforeExpression})
		case n.Kind == clc.ForStmt && n.Children[2].Kind == clc.Absent:
			places = append(places, markerPlace{n.Children[2], inEmptyIncrement})
		case n.Kind == clc.ForStmt:
			places = append(places, markerPlace{n.Children[2], beforeExpression})
		}
	}
	return append(places, markerPlace{function.Body(), atEndOfBlock})
}
