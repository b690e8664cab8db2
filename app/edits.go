package app

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

// edit changes the graph as one step of the history. A workspace that has not bound has no graph yet.
func (v *Viewer) edit(change func(w *Workspace)) {
	if v.workspace.explicit {
		v.record("")
		change(v.workspace)
		if err := v.workspace.mend(); err != nil {
			v.warn(err)
		}
		v.tidySheets()
		v.outdate()
	}
}

// Set changes a control. A value past its @limit is refused.
func (v *Viewer) Set(n *Node, control int, values []float64) {
	if n.Kernel == nil || slices.ContainsFunc(values, math.IsNaN) {
		return
	}
	if err := n.Kernel.Controls[control].CheckLimit(values); err != nil {
		v.warn(fmt.Errorf("%s: %w", n.label(), err))
		return
	}
	v.record(fmt.Sprint(n.id, " ", control))
	if n.fades(control) || n.tracks[n.Kernel.Controls[control].Name] != nil {
		v.outdate()
	}
	n.setControl(control, n.Kernel.Controls[control].Clamp(slices.Clone(values)))
	v.retry(sameFrame)
}

// Reset gives controls their defaults.
func (v *Viewer) Reset(n *Node, controls ...int) {
	v.edit(func(*Workspace) {
		for _, i := range controls {
			c := n.Kernel.Controls[i]
			n.setControl(i, slices.Clone(c.Default))
			delete(n.chosen, c.Name)
		}
	})
}

// Option is the text of a list, table, sampler or struct, as --set takes it.
func (n *Node) Option(option int) string { return n.data[option].Text }

// SetOption changes that.
func (v *Viewer) SetOption(n *Node, option int, text string) {
	o := n.Kernel.Options[option]
	value, err := o.Parse(text, "")
	if err != nil {
		v.warn(fmt.Errorf("%s: %w", o.Param.Name, err))
		return
	}
	v.edit(func(*Workspace) {
		n.data[option] = value
		n.chosen[o.Param.Name] = true
		n.measureLists()
	})
}

// Pick gives a node another kernel, once that has built.
func (v *Viewer) Pick(n *Node, ref string) {
	v.edit(func(*Workspace) {
		if ref != n.Ref { // they were about another kernel
			n.wishes = nil
			n.tables = nil
			n.spec = pipelinefile.Node{Name: n.spec.Name, Inputs: n.spec.Inputs, Size: n.spec.Size, Format: n.spec.Format, Bypass: n.spec.Bypass, Build: n.spec.Build}
		}
		v.repoint(n, ref)
	})
}

func (v *Viewer) repoint(n *Node, ref string) {
	w := v.workspace
	old := n.spec.Name
	n.Ref, n.spec.Name, v.reloadOf(n).picked = ref, "", true
	n.spec.Name = w.freshName(ref)
	w.rewire(func(r pipelinefile.Ref) (pipelinefile.Ref, bool) {
		if r.Name == old {
			r.Name = n.spec.Name
		}
		return r, true
	})
	v.rebuild(n)
}

// Add puts a kernel after the picture that is shown.
func (v *Viewer) Add(ref string) { v.add(ref, nil) }

func (v *Viewer) add(ref string, tables []pipelinefile.Entry) {
	v.edit(func(w *Workspace) {
		after := w.viewed()
		name := w.freshName(ref)
		n := w.addNode(ref)
		n.spec = pipelinefile.Node{Name: name, Inputs: []pipelinefile.Ref{after}}
		n.tables = tables
		w.shown = refTo(name)
		if after.String() == w.outputs[0].String() {
			w.shown, w.outputs = nil, []pipelinefile.Ref{n.output(0)}
		}
		v.reloadOf(n).picked = true
		v.rebuild(n)
	})
}

// equip gives a kernel that has just been picked all that it needs to run.
func (w *Workspace) equip(n *Node) error {
	for _, e := range n.tables {
		if err := n.set(e.Name, e.Text, ""); err != nil {
			return err
		}
	}
	n.lendTables()
	for k := len(n.spec.Inputs); k < n.Kernel.Inputs(); k++ {
		if _, err := w.firstInput(); err != nil {
			return err
		}
		n.spec.Inputs = append(slices.Clip(n.spec.Inputs), *refTo(w.names[min(k, len(w.names)-1)]))
	}
	return nil
}

