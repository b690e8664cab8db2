package workspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/nodeflag"
)

// addressedNodes returns the nodes that a flag names, or all nodes if it names none. A node's own name outranks the name of
// another node's kernel or file.
func (w *Workspace) addressedNodes(flag nodeflag.NodeSelector) (nodes []*Node, err error) {
	if flag.Node == "" && len(w.Nodes) > 0 {
		return slices.Clone(w.Nodes), nil
	}

	var names []string
	for i, n := range w.Nodes {
		names = append(names, fmt.Sprintf("%d (%s)", i+1, n.Label()))
		if n.MatchesName(flag.Node, i) {
			nodes = append(nodes, n)
		}
	}
	if nodes == nil {
		err := fmt.Errorf("there is no node %q; give the number or name of one of: %s", flag.Node, strings.Join(names, ", "))
		return nil, UsageError{flag.Wrap(err)}
	}
	return narrowTo(nodes, func(n *Node) bool { return n.Spec.Name == flag.Node }), nil
}

// nodesToBind is addressedNodes for a flag that changes how a kernel is bound or launched. A flag that names no node leaves
// the built-ins alone if the user has kernels of their own, since both are likely to have arguments named src and dst.
func (w *Workspace) nodesToBind(flag nodeflag.NodeSelector) ([]*Node, error) {
	nodes, err := w.addressedNodes(flag)
	if flag.Node == "" {
		nodes = narrowTo(nodes, func(n *Node) bool { return n.Pipeline == nil })
		nodes = narrowTo(nodes, func(n *Node) bool { return !n.BuiltIn() })
	}
	return nodes, err
}

// narrowTo returns the preferred nodes, or all nodes if none is preferred.
func narrowTo(nodes []*Node, preferred func(*Node) bool) []*Node {
	if !slices.ContainsFunc(nodes, preferred) {
		return nodes
	}
	return slices.DeleteFunc(nodes, func(n *Node) bool { return !preferred(n) })
}

// Set applies one --set. A setting that names no node goes to the published control of that name, or else to every node that
// has the control.
func (w *Workspace) Set(s nodeflag.Setting) error {
	nodes, err := w.addressedNodes(s.NodeSelector)
	if err != nil {
		return err
	}
	if w.setsPublished(s) {
		nodes = []*Node{w.Published}
	} else if s.Node == "" && len(w.controls) > 0 { // The error then lists the published controls first.
		nodes = slices.Insert(nodes, 0, w.Published)
	}

	found := false
	for _, n := range nodes {
		err := n.setByName(s.Arg, s.Value, "")
		if err == nil {
			found = true
		} else if !errors.Is(err, errNoSuchSetting) {
			return UsageError{s.Wrap(err)}
		}
	}
	if !found {
		return UsageError{s.Wrap(noSuchControl(s.Arg, nodes...))}
	}
	return nil
}

// noSuchControl returns an error that lists what can be set in the nodes.
func noSuchControl(name string, nodes ...*Node) error {
	var lists []string
	for _, n := range nodes {
		settable := n.controlNames()
		for _, option := range n.Kernel.Options {
			settable = append(settable, option.Param.Name)
		}

		if slices.Contains(n.Kernel.Params(), name) && !slices.Contains(settable, name) {
			return fmt.Errorf("%s of %s is filled in automatically; to set it, add --bind %[1]s=control", name, n.Kernel.Name)
		}
		if settable == nil {
			settable = []string{"none"}
		}
		lists = append(lists, n.Kernel.Name+" has "+strings.Join(settable, ", "))
	}
	return fmt.Errorf("there is no control %q; %s", name, strings.Join(lists, "; "))
}
