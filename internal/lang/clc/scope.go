package clc

import "slices"

// VariablesBefore returns the parameters and variables of its function that can be named just before a node, in the order of
// their declarations. It leaves out a variable that another one hides.
func (n *Node) VariablesBefore() []*Node {
	var visible []*Node
	add := func(decls []*Node) {
		for _, decl := range slices.Backward(decls) {
			hidden := slices.ContainsFunc(visible, func(other *Node) bool { return other.Name == decl.Name })
			if decl.Is(VarDecl, ParmVarDecl) && decl.Name != "" && !hidden {
				visible = append(visible, decl)
			}
		}
	}

	for inner := n; inner.Parent != nil; inner = inner.Parent {
		earlier := inner.Parent.Children[:slices.Index(inner.Parent.Children, inner)]
		if inner.Parent.Kind == FunctionDecl {
			add(earlier)
		}
		for _, sibling := range slices.Backward(earlier) {
			if sibling.Kind == DeclStmt {
				add(sibling.Children)
			}
		}
	}
	slices.Reverse(visible)
	return visible
}

// VariablesAfter is like VariablesBefore, for the place just after a statement. For a block, that is its end inside the braces.
func (n *Node) VariablesAfter() []*Node {
	last := n
	if n.Kind == CompoundStmt && len(n.Children) > 0 {
		last = n.Children[len(n.Children)-1]
	}
	visible := last.VariablesBefore()
	if last.Kind != DeclStmt {
		return visible
	}
	for _, decl := range last.Children {
		if decl.Kind == VarDecl {
			visible = slices.DeleteFunc(visible, func(other *Node) bool { return other.Name == decl.Name })
			visible = append(visible, decl)
		}
	}
	return visible
}
