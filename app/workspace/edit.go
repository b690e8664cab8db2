package workspace

import (
	"slices"

	"example.com/kernelscope/internal/graph/pipelinefile"
)

// The methods in this file edit an explicit graph. RepairWires must follow each of them. None changes a list in place,
// because the undo history shares the lists.

// AddInput appends an input under an unused name, and returns the ref to it.
func (w *Workspace) AddInput(in Input) pipelinefile.Ref {
	stem := "input"
	if in.Footage == nil && in.Picture != nil {
		stem = "sample"
	}
	name := w.unusedName(stem)
	w.Inputs = append(slices.Clip(w.Inputs), in)
	w.InputNames = append(slices.Clip(w.InputNames), name)
	return pipelinefile.Ref{Name: name}
}

// ReplaceInput gives an input another picture. The input keeps its name and its wires.
func (w *Workspace) ReplaceInput(index int, in Input) {
	w.Inputs = slices.Clone(w.Inputs)
	w.Inputs[index] = in
}

// removeInput wires whatever read the input to the first input that is left.
func (w *Workspace) removeInput(index int) {
	name := w.InputNames[index]
	w.Inputs = slices.Delete(slices.Clone(w.Inputs), index, index+1)
	w.InputNames = slices.Delete(slices.Clone(w.InputNames), index, index+1)
	w.rewire(func(ref pipelinefile.Ref) (pipelinefile.Ref, bool) {
		if ref.Name == name && len(w.InputNames) > 0 {
			ref.Name = w.InputNames[0]
		}
		return ref, ref.Name != name
	})
}

// AddNodeAfterViewed appends a node that reads the viewed picture, and views the new node. If the viewed picture was the
// output, the new node becomes the output.
func (w *Workspace) AddNodeAfterViewed(ref string, tables []pipelinefile.Entry) *Node {
	input := w.Viewed()
	name := w.unusedName(ref)
	n := w.AddNode(ref)
	n.Spec = pipelinefile.Node{Name: name, Inputs: []pipelinefile.Ref{input}}
	n.tables = tables

	if input.String() == w.Output().String() {
		w.SetOutput(n.Output(0))
	} else {
		w.viewed = new(n.Output(0))
	}
	return n
}

// RemoveNode wires whatever read the node to the node's first input.
func (w *Workspace) RemoveNode(n *Node) {
	w.Nodes = slices.DeleteFunc(slices.Clone(w.Nodes), func(other *Node) bool { return other == n })
	w.rewire(func(ref pipelinefile.Ref) (pipelinefile.Ref, bool) {
		if ref.Name == n.Spec.Name {
			return n.passThrough(ref)
		}
		return ref, true
	})
}

// ChangeKernel points a node at another kernel, and names the node after that kernel. The kernel must then be built.
func (w *Workspace) ChangeKernel(n *Node, ref string) {
	old := n.Spec
	if ref != n.Ref { // Values, bindings and keyframes were meant for the old kernel.
		n.overrides = nil
		n.tables = nil
		n.Spec = pipelinefile.Node{Inputs: old.Inputs, Size: old.Size, Format: old.Format, Bypass: old.Bypass, Build: old.Build}
	}
	n.Ref = ref
	w.rename(n, ref)

	w.rewire(func(wire pipelinefile.Ref) (pipelinefile.Ref, bool) {
		if wire.Name == old.Name {
			wire.Name = n.Spec.Name
		}
		return wire, true
	})
}

// SupplyArguments gives a kernel that has just been picked its tables, and a wire for each input that it lacks.
func (w *Workspace) SupplyArguments(n *Node) error {
	for _, table := range n.tables {
		if err := n.setByName(table.Name, table.Text, ""); err != nil {
			return err
		}
	}
	n.UseSampleTables()

	for pin := len(n.Spec.Inputs); pin < n.Kernel.Inputs(); pin++ {
		if err := w.ensureInput(); err != nil {
			return err
		}
		name := w.InputNames[min(pin, len(w.InputNames)-1)]
		n.Spec.Inputs = append(slices.Clip(n.Spec.Inputs), pipelinefile.Ref{Name: name})
	}
	return nil
}

// Connect wires a picture to one of the input pins that Pins lists. A wire that closes a cycle carries the previous frame.
func (w *Workspace) Connect(from pipelinefile.Ref, to *Node, pin int) {
	source := w.nodeNamed(from.Name)
	from.Previous = source != nil && slices.Contains(w.upstream(source), to)

	pins, _ := to.Pins()
	if to.Spec.Seed != nil && to.Kernel != nil && pin == len(pins)-1 {
		if !from.Previous { // A seed is read in frame 0, which has no previous frame.
			to.Spec.Seed = &from
		}
		return
	}

	inputs := slices.Clone(to.Spec.Inputs)
	for len(inputs) <= pin {
		inputs = append(inputs, from)
	}
	inputs[pin] = from
	to.Spec.Inputs = inputs
}

// SetOutput makes a picture the only output, and views it.
func (w *Workspace) SetOutput(ref pipelinefile.Ref) {
	w.outputs = []pipelinefile.Ref{ref}
	w.ViewOutput()
}

// RepairWires makes as much of the graph run as can, after an edit or a new build. It follows renamed outputs, wires up
// inputs that are missing, and sorts the nodes so that each comes after the nodes that it reads.
func (w *Workspace) RepairWires() error {
	w.rewire(func(ref pipelinefile.Ref) (pipelinefile.Ref, bool) {
		if n := w.nodeNamed(ref.Name); n != nil && n.Kernel != nil {
			ref.Port = n.currentPortName(ref.Port)
		}
		return ref, true
	})

	for _, n := range w.Chain() {
		if len(n.Spec.Inputs) == 0 && n.Kernel.Inputs() > 0 {
			if err := w.ensureInput(); err != nil {
				return err
			}
		}
		for pin := len(n.Spec.Inputs); pin < min(n.Kernel.Inputs(), len(w.InputNames)); pin++ {
			n.Spec.Inputs = append(n.Spec.Inputs, pipelinefile.Ref{Name: w.InputNames[pin]})
		}
	}

	if len(w.outputs) == 0 {
		w.outputs = []pipelinefile.Ref{w.Nodes[len(w.Nodes)-1].Output(0)}
	}
	w.Nodes = w.upstream(w.Nodes...)
	return nil
}

// ensureInput adds the sample picture to a workspace that has no input.
func (w *Workspace) ensureInput() error {
	if len(w.Inputs) > 0 {
		return nil
	}
	sample, err := SampleInput()
	if err == nil {
		w.AddInput(sample)
	}
	return err
}

// rewire passes every ref to a picture through a function, which may change the ref or drop it.
func (w *Workspace) rewire(change func(pipelinefile.Ref) (to pipelinefile.Ref, keep bool)) {
	changeList := func(refs []pipelinefile.Ref) []pipelinefile.Ref {
		changed := []pipelinefile.Ref{}
		for _, ref := range refs {
			if to, keep := change(ref); keep {
				changed = append(changed, to)
			}
		}
		return changed
	}
	changeOptional := func(ref *pipelinefile.Ref) *pipelinefile.Ref {
		if ref == nil {
			return nil
		}
		if to, keep := change(*ref); keep {
			return &to
		}
		return nil
	}

	for _, n := range w.Nodes {
		n.Spec.Inputs = changeList(n.Spec.Inputs)
		n.Spec.Seed = changeOptional(n.Spec.Seed)
	}
	w.outputs = changeList(w.outputs)
	w.viewed = changeOptional(w.viewed)
}
