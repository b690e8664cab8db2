package app

import (
	"cmp"
	"errors"
	"slices"

	"example.com/kernelscope/internal/binding"
	"example.com/kernelscope/internal/keyframe"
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
			if entries := binding.Entries(kernels[i]); w.raw && len(entries) > 1 && n.wishedInit() == "" {
				n.entry = cmp.Or(n.entry, entries[0]) // a window offers the others
			}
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
		if err := n.applySpec(w.lenient); err != nil && !w.lenient {
			return err
		}
	}
	if err := w.checkWishes(); err != nil && !w.lenient {
		return err
	}
	for _, text := range w.asked.Settings {
		if err := w.set(text); err != nil && !w.lenient {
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

// applySpec gives a bound node the values and keyframes of its entry in the pipeline file, and its tables.
func (n *Node) applySpec(lenient bool) error {
	if place := cmp.Or(n.spec.Places["seed"], n.spec.Places["reset"]); place != "" && !n.remembers() && !lenient {
		return at(place, errors.New(`the node has no feedback or state; name "previous" among its inputs`))
	}
	for _, e := range n.spec.Set {
		err := n.set(e.Name, e.Text, n.spec.Folder)
		if errors.Is(err, errNoSetting) {
			err = noControl(e.Name, n)
		}
		if err != nil && !lenient {
			return at(e.Place, err)
		}
	}
	for _, e := range n.tables {
		if err := n.set(e.Name, e.Text, ""); err != nil {
			return at(e.Place, err)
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
