package app

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/source"
)

// UsageError is a mistake in what was asked for, rather than a failure to do it.
type UsageError struct{ error }

func (e UsageError) Unwrap() error { return e.error }

// setting is a flag that speaks to nodes: [NODE.]ARG=VALUE, or without an argument [NODE=]VALUE.
type setting struct {
	place           string // the flag as it was given
	node, arg, text string
}

func (s setting) refuse(err error) error {
	if err == nil {
		return nil
	}
	return UsageError{fmt.Errorf("%s: %w", s.place, err)}
}

func argSetting(flag, text string) (s setting, err error) {
	target, value, ok := strings.Cut(text, "=")
	s = setting{place: flag + " " + text, arg: strings.TrimSpace(target), text: value}
	if dot := strings.LastIndex(s.arg, "."); dot >= 0 {
		s.node = s.arg[:dot]
		s.arg = s.arg[dot+1:]
	}
	switch {
	case ok && s.arg != "":
		return s, nil
	case flag == "--bind":
		return s, s.refuse(errors.New("write ARG=ROLE or NODE.ARG=ROLE, as in src=input"))
	}
	return s, s.refuse(errors.New("write ARG=VALUE or NODE.ARG=VALUE, as in sigma=2"))
}

func nodeSetting(flag, text string) setting {
	s := setting{place: flag + " " + text, text: text}
	if node, value, ok := strings.Cut(text, "="); ok {
		s.node = strings.TrimSpace(node)
		s.text = value
	}
	return s
}

type shapeFlag struct {
	name  string
	texts []string
	field func(*plan.Shape) *plan.Extent
}

func (p Pipeline) shapeFlags() []shapeFlag {
	return []shapeFlag{
		{"--local", p.Local, func(s *plan.Shape) *plan.Extent { return &s.Local }},
		{"--global", p.Global, func(s *plan.Shape) *plan.Extent { return &s.Global }},
		{"--groups", p.Groups, func(s *plan.Shape) *plan.Extent { return &s.Groups }},
	}
}

// check refuses the flags that are wrong whatever the kernels are.
func (p Pipeline) check() error {
	for _, flag := range p.shapeFlags() {
		for _, text := range flag.texts {
			s := nodeSetting(flag.name, text)
			if _, err := plan.ParseExtent(s.text); err != nil {
				return s.refuse(err)
			}
		}
	}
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
func (w *Workspace) addressed(s setting) (nodes []*Node, err error) {
	var names []string
	for place, n := range w.Nodes {
		names = append(names, fmt.Sprintf("%d (%s)", place+1, n.label()))
		if s.node == "" || n.answersTo(s.node, place) {
			nodes = append(nodes, n)
		}
	}
	if nodes == nil {
		return nil, s.refuse(fmt.Errorf("there is no node %q; give the number or name of one of: %s", s.node, strings.Join(names, ", ")))
	}
	if s.node != "" {
		nodes = preferring(nodes, func(n *Node) bool { return n.spec.Name == s.node })
	}
	return nodes, nil
}

// launched is addressed for a flag that changes how a kernel is bound or launched. Without a node it spares the built-ins beside the user's own.
func (w *Workspace) launched(s setting) ([]*Node, error) {
	nodes, err := w.addressed(s)
	if s.node == "" {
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

// set applies [NODE.]ARG=VALUE. Without a node it sets the control in every node that has it.
func (w *Workspace) set(text string) error {
	s, err := argSetting("--set", text)
	if err != nil {
		return err
	}
	nodes, err := w.addressed(s)
	found := false
	for _, n := range nodes {
		if err := n.set(s.arg, s.text, ""); err == nil {
			found = true
		} else if !errors.Is(err, errNoSetting) {
			return s.refuse(err)
		}
	}
	if err == nil && !found {
		return s.refuse(noControl(s.arg, nodes...))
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
