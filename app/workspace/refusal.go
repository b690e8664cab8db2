package workspace

import (
	"errors"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/signature"
)

// RefusedKernelError says that a node's kernel has built, but that its arguments cannot be bound.
type RefusedKernelError struct {
	Node   *Node
	Params []signature.Param // The arguments for which another role may help.
	Err    error
}

func (e *RefusedKernelError) Error() string { return e.Err.Error() }

func (e *RefusedKernelError) Unwrap() error { return e.Err }

// Refused wraps an error of binding.Bind for a node. It names the argument that the error is about, or else all arguments of
// the entry that are memory. It does not read the node, so it is safe on any goroutine.
func Refused(n *Node, kernels []signature.Kernel, entry string, err error) error {
	refusal := &RefusedKernelError{Node: n, Err: err}
	if paramErr, ok := errors.AsType[*binding.ParamError](err); ok {
		refusal.Params = []signature.Param{paramErr.Param}
	} else if kernel, entryErr := binding.Entry("", kernels, entry, ""); entryErr == nil {
		refusal.Params = slices.DeleteFunc(slices.Clone(kernel.Params), func(p signature.Param) bool { return !p.Type.Pointer && !p.Type.Image() })
	}
	return refusal
}

// RefusalIn returns the refusal of one of the graph's own nodes that an error stands for, or nil. The planner refuses an
// argument too, if the argument lacks its list or its table.
func (g *Graph) RefusalIn(err error) *RefusedKernelError {
	if refusal, ok := errors.AsType[*RefusedKernelError](err); ok {
		if !slices.Contains(g.Nodes, refusal.Node) {
			return nil
		}
		return refusal
	}

	paramErr, ok := errors.AsType[*binding.ParamError](err)
	if !ok {
		return nil
	}
	isRefused := func(a BoundArgument) bool {
		return a.Param.Name == paramErr.Param.Name && a.Param.Place == paramErr.Param.Place
	}
	for _, n := range g.Nodes {
		if slices.ContainsFunc(n.Arguments(), isRefused) {
			return &RefusedKernelError{Node: n, Params: []signature.Param{paramErr.Param}, Err: err}
		}
	}
	return nil
}

// BoundArgument is a parameter of a node's kernels, with its present role as --bind would take it.
type BoundArgument struct {
	Param signature.Param
	Role  string
}

// Arguments lists the parameters of all passes of the node's kernel, each name once. A sub-pipeline has none.
func (n *Node) Arguments() (arguments []BoundArgument) {
	if n.Kernel == nil || n.Pipeline != nil {
		return nil
	}
	for _, pass := range n.Kernel.AllPasses() {
		for i, param := range pass.Kernel.Params {
			if !slices.ContainsFunc(arguments, func(a BoundArgument) bool { return a.Param.Name == param.Name }) {
				arguments = append(arguments, BoundArgument{Param: param, Role: n.Kernel.BindText(pass.Args[i])})
			}
		}
	}
	return arguments
}
