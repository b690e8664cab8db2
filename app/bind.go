package app

import (
	"cmp"
	"errors"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/keyframe"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

// kernelsOf builds a program and returns its kernels.
type kernelsOf func(*source.Source) ([]signature.Kernel, error)

// invalidValuePolicy is what becomes of a pipeline file's values that do not fit its kernels.
type invalidValuePolicy int

const (
	refuseAll   invalidValuePolicy = iota
	useLimits                      // a value past a @limit becomes the limit, so that the pipeline opens in a window
	dropMisfits                    // as useLimits, and any other value that does not fit is dropped
)

func (w *Workspace) strictness() invalidValuePolicy {
	switch {
	case w.lenient:
		return dropMisfits
	case w.raw: // only a window's is
		return useLimits
	}
	return refuseAll
}

// bindAll binds a new workspace's kernels as the pipeline file and then the flags say, and gives them their values.
func (w *Workspace) bindAll(build kernelsOf) error {
	for _, n := range w.Nodes {
		n.title = n.entry
		n.wishFromSpec()
	}
	if err := w.wishForKernels("init", w.asked.Flags.Inits); err != nil {
		return err
	}
	kernels := make([][]signature.Kernel, len(w.Nodes))
	for i, n := range w.Nodes {
		var entry signature.Kernel
		var err error
		kernels[i], err = build(n.source)
		if err == nil {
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
	flags := w.asked.Flags
	err := cmp.Or(w.wishForKernels("draw", flags.Draws), w.wishForArgs("bind", flags.Binds), w.wishForArgs(binding.Valued, flags.Sets), w.shapeLaunches())
	if err != nil {
		return err
	}
	for i, n := range w.Nodes {
		kernel, err := binding.Bind(n.source.Name(), kernels[i], n.title, n.wishes...)
		if err != nil {
			return blame(n, err)
		}
		n.bind(kernel)
		if err := n.applySpec(w.strictness()); err != nil && !w.lenient {
			return err
		}
	}
	if err := w.checkWishes(); err != nil && !w.lenient {
		return err
	}
	for _, s := range flags.Sets {
		if err := w.set(s); err != nil && !w.lenient {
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
func (n *Node) applySpec(how invalidValuePolicy) error {
	lenient := how == dropMisfits
	if place := cmp.Or(n.spec.Places["seed"], n.spec.Places["reset"]); place != "" && !n.remembers() && !lenient {
		return at(place, errors.New(`the node has no feedback or state; name "previous" among its inputs`))
	}
	for _, e := range n.spec.Set {
		err := n.set(e.Name, e.Text, n.spec.Folder)
		if errors.Is(err, errNoSetting) {
			err = noControl(e.Name, n)
		}
		if past, ok := errors.AsType[*binding.LimitError](err); ok && how != refuseAll {
			n.setControl(n.controlIndex(e.Name), past.Nearest)
			n.noteClampedValue(e.Place, past)
			continue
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
	for t, track := range n.spec.Keys {
		i := n.controlIndex(track.Name)
		if i < 0 {
			return at(track.Place, noControl(track.Name, n))
		}
		for k, key := range track.Keys {
			values, err := n.Kernel.Controls[i].Parse(key.Value.Text)
			if past, ok := errors.AsType[*binding.LimitError](err); ok && how != refuseAll {
				values = past.Nearest
				n.noteClampedValue(key.Value.Place, past)
				n.spec.Keys[t].Keys[k].Value.Text = pipelinefile.Numbers(values) // which is what gets saved
			} else if err != nil {
				return at(key.Value.Place, err)
			}
			n.tracks[track.Name] = append(n.tracks[track.Name], keyframe.Key{Frame: key.Frame, Value: values, Ease: key.Ease})
		}
	}
	return nil
}
