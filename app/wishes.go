package app

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/plan"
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

func (w *Workspace) wishForKernels(name string, texts []string) error {
	choose := w.addressed
	if name == "init" {
		choose = w.launched
	}
	for _, text := range texts {
		s := nodeSetting("--"+name, text)
		nodes, err := choose(s)
		if err != nil {
			return err
		}
		for _, n := range nodes {
			n.wish(signature.Flag, s.place, "", name, s.text)
		}
	}
	return nil
}

func (w *Workspace) wishForArgs() error {
	for i, text := range slices.Concat(w.asked.Binds, w.asked.Settings) {
		flag := "--bind"
		tag := "bind"
		if i >= len(w.asked.Binds) {
			flag = "--set"
			tag = binding.Valued
		}
		s, err := argSetting(flag, text)
		if err != nil {
			return err
		}
		nodes, err := w.launched(s) // a built-in is bound rightly, and its src and dst are likely the user's names too
		if err != nil {
			return err
		}
		for _, n := range nodes {
			n.wish(signature.Flag, s.place, s.arg, tag, s.text)
		}
	}
	return nil
}

func (w *Workspace) shapeLaunches() error {
	for _, flag := range w.asked.shapeFlags() {
		for _, text := range flag.texts {
			s := nodeSetting(flag.name, text)
			nodes, err := w.launched(s)
			if err != nil {
				return err
			}
			for _, n := range nodes {
				*flag.field(&n.spec.Shape), _ = plan.ParseExtent(s.text)
				n.spec.Shape.Place = ""
			}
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
