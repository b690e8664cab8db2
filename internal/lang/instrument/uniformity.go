package instrument

import (
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

// uniformityAnalysis knows which values are certainly the same in all work-items of a group. A condition of such values needs no vote,
// which matters because each vote adds three barriers.
type uniformityAnalysis struct {
	varying   map[*clc.Node]bool // the variables and parameters that may differ
	barrierIn map[*clc.Node]*clc.Node
	jumpsIn   map[*clc.Node][]clc.Kind // the kinds of jump within each loop and function
}

// findVarying starts from the variables that are certain to vary, and follows assignments and calls until nothing changes.
func findVarying(w *rewriter, barrierIn map[*clc.Node]*clc.Node) *uniformityAnalysis {
	u := &uniformityAnalysis{varying: map[*clc.Node]bool{}, barrierIn: barrierIn, jumpsIn: map[*clc.Node][]clc.Kind{}}
	for variable := range w.addressTaken {
		u.varying[variable] = true
	}
	for n := range w.code() {
		if !n.Is(clc.BreakStmt, clc.ContinueStmt, clc.GotoStmt) {
			continue
		}
		for outer := n.Parent; outer != nil && !slices.Contains(u.jumpsIn[outer], n.Kind); outer = outer.Parent {
			u.jumpsIn[outer] = append(u.jumpsIn[outer], n.Kind)
		}
	}

	for changed := true; changed; {
		changed = false
		mark := func(variable *clc.Node, varies func() bool) {
			if variable != nil && !u.varying[variable] && varies() {
				u.varying[variable] = true
				changed = true
			}
		}
		for n := range w.code() {
			switch {
			case barrierIn[n.Function()] == nil:
			case n.Kind == clc.VarDecl:
				mark(n, func() bool { return n.Type.Space == clc.Local || slices.ContainsFunc(n.Children, u.differs) })
			case n.IsAssignment():
				mark(rootVariable(n.Children[0]), func() bool { return u.differs(n) || u.controls(n.Function(), n) })
			case n.Kind == clc.CallExpr && n.Decl != nil:
				for i, param := range n.Decl.Params() {
					mark(param, func() bool { return i >= len(n.Children) || u.differs(n.Children[i]) })
				}
			}
		}
	}
	return u
}

// varyingCalls start the names of the built-in functions whose results may differ although their arguments do not.
var varyingCalls = []string{"get_global_id", "get_local_id", "get_global_linear_id", "get_local_linear_id", "get_sub_group", "atom", "read_image", "vload", "__"}

// differs reports whether an expression's value may differ between work-items.
func (u *uniformityAnalysis) differs(n *clc.Node) bool {
	switch {
	case n.Constant:
		return false
	case n.Kind == clc.DeclRefExpr:
		return u.varying[n.Decl] || n.Type.Kind == clc.Array && n.Type.Space != clc.Constant
	case n.Kind == clc.StmtExpr || n.Guessed:
		return true
	case n.Kind == clc.CallExpr:
		hasPrefix := func(prefix string) bool { return strings.HasPrefix(n.Name, prefix) }
		if n.Decl != nil || slices.ContainsFunc(varyingCalls, hasPrefix) || strings.Contains(n.Name, "sub_group") {
			return true
		}
	case n.Op == clc.Load || n.IsAssignment():
		// Work-items that read one place of an input all get the same value.
		root, throughPointer := n.Children[0].Root()
		if throughPointer && root.Type.Elem.Space != clc.Constant && (root.Type.Elem.Space != clc.Global || !root.Type.Elem.Const) {
			return true
		}
	}
	return slices.ContainsFunc(n.Children, u.differs)
}

// controls reports whether, of the work-items that run outer, only some may run the node n within it. A condition around a
// barrier does not count, because it is voted on.
func (u *uniformityAnalysis) controls(outer, n *clc.Node) bool {
	for inner := n; inner != outer; inner = inner.Parent {
		parent := inner.Parent
		jumps := u.jumpsIn[parent]
		condition := conditionOf(parent)
		isBody := inner == parent.Children[len(parent.Children)-1] || parent.Kind == clc.DoStmt
		switch {
		case slices.Contains(jumps, clc.GotoStmt):
			return true
		case parent.IsLoop() && isBody && slices.Contains(jumps, clc.ContinueStmt):
			return true
		case u.barrierIn[parent] != nil && parent.Kind != clc.SwitchStmt && u.barrierIn[condition] == nil:
		case (parent.IsLoop() || parent.Kind == clc.SwitchStmt) && len(jumps) > 0:
			return true
		case condition != nil && u.differs(condition):
			return true
		}
	}
	return false
}
