package binding

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/signature"
)

// Entries lists the kernels of a file that can start a node: those that are not a later pass of another.
func Entries(kernels []signature.Kernel) (names []string) {
	for _, k := range kernels {
		if !slices.ContainsFunc(kernels, func(other signature.Kernel) bool {
			tag, _ := other.Notes.Tag("then")
			return tag.Text == k.Name
		}) {
			names = append(names, k.Name)
		}
	}
	return names
}

// Bind binds the named kernel of a file, and the passes that its @then names. A file with one entry needs no name.
func Bind(file string, kernels []signature.Kernel, name string) (*Node, error) {
	entries := Entries(kernels)
	switch {
	case len(kernels) == 0:
		return nil, fmt.Errorf("%s has no kernel; start a function with \"kernel void\"", file)
	case name == "" && len(entries) == 0:
		name = kernels[0].Name // a circle of @then, reported below
	case name == "" && len(entries) > 1:
		return nil, fmt.Errorf("%s has several kernels (%s); name one, as in -k %s:%s", file, strings.Join(entries, ", "), file, entries[0])
	case name == "":
		name = entries[0]
	}
	k, err := find(file, kernels, name)
	if err != nil {
		return nil, err
	}
	node := &Node{Name: name, Help: k.Notes.Help}
	for {
		if err := node.addPass(k); err != nil {
			return nil, err
		}
		then, ok := k.Notes.Tag("then")
		if !ok {
			return node, nil
		}
		if k, err = find(file, kernels, then.Text); err != nil {
			return nil, then.Wrap(err)
		}
		if slices.ContainsFunc(node.Passes, func(p Pass) bool { return p.Kernel.Name == k.Name }) {
			return nil, then.Wrap(errors.New("the passes run in a circle"))
		}
	}
}

func find(file string, kernels []signature.Kernel, name string) (signature.Kernel, error) {
	var names []string
	for _, k := range kernels {
		if k.Name == name {
			return k, nil
		}
		names = append(names, k.Name)
	}
	return signature.Kernel{}, fmt.Errorf("%s has no kernel %q; it has %s", file, name, strings.Join(names, ", "))
}

func (n *Node) addPass(k signature.Kernel) error {
	args, err := assignRoles(k)
	if err != nil {
		return err
	}
	pass := Pass{Kernel: k, Args: args, ChecksBounds: k.Notes.Has("checks_bounds"), WritesAll: k.Notes.Has("writes_all")}
	if slices.ContainsFunc(args, func(a Arg) bool { return a.Role.Geometry() }) {
		err = pass.bindScene()
	} else {
		err = pass.bindPictures()
	}
	if err != nil {
		return err
	}
	for i, param := range k.Params {
		if args[i].Role == Setting {
			if args[i].Index, err = n.control(param); err != nil {
				return err
			}
		}
	}
	n.Passes, n.Warnings = append(n.Passes, pass), append(n.Warnings, misspellings(k)...)
	return nil
}

func (n *Node) control(param signature.Param) (index int, err error) {
	if i := slices.IndexFunc(n.Controls, func(c Control) bool { return c.Name == param.Name }); i >= 0 {
		if n.Controls[i].Type != param.Type {
			return 0, refuse(param, "an earlier pass has it as %v; give both one type", n.Controls[i].Type)
		}
		return i, nil
	}
	control, err := newControl(param)
	n.Controls = append(n.Controls, control)
	return len(n.Controls) - 1, err
}

func refuse(param signature.Param, format string, values ...any) error {
	return fmt.Errorf("%s: cannot bind %s (%v): %s", param.Place, param.Name, param.Type, fmt.Sprintf(format, values...))
}
