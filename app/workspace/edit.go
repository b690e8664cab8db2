package workspace

import (
	"cmp"
	"slices"

	"example.com/kernelscope/internal/graph/pipelinefile"
)

// The methods in this file edit an explicit graph. RepairWires must follow each of them. None changes a list in place,
// because the undo history shares the lists.

// AddInput appends an input under an unused name, and returns the ref to it.
func (g *Graph) AddInput(in Input) pipelinefile.Ref {
	stem := "input"
	if in.Footage == nil && in.Picture != nil {
		stem = "sample"
	}
	name := g.unusedName(stem)
	g.Inputs = append(slices.Clip(g.Inputs), in)
	g.InputNames = append(slices.Clip(g.InputNames), name)
	return pipelinefile.Ref{Name: name}
}

// ReplaceInput gives an input another picture. The input keeps its name and its wires.
func (g *Graph) ReplaceInput(index int, in Input) {
	g.Inputs = slices.Clone(g.Inputs)
	g.Inputs[index] = in
}

// removeInput wires whatever read the input to the first input that is left.
func (g *Graph) removeInput(index int) {
	name := g.InputNames[index]
	g.Inputs = slices.Delete(slices.Clone(g.Inputs), index, index+1)
	g.InputNames = slices.Delete(slices.Clone(g.InputNames), index, index+1)
	g.rewire(func(ref pipelinefile.Ref) (pipelinefile.Ref, bool) {
		if ref.Name == name && len(g.InputNames) > 0 {
			ref.Name = g.InputNames[0]
		}
		return ref, ref.Name != name
	})
}

// AddNodeAfterViewed appends a node that reads the viewed picture, and views the new node. If the viewed picture was the
// output, the new node becomes the output.
func (g *Graph) AddNodeAfterViewed(ref string, tables []pipelinefile.Entry) *Node {
	input := g.Viewed()
	name := g.unusedName(ref)
	n := g.AddNode(ref)
	n.Spec = pipelinefile.Node{Name: name, Inputs: []pipelinefile.Ref{input}}
	n.tables = tables

	if input.String() == g.Output().String() {
		g.SetOutput(n.Output(0))
	} else {
		g.viewed = new(n.Output(0))
	}
	return n
}

// RemoveNode wires whatever read the node to the node's first input.
// A control that has followed the node keeps its present value.
func (w *Workspace) RemoveNode(n *Node) {
	w.Nodes = slices.DeleteFunc(slices.Clone(w.Nodes), func(other *Node) bool { return other == n })
	w.freezeExpressions(func(first, rest string) bool { return first == n.Spec.Name && n.hasVariable(rest) })
	w.rewire(func(ref pipelinefile.Ref) (pipelinefile.Ref, bool) {
		if ref.Name == n.Spec.Name {
			return n.passThrough(ref)
		}
		return ref, true
	})
}

// ChangeKernel points a node at another kernel, which must then be built. A node that was named after its old kernel is named
// after the new one.
func (w *Workspace) ChangeKernel(n *Node, ref string) {
	if ref == n.Ref {
		return
	}
	old := n.Spec
	keepsName := !n.isNamedAfterKernel()

	// Values, bindings, keyframes and the common file were meant for the old kernel.
	n.overrides = nil
	n.tables = nil
	n.Spec = pipelinefile.Node{Name: old.Name, Inputs: old.Inputs, Bypass: old.Bypass, Build: old.Build, Group: old.Group, Mesh: old.Mesh}
	n.Spec.Build.Common = ""
	if !pipelinefile.HasExtension(ref) { // A sub-pipeline's own nodes have the sizes and formats.
		n.Spec.Size = old.Size
		n.Spec.Relative = old.Relative
		n.Spec.Format = old.Format
	}
	n.Ref = ref

	if !keepsName {
		w.rename(n, ref)
		w.followRename(old.Name, n.Spec.Name)
	}
}

