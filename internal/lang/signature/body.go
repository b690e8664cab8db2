package signature

import (
	"iter"
	"slices"
	"strings"

	"example.com/kernelscope/internal/lang/clc"
)

var workItemFunctions = []string{
	"get_global_id", "get_global_size", "get_global_offset", "get_local_id", "get_local_size",
	"get_enqueued_local_size", "get_group_id", "get_num_groups",
}

// groupPrefixes start the names of the functions whose results depend on the work-group, or on the order of work-items.
var groupPrefixes = []string{
	"get_local_", "get_enqueued_", "get_group_id", "get_num_", "get_sub_group_", "get_max_sub_group_", "sub_group_", "intel_sub_group_", "work_group_",
	"atomic_", "atom_", "printf",
}

// largeBytes is the total size from which a kernel's private arrays and structs count as large.
const largeBytes = 256

// addFactsOfBody records what a function and its callees declare and call.
func (k *Kernel) addFactsOfBody(function *clc.Node) {
	k.Dims = 1
	seen := map[*clc.Node]bool{function: true}
	for pending := []*clc.Node{function}; len(pending) > 0; pending = pending[1:] {
		for n := range liveNodes(pending[0]) {
			switch {
			case n.Kind == clc.CallExpr && n.Decl != nil && !seen[n.Decl]:
				seen[n.Decl] = true
				pending = append(pending, n.Decl)
			case n.Kind == clc.AsmStmt:
				k.DependsOnWorkGroup = true
			case n.Kind == clc.VarDecl && n.Type.Space == clc.Local:
				k.UsesLocalMemory = true
			case n.Kind == clc.VarDecl && n.Type.Space != clc.Constant && (n.Type.Kind == clc.Array || n.Type.Kind == clc.Struct):
				k.PrivateArrayBytes += n.Type.Bytes
			case isBuiltInCall(n):
				k.addCall(n)
			}
		}
	}
	k.HasLargePrivateArrays = k.PrivateArrayBytes >= largeBytes
}

// addCall records the call of a built-in function.
func (k *Kernel) addCall(call *clc.Node) {
	k.UsesLocalMemory = k.UsesLocalMemory || isBarrier(call)
	k.Prints = k.Prints || call.Name == "printf"
	if slices.ContainsFunc(groupPrefixes, func(prefix string) bool { return strings.HasPrefix(call.Name, prefix) }) {
		k.DependsOnWorkGroup = true
	}
	if !slices.Contains(workItemFunctions, call.Name) || len(call.Children) != 1 {
		return
	}

	dimension := call.Children[0]
	mayBe := func(value int64) bool { return !dimension.Constant || dimension.Value == value }
	if !dimension.Constant || dimension.Value != 0 {
		k.Dims = 2
	}
	// get_local_id(2) does not count, because it is a usual term of a work-item's number in its group.
	if dimension.Constant && dimension.Value == 2 && (call.Name == "get_global_id" || call.Name == "get_group_id") {
		k.AsksThirdDimension = true
	}
	if call.Name == "get_local_id" {
		k.LocalIDDims[0] = k.LocalIDDims[0] || mayBe(0)
		k.LocalIDDims[1] = k.LocalIDDims[1] || mayBe(1)
	}
}

func isBuiltInCall(n *clc.Node) bool { return n.Kind == clc.CallExpr && n.Decl == nil }

func isBarrier(n *clc.Node) bool {
	return isBuiltInCall(n) && (n.Name == "barrier" || n.Name == "work_group_barrier")
}

// liveNodes is like Node.Walk, but leaves out each branch that a constant condition rules out.
func liveNodes(root *clc.Node) iter.Seq[*clc.Node] {
	return func(yield func(*clc.Node) bool) { walkLive(root, yield) }
}

func walkLive(n *clc.Node, yield func(*clc.Node) bool) bool {
	if !yield(n) {
		return false
	}
	dead := -1
	if n.Is(clc.IfStmt, clc.ConditionalOperator) && n.Children[0].Constant {
		dead = 2
		if n.Children[0].Value == 0 {
			dead = 1
		}
	}
	for i, child := range n.Children {
		if i != dead && !walkLive(child, yield) {
			return false
		}
	}
	return true
}
