package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/binding"
	"example.com/kernelscope/internal/keyframe"
	"example.com/kernelscope/internal/plan"
	"example.com/kernelscope/internal/signature"
	"example.com/kernelscope/internal/source"
)

// kernelsOf builds a program and returns its kernels.
type kernelsOf func(*source.Source) ([]signature.Kernel, error)

// bindAll binds a new workspace's kernels as the pipeline file and then the flags say, and gives them their values.
func (w *Workspace) bindAll(build kernelsOf) error {
	for _, n := range w.Nodes {
		n.title = n.entry
		n.wishFromSpec()
	}
	if err := w.wishForKernels("init", w.asked.Init); err != nil {
		return err
	}
	kernels := make([][]signature.Kernel, len(w.Nodes))
	for i, n := range w.Nodes {
		var entry signature.Kernel
		var err error
		if kernels[i], err = build(n.source); err == nil {
			entry, err = binding.Entry(n.source.Name(), kernels[i], n.entry, n.wishedInit())
		}
		if err != nil {
			return at(n.spec.Kernel.Place, err)
		}
		n.title = entry.Name
	}
	if err := cmp.Or(w.wishForKernels("draw", w.asked.Draw), w.wishForArgs(), w.shapeLaunches()); err != nil {
		return err
	}
	for i, n := range w.Nodes {
		kernel, err := binding.Bind(n.source.Name(), kernels[i], n.title, n.wishes...)
		if err != nil {
			return blame(n, err)
		}
		n.bind(kernel)
		if err := n.applySpec(); err != nil {
			return err
		}
	}
	if err := w.checkWishes(); err != nil {
		return err
	}
	for _, text := range w.asked.Settings {
		if err := w.set(text); err != nil {
			return err
		}
	}
	return nil
}

// blame makes a mistake in a flag a usage error, and gives any other its node's place unless it has one in the file.
func blame(n *Node, err error) error {
	e, ok := errors.AsType[*signature.TagError](err)
	switch {
	case !ok || e.Tag.By == signature.Annotation:
		return at(n.spec.Place, err)
	case e.Tag.By == signature.Flag:
		return UsageError{err}
	}
	return err
}

func (n *Node) label() string { return cmp.Or(n.spec.Name, n.title, n.Ref) }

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
	for _, e := range n.spec.Set {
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
	for _, text := range texts {
		s := nodeSetting("--"+name, text)
		nodes, err := w.addressed(s)
		if name == "init" {
			nodes, err = w.launched(s)
		}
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
		flag, tag := "--bind", "bind"
		if i >= len(w.asked.Binds) {
			flag, tag = "--set", binding.Valued
		}
		s, err := argSetting(flag, text)
		if err != nil {
			return err
		}
		nodes, err := w.addressed(s)
		if err != nil {
			return err
		}
		for _, n := range nodes {
			// A built-in is bound rightly, and its src and dst are likely the user's names too.
			if s.node != "" || !n.builtIn() || !slices.ContainsFunc(nodes, func(n *Node) bool { return !n.builtIn() }) {
				n.wish(signature.Flag, s.place, s.arg, tag, s.text)
			}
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

// applySpec gives a bound node the values and keyframes of its entry in the pipeline file, and its tables.
func (n *Node) applySpec() error {
	for _, e := range n.spec.Set {
		err := n.set(e.Name, e.Text, n.spec.Folder)
		if errors.Is(err, errNoSetting) {
			err = noControl(e.Name, n)
		}
		if err != nil {
			return at(e.Place, err)
		}
	}
	for _, e := range n.tables {
		if err := n.set(e.Name, e.Text, ""); err != nil {
			return err
		}
	}
	for _, track := range n.spec.Keys {
		i := slices.IndexFunc(n.Kernel.Controls, func(c binding.Control) bool { return c.Name == track.Name })
		if i < 0 {
			return at(track.Place, noControl(track.Name, n))
		}
		for _, key := range track.Keys {
			values, err := n.Kernel.Controls[i].Parse(key.Value.Text)
			if err != nil {
				return at(key.Value.Place, err)
			}
			n.tracks[track.Name] = append(n.tracks[track.Name], keyframe.Key{Frame: key.Frame, Value: values, Ease: key.Ease})
		}
	}
	return nil
}