// SupplyArguments gives a kernel that has just been picked its tables, and a wire for each input that it lacks.
func (g *Graph) SupplyArguments(n *Node) error {
	for _, table := range n.tables {
		if err := n.setByName(table.Name, table.Text, ""); err != nil {
			return err
		}
	}
	n.UseSampleTables()

	for pin := len(n.Spec.Inputs); pin < n.Kernel.Inputs(); pin++ {
		if err := g.ensureInput(); err != nil {
			return err
		}
		name := g.InputNames[min(pin, len(g.InputNames)-1)]
		n.Spec.Inputs = append(slices.Clip(n.Spec.Inputs), pipelinefile.Ref{Name: name})
	}
	return nil
}

// Connect wires a picture to one of the input pins that Pins lists. A wire that closes a cycle carries the previous frame.
func (g *Graph) Connect(from pipelinefile.Ref, to *Node, pin int) {
	source := g.NodeNamed(from.Name)
	if source != nil && slices.Contains(g.upstream(source), to) {
		from.Previous = true
	}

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
func (g *Graph) SetOutput(ref pipelinefile.Ref) {
	g.outputs = []pipelinefile.Ref{ref}
	g.ViewOutput()
}

// AddOutput makes a picture the last of the pipeline's outputs, unless it is among them.
func (g *Graph) AddOutput(ref pipelinefile.Ref) {
	if !slices.ContainsFunc(g.outputs, func(output pipelinefile.Ref) bool { return g.samePicture(output, ref) }) {
		g.outputs = append(slices.Clip(g.outputs), ref)
	}
}

// RepairWires makes as much of the graph run as can, after an edit or a new build. It follows renamed outputs, wires up
// inputs that are missing, and sorts the nodes so that each comes after the nodes that it reads.
func (g *Graph) RepairWires() error {
	g.rewire(func(ref pipelinefile.Ref) (pipelinefile.Ref, bool) {
		if n := g.NodeNamed(ref.Name); n != nil && n.Kernel != nil {
			ref.Port = n.currentPortName(ref.Port)
		}
		return ref, true
	})

	for _, n := range g.Nodes {
		if !n.Runs() {
			continue
		}
		if len(n.Spec.Inputs) == 0 && n.Kernel.Inputs() > 0 {
			if err := g.ensureInput(); err != nil {
				return err
			}
		}
		for pin := len(n.Spec.Inputs); pin < min(n.Kernel.Inputs(), len(g.InputNames)); pin++ {
			n.Spec.Inputs = append(n.Spec.Inputs, pipelinefile.Ref{Name: g.InputNames[pin]})
		}
	}

	if len(g.outputs) == 0 {
		g.outputs = []pipelinefile.Ref{g.Nodes[len(g.Nodes)-1].Output(0)}
	}
	g.Nodes = g.upstream(g.Nodes...)
	g.repairGroups()
	return nil
}

// ensureInput adds the sample picture to a workspace that has no input.
func (g *Graph) ensureInput() error {
	if len(g.Inputs) > 0 {
		return nil
	}
	sample, err := SampleInput()
	if err == nil {
		g.AddInput(sample)
	}
	return err
}

// rewire passes every ref to a picture through a function, which may change the ref or drop it.
func (g *Graph) rewire(change func(pipelinefile.Ref) (to pipelinefile.Ref, keep bool)) {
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

	for _, n := range g.Nodes {
		n.Spec.Inputs = changeList(n.Spec.Inputs)
		n.Spec.Seed = changeOptional(n.Spec.Seed)
		if of := &n.Spec.Relative.Of; of.Name != "" {
			*of = *cmp.Or(changeOptional(of), new(pipelinefile.Ref))
		}
	}
	g.Groups = slices.Clone(g.Groups)
	for i, group := range g.Groups {
		g.Groups[i].Carries = nil
		for _, carry := range group.Carries {
			if pair := changeList([]pipelinefile.Ref{carry.Replaced, carry.By}); len(pair) == 2 {
				g.Groups[i].Carries = append(g.Groups[i].Carries, pipelinefile.CarriedPicture{Replaced: pair[0], By: pair[1]})
			}
		}
	}
	g.outputs = changeList(g.outputs)
	g.viewed = changeOptional(g.viewed)
}
