package expression

import (
	"regexp"
	"slices"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
)

// sharedEffect matches the built-in functions that change what other work-items or the user can see, or that wait for other
// work-items. The rest can change something only through a pointer.
var sharedEffect = regexp.MustCompile(`^(write_image|atom|async_|wait_group|printf$|barrier$|work_group_|(intel_)?sub_group_)`)

// sideEffect says what an expression changes, as a phrase. It returns "" if the expression changes nothing.
func sideEffect(value *clc.Node) string {
	for n := range value.Walk() {
		switch {
		case n.IsAssignment():
			return "assigns with " + n.Op
		case n.Kind == clc.StmtExpr:
			return "holds statements"
		case n.Kind != clc.CallExpr:
		case n.Decl == nil && (sharedEffect.MatchString(n.Name) || writtenSpace(n) != ""):
			return "calls " + n.Name
		case n.Decl != nil && changesCaller(n):
			return "calls " + source.WithoutPrefixes(n.Name) + ", which writes to memory or calls a function such as barrier or printf"
		}
	}
	return ""
}

// changesCaller reports whether a call of one of the program's functions may change anything but the function's own variables.
func changesCaller(call *clc.Node) bool {
	reachesPrivate := slices.ContainsFunc(call.Children, func(arg *clc.Node) bool { return leadsToPrivate(arg.Type) })
	for _, f := range clc.Reachable(call.Decl) {
		for n := range f.Walk() {
			space := writtenSpace(n)
			isShared := n.Kind == clc.AsmStmt || n.Kind == clc.CallExpr && n.Decl == nil && sharedEffect.MatchString(n.Name)
			if isShared || space == clc.Global || space == clc.Local || space == clc.Private && reachesPrivate {
				return true
			}
		}
	}
	return false
}

// writtenSpace returns the kind of memory that a node writes through a pointer, or "".
func writtenSpace(n *clc.Node) clc.Space {
	if n.IsAssignment() {
		if root, throughPointer := n.Children[0].Root(); throughPointer {
			return root.Type.Elem.Space
		}
	}
	if n.Kind != clc.CallExpr || n.Decl != nil {
		return ""
	}
	for _, arg := range n.Children { // Clang has made the pointer const if the function only reads through it.
		if arg.Type.Kind == clc.Pointer && !arg.Type.Elem.Const && arg.Type.Elem.Space != clc.Constant {
			return arg.Type.Elem.Space
		}
	}
	return ""
}

// leadsToPrivate reports whether a value of a type may hold a pointer to private memory.
func leadsToPrivate(t *clc.Type) bool {
	t = t.Innermost()
	if t.Kind == clc.Struct {
		return slices.ContainsFunc(t.Record.Fields, func(field clc.Field) bool { return leadsToPrivate(field.Type) })
	}
	return t.Kind == clc.Pointer && t.Elem.Space == clc.Private
}

// calledBy returns the functions of the program that an expression calls itself.
func calledBy(value *clc.Node) (functions []*clc.Node) {
	for n := range value.Walk() {
		if n.Kind == clc.CallExpr && n.Decl != nil {
			functions = append(functions, n.Decl)
		}
	}
	return functions
}
