package signature

import "example.com/kernelscope/internal/lang/clc"

// returnBeforeBarrier returns the line of a return statement that depends on the work-item's ID and has a barrier
// after it, or 0.
func returnBeforeBarrier(tree *clc.Tree, kernel *clc.Node) int {
	waits := functionsWith(kernel, isBarrier)
	lastBarrier := 0
	for n := range liveNodes(kernel) {
		if isBarrier(n) || waits[n.Decl] {
			lastBarrier = max(lastBarrier, n.Begin)
		}
	}
	if lastBarrier == 0 {
		return 0
	}

	varies := dependentsOfID(kernel)
	isVarying := func(n *clc.Node) bool { return asksID(n) || varies[n.Decl] }
	isReturn := func(n *clc.Node) bool { return n.Kind == clc.ReturnStmt }
	for n := range liveNodes(kernel) {
		if n.Kind != clc.IfStmt || n.End > lastBarrier || findLive(n.Children[0], isVarying) == nil {
			continue
		}
		if leaving := findLive(n, isReturn); leaving != nil {
			return tree.Position(leaving.Begin).Line
		}
	}
	return 0
}

func asksID(n *clc.Node) bool {
	return isBuiltInCall(n) && (n.Name == "get_global_id" || n.Name == "get_local_id")
}

// findLive returns the first live node at or below root that matches, or nil.
func findLive(root *clc.Node, matches func(*clc.Node) bool) *clc.Node {
	for n := range liveNodes(root) {
		if matches(n) {
			return n
		}
	}
	return nil
}

// functionsWith returns the functions below a kernel that have a matching node, themselves or in a callee.
func functionsWith(kernel *clc.Node, matches func(*clc.Node) bool) map[*clc.Node]bool {
	found := map[*clc.Node]bool{}
	for _, function := range clc.Reachable(kernel) {
		if findLive(function, func(n *clc.Node) bool { return matches(n) || found[n.Decl] }) != nil {
			found[function] = true
		}
	}
	return found
}

// dependentsOfID returns the functions that ask for the work-item's ID, and the kernel's variables that are computed from it.
func dependentsOfID(kernel *clc.Node) map[*clc.Node]bool {
	asking := functionsWith(kernel, asksID)
	users := map[*clc.Node][]*clc.Node{}
	var pending []*clc.Node
	for n := range liveNodes(kernel) {
		variable := assignedVariable(n)
		if variable == nil {
			continue
		}
		for part := range liveNodes(n) {
			if asksID(part) || asking[part.Decl] {
				pending = append(pending, variable)
			} else if part.Decl != nil {
				users[part.Decl] = append(users[part.Decl], variable)
			}
		}
	}

	found := asking
	for ; len(pending) > 0; pending = pending[1:] {
		if variable := pending[0]; !found[variable] {
			found[variable] = true
			pending = append(pending, users[variable]...)
		}
	}
	return found
}

// assignedVariable returns the variable that a node declares or assigns to, as a whole or in a component, or nil.
func assignedVariable(n *clc.Node) *clc.Node {
	if n.Kind == clc.VarDecl {
		return n
	}
	if !n.IsAssignment() {
		return nil
	}
	target := n.Children[0].Bare()
	for target.Is(clc.SwizzleExpr, clc.MemberExpr) && target.Op != "->" {
		target = target.Children[0].Bare()
	}
	return target.Decl
}
