package workspace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

// nodeNamed returns the node of that name, or nil.
func (w *Workspace) nodeNamed(name string) *Node {
	i := slices.IndexFunc(w.Nodes, func(n *Node) bool { return n.Spec.Name == name })
	if i < 0 || name == "" {
		return nil
	}
	return w.Nodes[i]
}

// Has reports whether an input or a node has that name.
func (w *Workspace) Has(name string) bool {
	return slices.Contains(w.InputNames, name) || w.nodeNamed(name) != nil
}

// separatorsInNames replaces the characters that have a meaning in wires and flags.
var separatorsInNames = strings.NewReplacer(".", "_", ":", "_", "=", "_")

// unusedName makes a name that no input or node has, from a ref's kernel or file.
func (w *Workspace) unusedName(ref string) string {
	file, kernel := SplitRef(ref)
	stem := cmp.Or(kernel, strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)))
	stem = strings.TrimSpace(strings.ToValidUTF8(stem, "_"))
	stem = cmp.Or(separatorsInNames.Replace(stem), "unnamed")

	name := stem
	for number := 2; !pipelinefile.ValidName(name) || w.Has(name); number++ {
		name = fmt.Sprint(stem, number)
	}
	return name
}

// makeExplicit names every input and node of a bound workspace, and writes down the wires that the nodes' order implies.
func (w *Workspace) makeExplicit() error {
	planned, outputs, err := w.planGraph(w.Nodes)
	if err != nil {
		return err
	}
	w.nameEverything()

	for i, n := range w.Nodes {
		wires := planned[i].Wires
		if wires == nil {
			wires = plan.Chained(i, len(w.Inputs))
			wires = wires[:min(len(wires), max(n.Kernel.Inputs(), 1))]
		}
		n.Spec.Inputs = w.refsOf(wires)
		if seed := planned[i].Seed; seed != nil {
			n.Spec.Seed = new(w.refOf(*seed))
		}
	}

	// --size applies to the output's node. Where nodes have sizes of their own, that must be written down too.
	if last := outputs[0].Node; last != plan.FromFile && slices.ContainsFunc(w.Nodes, (*Node).hasOwnSize) {
		w.Nodes[last].Spec.Size = cmp.Or(w.Requested.Size, w.Nodes[last].Spec.Size)
	}
	w.Requested.Size = pixel.Size{}
	w.outputs = w.refsOf(outputs)
	w.explicit = true
	return nil
}

func (w *Workspace) nameEverything() {
	for range w.Inputs[len(w.InputNames):] {
		w.InputNames = append(w.InputNames, w.unusedName("input"))
	}
	for _, n := range w.Nodes {
		name := n.Spec.Name
		taken := w.nodeNamed(name) != n || slices.Contains(w.InputNames, name)
		if taken || !pipelinefile.ValidName(name) {
			w.rename(n, n.kernelName)
		}
	}
}

// rename gives a node an unused name that is made from the ref. The node's old name counts as unused.
func (w *Workspace) rename(n *Node, ref string) {
	n.Spec.Name = ""
	n.Spec.Name = w.unusedName(ref)
}

func (n *Node) hasOwnSize() bool { return n.Spec.Size != pixel.Size{} }

// refsOf never returns nil, since a nil list of inputs means that the wires are implicit.
func (w *Workspace) refsOf(wires []plan.Wire) []pipelinefile.Ref {
	refs := []pipelinefile.Ref{}
	for _, wire := range wires {
		refs = append(refs, w.refOf(wire))
	}
	return refs
}

func (w *Workspace) refOf(wire plan.Wire) (ref pipelinefile.Ref) {
	if wire.Node == plan.FromFile {
		ref.Name = w.InputNames[wire.Index]
	} else {
		ref = w.Nodes[wire.Node].Output(wire.Index)
	}
	ref.Previous = wire.Previous
	return ref
}

// Output returns the ref to one of the node's outputs.
func (n *Node) Output(port int) pipelinefile.Ref {
	if port == 0 {
		return pipelinefile.Ref{Name: n.Spec.Name}
	}
	return pipelinefile.Ref{Name: n.Spec.Name, Port: n.Kernel.Outputs[port]}
}

// usedInputs returns the wires that the kernel takes now. Further wires stay in the Spec, since the user may be halfway
// through retyping a parameter.
func (n *Node) usedInputs() []pipelinefile.Ref {
	if n.Kernel == nil {
		return n.Spec.Inputs
	}
	return n.Spec.Inputs[:min(len(n.Spec.Inputs), max(n.Kernel.Inputs(), 1))]
}

func (n *Node) inputsAndSeed() []pipelinefile.Ref {
	if n.Spec.Seed == nil {
		return n.Spec.Inputs
	}
	return append(slices.Clone(n.Spec.Inputs), *n.Spec.Seed)
}

// upstream lists the nodes and all nodes that they depend on within one frame. Each node comes after the nodes that it reads.
func (w *Workspace) upstream(nodes ...*Node) (sorted []*Node) {
	var visit func(*Node)
	visit = func(n *Node) {
		if slices.Contains(sorted, n) {
			return
		}
		for _, ref := range n.inputsAndSeed() {
			if from := w.nodeNamed(ref.Name); from != nil && !ref.Previous {
				visit(from)
			}
		}
		sorted = append(sorted, n)
	}
	for _, n := range nodes {
		visit(n)
	}
	return sorted
}

// skipBypassed follows a ref through the nodes that do not run, each of which passes on its first input.
func (w *Workspace) skipBypassed(ref pipelinefile.Ref) (pipelinefile.Ref, error) {
	for w.explicit {
		n := w.nodeNamed(ref.Name)
		if n == nil || n.Runs() {
			break
		}
		var ok bool
		ref, ok = n.passThrough(ref)
		if !ok {
			return ref, AtPlace(n.Spec.Places["bypass"], fmt.Errorf("%s does not run, and has no input to pass on in its place", n.Label()))
		}
	}
	return ref, nil
}

// passThrough turns a ref to the node into a ref to the node's first input that is not feedback, if there is one.
func (n *Node) passThrough(ref pipelinefile.Ref) (to pipelinefile.Ref, ok bool) {
	for _, in := range n.Spec.Inputs {
		if !in.Previous {
			ref.Name = in.Name
			ref.Port = in.Port
			return ref, true
		}
	}
	return ref, false
}

// Pin is a picture that a node reads or writes. An input pin without a wire has an empty Ref.
type Pin struct {
	Name string
	Ref  pipelinefile.Ref
}

// Pins returns the node's connections, as a drawing of the graph shows them. A seed is the last input pin.
func (n *Node) Pins() (ins, outs []Pin) {
	// A kernel that reads no picture takes only its size from its wire.
	for _, ref := range n.usedInputs() {
		ref.Name = cmp.Or(ref.Name, n.Spec.Name)
		ins = append(ins, Pin{"size", ref})
	}
	if n.Kernel == nil {
		return ins, []Pin{{Ref: n.Output(0)}}
	}

	for i := range n.Kernel.Inputs() {
		if i == len(ins) {
			ins = append(ins, Pin{})
		}
		ins[i].Name = cmp.Or(n.Kernel.InputName(i), "seed")
	}
	if n.Spec.Seed != nil {
		ins = append(ins, Pin{"seed", *n.Spec.Seed})
	}
	for port, name := range n.Kernel.Outputs {
		outs = append(outs, Pin{name, n.Output(port)})
	}
	return ins, outs
}
