package app

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/lang/source"
)

// UsageError is a mistake in what was asked for, rather than a failure to do it.
type UsageError struct{ error }

func (e UsageError) Unwrap() error { return e.error }

// refuseFlag returns err as the user's mistake in a flag.
func refuseFlag(flag nodeflag.Address, err error) error { return UsageError{flag.Wrap(err)} }

// check refuses the flags that are wrong whatever the kernels are.
func (p Pipeline) check() error {
	for _, define := range p.Defines {
		if err := source.CheckDefine(define); err != nil {
			return UsageError{fmt.Errorf("-D: %w", err)}
		}
	}
	for _, folder := range p.Includes {
		if err := source.CheckInclude(folder); err != nil {
			return UsageError{fmt.Errorf("-I: %w", err)}
		}
	}
	return nil
}

// addressed returns the nodes that a setting names, or all. A name from a pipeline file outranks a kernel's.
func (w *Workspace) addressed(s nodeflag.Address) (nodes []*Node, err error) {
	var names []string
	for place, n := range w.Nodes {
		names = append(names, fmt.Sprintf("%d (%s)", place+1, n.label()))
		if s.Node == "" || n.answersTo(s.Node, place) {
			nodes = append(nodes, n)
		}
	}
	if nodes == nil {
		return nil, refuseFlag(s, fmt.Errorf("there is no node %q; give the number or name of one of: %s", s.Node, strings.Join(names, ", ")))
	}
	if s.Node != "" {
		nodes = preferring(nodes, func(n *Node) bool { return n.spec.Name == s.Node })
	}
	return nodes, nil
}

// launched is addressed for a flag that changes how a kernel is bound or launched. Without a node it spares the built-ins beside the user's own.
func (w *Workspace) launched(s nodeflag.Address) ([]*Node, error) {
	nodes, err := w.addressed(s)
	if s.Node == "" {
		nodes = preferring(nodes, func(n *Node) bool { return !n.builtIn() })
	}
	return nodes, err
}

func preferring(nodes []*Node, preferred func(*Node) bool) []*Node {
	if !slices.ContainsFunc(nodes, preferred) {
		return nodes
	}
	return slices.DeleteFunc(nodes, func(n *Node) bool { return !preferred(n) })
}

// set applies one --set. Without a node it sets the control in every node that has it.
func (w *Workspace) set(s nodeflag.Setting) error {
	nodes, err := w.addressed(s.Address)
	found := false
	for _, n := range nodes {
		if err := n.set(s.Arg, s.Value, ""); err == nil {
			found = true
		} else if !errors.Is(err, errNoSetting) {
			return refuseFlag(s.Address, err)
		}
	}
	if err == nil && !found {
		return refuseFlag(s.Address, noControl(s.Arg, nodes...))
	}
	return err
}

func noControl(name string, nodes ...*Node) error {
	var lists []string
	for _, n := range nodes {
		var names []string
		for _, c := range n.Kernel.Controls {
			names = append(names, c.Name)
		}
		for _, o := range n.Kernel.Options {
			names = append(names, o.Param.Name)
		}
		if slices.Contains(n.Kernel.Params(), name) && !slices.Contains(names, name) {
			return fmt.Errorf("%s of %s is filled in automatically; to set it, add --bind %[1]s=control", name, n.Kernel.Name)
		}
		if names == nil {
			names = []string{"none"}
		}
		lists = append(lists, n.Kernel.Name+" has "+strings.Join(names, ", "))
	}
	return fmt.Errorf("there is no control %q; %s", name, strings.Join(lists, "; "))
}
