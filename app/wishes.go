package app

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/lang/signature"
)

func (n *Node) wish(by signature.Author, place, param, name, text string) {
	n.wishes = append(n.wishes, binding.Wish{Param: param, Tag: signature.Tag{Name: name, Text: strings.TrimSpace(text), Place: place, By: by}})
}

func (n *Node) wishFromSpec() {
	for _, e := range n.spec.Tags {
		n.wish(signature.Pipeline, e.Place, "", e.Name, e.Text)
	}
	for _, e := range n.spec.Bind {
		n.wish(signature.Pipeline, e.Place, e.Name, "bind", e.Text)
	}
	for _, e := range slices.Concat(n.spec.Set, n.tables) {
		n.wish(signature.Pipeline, e.Place, e.Name, binding.Valued, "")
	}
}

func (n *Node) wishedInit() (kernel string) {
	for _, wish := range n.wishes {
		if wish.Tag.Name == "init" {
			kernel = wish.Tag.Text
		}
	}
	return kernel
}

func (w *Workspace) wishForKernels(name string, settings []nodeflag.Setting) error {
	choose := w.addressed
	if name == "init" {
		choose = w.launched
	}
	for _, s := range settings {
		nodes, err := choose(s.Address)
		if err != nil {
			return err
		}
		for _, n := range nodes {
			n.wish(signature.Flag, s.Place, "", name, s.Value)
		}
	}
	return nil
}

func (w *Workspace) wishForArgs(tag string, settings []nodeflag.Setting) error {
	for _, s := range settings {
		nodes, err := w.launched(s.Address) // a built-in is bound rightly, and its src and dst are likely the user's names too
		if err != nil {
			return err
		}
		for _, n := range nodes {
			n.wish(signature.Flag, s.Place, s.Arg, tag, s.Value)
		}
	}
	return nil
}

func (w *Workspace) shapeLaunches() error {
	for _, launch := range w.asked.Flags.Launches {
		nodes, err := w.launched(launch.Address)
		if err != nil {
			return err
		}
		for _, n := range nodes {
			*n.spec.Shape.Part(launch.Part) = launch.Extent
			n.spec.Shape.Place = ""
		}
	}
	return nil
}

// checkWishes refuses a binding or a style that no kernel has taken.
func (w *Workspace) checkWishes() error {
	taken := map[string]bool{}
	for _, n := range w.Nodes {
		for _, wish := range n.wishes {
			taken[wish.Tag.Place] = taken[wish.Tag.Place] || slices.Contains(n.Kernel.Params(), wish.Param) || wish.Tag.Name == "draw" && hasScene([]*Node{n})
		}
	}
	for _, n := range w.Nodes {
		for _, wish := range n.wishes {
			switch {
			case taken[wish.Tag.Place]:
			case wish.Tag.Name == "bind":
				return blame(n, wish.Tag.Wrap(fmt.Errorf("there is no argument %q; %s has %s", wish.Param, n.Kernel.Name, strings.Join(n.Kernel.Params(), ", "))))
			case wish.Tag.Name == "draw":
				return blame(n, wish.Tag.Wrap(fmt.Errorf("%s has no geometry to draw", n.Kernel.Name)))
			}
		}
	}
	return nil
}
