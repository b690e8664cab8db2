package clc

import "slices"

// IsLoop reports whether the node is a for, while or do statement.
func (n *Node) IsLoop() bool { return n.Is(ForStmt, WhileStmt, DoStmt) }

// LoopBody returns the statement that a loop repeats.
func (n *Node) LoopBody() *Node {
	if n.Kind == DoStmt {
		return n.Children[0]
	}
	return n.Children[len(n.Children)-1]
}

// IsExecutable reports whether the node is a statement that does something itself, so that a debugger stops at it. A block, a
// label and a declaration that sets nothing are not. Neither is the start of a for loop, which counts as a part of the loop.
func (n *Node) IsExecutable() bool {
	if n.Kind == DeclStmt {
		setsVariable := func(decl *Node) bool {
			return decl.Kind == VarDecl && len(decl.Children) > 0 && decl.Type.Space != Constant && !decl.Type.IsSampler()
		}
		return n.Parent.Kind != ForStmt && slices.ContainsFunc(n.Children, setsVariable)
	}
	return n.IsLoop() || n.Is(ExprStmt, IfStmt, SwitchStmt, GotoStmt, BreakStmt, ContinueStmt, ReturnStmt, AsmStmt)
}

// JumpScope returns the function, loop or switch that a jump leaves or whose rest it skips. It returns nil for any other node.
func (n *Node) JumpScope() (scope *Node) {
	switch n.Kind {
	case ReturnStmt, GotoStmt:
		scope = n.Function()
	case BreakStmt, ContinueStmt:
		for scope = n; scope.Parent != nil && !scope.IsLoop() && (scope.Kind != SwitchStmt || n.Kind == ContinueStmt); {
			scope = scope.Parent
		}
	}
	return scope
}
