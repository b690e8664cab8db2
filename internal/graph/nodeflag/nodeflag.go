// Package nodeflag parses the command-line flags that address a pipeline's nodes and inputs, such as
// --set blur.sigma=2, into typed values.
//
// A Setting is one --set, --bind, --draw or --init. A Launch is one --local, --global or --groups. A Layer is one
// --layer. Each is parsed once, where the command line is read, and remembers how the user wrote it so that a later
// error can quote the flag.
package nodeflag

import (
	"errors"
	"strings"

	"example.com/kernelscope/internal/graph/plan"
)

// NodeSelector says which node a flag is for.
type NodeSelector struct {
	Place string // the whole flag as the user wrote it, for messages
	Node  string // the node's name or its number from 1; empty if the flag names no node
}

// Error is a mistake in one flag.
type Error struct {
	Place string // the whole flag as the user wrote it
	Err   error
}

func (e *Error) Error() string { return e.Place + ": " + e.Err.Error() }

func (e *Error) Unwrap() error { return e.Err }

// Wrap returns err as a mistake in this flag.
func (a NodeSelector) Wrap(err error) error { return &Error{Place: a.Place, Err: err} }

// Setting gives a value to a node, or to one argument of a node.
type Setting struct {
	NodeSelector
	Arg string // empty for --draw and --init
	// Value stays text, because how it is read depends on the argument's type, which only the kernel can tell.
	Value string
}

// Readings returns the ways to split the setting's target at a dot, into a node and an argument. The first is the
// setting itself. In the others the argument is the field of a struct, such as shape.across.
func (s Setting) Readings() []Setting {
	readings := []Setting{s}
	for s.Node != "" {
		dot := strings.LastIndex(s.Node, ".")
		s.Arg = s.Node[dot+1:] + "." + s.Arg
		s.Node = s.Node[:max(dot, 0)]
		readings = append(readings, s)
	}
	return readings
}

// ParseSet reads the [NODE.]ARG=VALUE of --set.
func ParseSet(text string) (Setting, error) {
	return parseArgSetting("--set", text, "write ARG=VALUE or NODE.ARG=VALUE, as in sigma=2")
}

// ParseBind reads the [NODE.]ARG=ROLE of --bind.
func ParseBind(text string) (Setting, error) {
	return parseArgSetting("--bind", text, "write ARG=ROLE or NODE.ARG=ROLE, as in src=input")
}

// ParseDraw reads the [NODE=]STYLE of --draw.
func ParseDraw(text string) Setting { return parseNodeSetting("--draw", text) }

// ParseInit reads the [NODE=]KERNEL of --init.
func ParseInit(text string) Setting { return parseNodeSetting("--init", text) }

func parseArgSetting(flag, text, usage string) (Setting, error) {
	target, value, hasValue := strings.Cut(text, "=")
	s := Setting{NodeSelector: NodeSelector{Place: flag + " " + text}, Arg: strings.TrimSpace(target), Value: value}
	if dot := strings.LastIndex(s.Arg, "."); dot >= 0 {
		s.Node = s.Arg[:dot]
		s.Arg = s.Arg[dot+1:]
	}
	if !hasValue || s.Arg == "" {
		return s, s.Wrap(errors.New(usage))
	}
	return s, nil
}

func parseNodeSetting(flag, text string) Setting {
	s := Setting{NodeSelector: NodeSelector{Place: flag + " " + text}, Value: text}
	if node, value, hasNode := strings.Cut(text, "="); hasNode {
		s.Node = strings.TrimSpace(node)
		s.Value = value
	}
	return s
}

// Launch sets one part of a node's launch shape.
type Launch struct {
	NodeSelector
	Part   plan.ShapePart
	Extent plan.Extent
}

// ParseLaunch reads the [NODE=]XxY of --local, --global or --groups.
func ParseLaunch(part plan.ShapePart, text string) (Launch, error) {
	s := parseNodeSetting("--"+string(part), text)
	extent, err := plan.ParseExtent(s.Value)
	if err != nil {
		return Launch{}, s.Wrap(err)
	}
	return Launch{NodeSelector: s.NodeSelector, Part: part, Extent: extent}, nil
}

// Layer chooses which layer of an input the kernels get.
type Layer struct {
	Place string // the whole flag as the user wrote it, for messages
	Input string // the input's number from 1, its file, or its name in the pipeline file
	Name  string
}

// ParseLayer reads the [INPUT=]NAME of --layer. A flag that names no input is for the first input.
func ParseLayer(text string) Layer {
	layer := Layer{Place: "--layer " + text, Input: "1", Name: text}
	if input, name, hasInput := strings.Cut(text, "="); hasInput {
		layer.Input = input
		layer.Name = name
	}
	return layer
}