// Remove takes a node out of the graph, unless it is the last. Those that read it get its first input.
func (v *Viewer) Remove(n *Node) {
	if len(v.workspace.Nodes) == 1 {
		v.warn(errors.New("the last node stays; give it another kernel instead"))
		return
	}
	v.edit(func(w *Workspace) {
		w.Nodes = slices.DeleteFunc(slices.Clone(w.Nodes), func(other *Node) bool { return other == n })
		w.rewire(func(ref pipelinefile.Ref) (pipelinefile.Ref, bool) {
			if ref.Name != n.spec.Name {
				return ref, true
			}
			return n.passOn(ref)
		})
		delete(v.reloads.nodes, n)
	})
}

// RemoveInput takes a picture out of the graph. Those that read it get the first.
func (v *Viewer) RemoveInput(input int) {
	v.edit(func(w *Workspace) {
		name := w.names[input]
		v.history.retire(name, w.Inputs[input])
		w.Inputs = slices.Delete(slices.Clone(w.Inputs), input, input+1)
		w.names = slices.Delete(slices.Clone(w.names), input, input+1)
		w.rewire(func(ref pipelinefile.Ref) (pipelinefile.Ref, bool) {
			if ref.Name == name && len(w.names) > 0 {
				ref.Name = w.names[0]
			}
			return ref, ref.Name != name
		})
	})
}

// Promote makes a picture the first input.
func (v *Viewer) Promote(input int) {
	w := v.workspace
	w.Inputs[0], w.Inputs[input] = w.Inputs[input], w.Inputs[0]
	v.changed()
	v.outdate()
}

// Bypass has a node pass on its first input, or run again.
func (v *Viewer) Bypass(n *Node, on bool) { v.edit(func(*Workspace) { n.spec.Bypass = on }) }

// Wire has a node read a picture. A wire that closes a circle carries the previous frame.
func (v *Viewer) Wire(from pipelinefile.Ref, to *Node, input int) {
	v.edit(func(w *Workspace) {
		n := w.node(from.Name)
		from.Previous = n != nil && slices.Contains(w.upstream(n), to)
		if ins, _ := to.pins(); to.spec.Seed != nil && to.Kernel != nil && input == len(ins)-1 {
			if !from.Previous { // frame 0 has none before it
				to.spec.Seed = &from
			}
			return
		}
		inputs := slices.Clone(to.spec.Inputs)
		for len(inputs) <= input {
			inputs = append(inputs, from)
		}
		inputs[input], to.spec.Inputs = from, inputs
	})
}

// View shows a picture of the graph, and leaves the pipeline's output as it is.
func (v *Viewer) View(ref pipelinefile.Ref) {
	if w := v.workspace; w.explicit && ref.String() != w.viewed().String() {
		w.shown = &ref
		if ref.String() == w.outputs[0].String() {
			w.shown = nil
		}
		v.outdate()
	}
}

// SetOutput makes a picture the pipeline's output, and shows it.
func (v *Viewer) SetOutput(ref pipelinefile.Ref) {
	v.edit(func(w *Workspace) {
		w.shown = nil
		w.outputs = []pipelinefile.Ref{ref}
	})
}

// Setup is what holds for the whole pipeline. A zero leaves the matter to the inputs.
type Setup struct {
	Size      pixel.Size
	Transfer  plan.Transfer
	FPS       float64
	Frames    int
	Unclamped bool
}

// Setup is for reading.
func (w *Workspace) Setup() Setup { return Setup{w.size, w.transfer, w.rate, w.length, w.unclamped} }

func (w *Workspace) setUp(s Setup) {
	w.size = s.Size
	w.transfer = s.Transfer
	w.rate = s.FPS
	w.length = s.Frames
	w.unclamped = s.Unclamped
}

// SetUp changes it.
func (v *Viewer) SetUp(s Setup) { v.edit(func(w *Workspace) { w.setUp(s) }) }

func (n *Node) clone() Node {
	c := *n
	c.Values = nil
	c.data = slices.Clone(n.data)
	c.chosen = maps.Clone(n.chosen)
	c.tracks = maps.Clone(n.tracks)
	for _, values := range n.Values {
		c.Values = append(c.Values, slices.Clone(values))
	}
	return c
}
