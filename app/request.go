package app

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/document"
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/plan"
)

// request describes the chain to the planner, with one result for each format. A zero size follows the inputs.
func (w *Workspace) request(chain []*Node, inputs []Input, size pixel.Size, results []pixel.Format) (r plan.Request, err error) {
	r = plan.Request{Size: size, Default: generatorSize, Format: w.format, Spare: w.spelled}
	for _, in := range inputs {
		r.Files = append(r.Files, w.planFile(in))
		r.Default = r.Files[0].Layout.Size
	}
	var wires []plan.Wire
	if r.Nodes, wires, err = w.graph(chain, len(inputs)); err != nil {
		return r, err
	}
	if len(results) > len(wires) {
		if w.outputs != nil {
			return r, UsageError{fmt.Errorf("%d outputs were named, and the pipeline's output lists %d", len(results), len(wires))}
		}
		last := chain[len(chain)-1].Kernel
		return r, UsageError{fmt.Errorf("%d outputs were named, and %s writes %d (%s)", len(results), last.Name, len(wires), strings.Join(last.Outputs, ", "))}
	}
	if first := wires[0].Node; first != plan.FromFile && w.asked.Size != (pixel.Size{}) {
		r.Nodes[first].Size = w.asked.Size
	}
	for i, format := range results {
		target := plan.Target{Wire: wires[i], Format: format}
		if !w.raw {
			target.Transfer = w.resultTransfer(ledBy(inputs, r.Lead(wires[i])), format)
		}
		r.Targets = append(r.Targets, target)
	}
	return r, nil
}

func (w *Workspace) graph(chain []*Node, files int) (nodes []plan.Node, outputs []plan.Wire, err error) {
	for i := range chain {
		node, err := w.planNode(chain, i, files)
		if err != nil {
			return nil, nil, err
		}
		nodes = append(nodes, node)
	}
	outputs, err = w.outputWires(chain)
	return nodes, outputs, err
}

// leads returns, for each of that many outputs, the input that it takes after.
func (w *Workspace) leads(outputs int) []int {
	nodes, wires, _ := w.graph(w.chain(), len(w.Inputs)) // the request will report an error
	leads, r := make([]int, outputs), plan.Request{Nodes: nodes}
	for i := range min(outputs, len(wires)) {
		leads[i] = r.Lead(wires[i])
	}
	return leads
}

func (w *Workspace) planFile(in Input) plan.File {
	return plan.File{Layout: plan.Layout{Size: in.picture.Size, Format: in.picture.Format}, Transfer: w.inputTransfer(in), Moves: in.moves}
}

func (w *Workspace) planNode(chain []*Node, i, files int) (node plan.Node, err error) {
	n, spec := chain[i], chain[i].spec
	node = plan.Node{
		Node: n.running(), ID: n.id, Place: spec.Place, Data: n.data, Size: spec.Size, Format: spec.Format, Shape: spec.Shape,
		Repeat: spec.Repeat, Reset: spec.Reset, Keyed: len(n.tracks) > 0 || w.span() > 1 && n.fading(),
	}
	if !w.spelled && spec.Place == "" && i > 0 && chain[i-1].spec.Place != "" && len(w.outputs) > 0 {
		// The first kernel after a pipeline file's takes that file's output, and the inputs beyond its own.
		node.Wires, err = w.wires(chain, i, w.outputs[:1])
		for file := len(w.names); file < files; file++ {
			node.Wires = append(node.Wires, plan.Wire{Node: plan.FromFile, Index: file})
		}
		return node, err
	}
	if spec.Seed != nil {
		seed, err := w.wire(chain, i, *spec.Seed)
		if err != nil {
			return node, err
		}
		node.Seed = &seed
	}
	if w.spelled {
		spec.Inputs = n.wired()
	}
	if spec.Inputs != nil {
		node.Wires, err = w.wires(chain, i, spec.Inputs)
	}
	return node, err
}

func (w *Workspace) outputWires(chain []*Node) (wires []plan.Wire, err error) {
	last := len(chain) - 1
	if w.shown != nil {
		return w.wires(chain, last, []document.Ref{*w.shown})
	}
	if w.spelled || len(w.outputs) > 0 && chain[last].spec.Place != "" {
		return w.wires(chain, last, w.outputs)
	}
	for port := range chain[last].Kernel.Outputs {
		wires = append(wires, plan.Wire{Node: last, Index: port})
	}
	return wires, nil
}

func (w *Workspace) wires(chain []*Node, reader int, refs []document.Ref) ([]plan.Wire, error) {
	wires := []plan.Wire{}
	for _, ref := range refs {
		wire, err := w.wire(chain, reader, ref)
		if err != nil {
			return nil, err
		}
		wires = append(wires, wire)
	}
	return wires, nil
}

func (w *Workspace) wire(chain []*Node, reader int, ref document.Ref) (plan.Wire, error) {
	ref, err := w.pastBypasses(ref)
	if err != nil {
		return plan.Wire{}, err
	}
	wire := plan.Wire{Node: reader, Previous: ref.Previous}
	if file := slices.Index(w.names, ref.Name); file >= 0 {
		wire.Node, wire.Index = plan.FromFile, file
		return wire, nil
	}
	if ref.Name != "" {
		if wire.Node = slices.IndexFunc(chain, func(n *Node) bool { return n.spec.Name == ref.Name }); wire.Node < 0 {
			return wire, fmt.Errorf("%s: it needs the node %q", ref.Place, ref.Name)
		}
	}
	if kernel := chain[wire.Node].Kernel; ref.Port != "" {
		if wire.Index = slices.Index(kernel.Outputs, ref.Port); wire.Index < 0 {
			return wire, fmt.Errorf("%s: %s has no output %q; it has %s", ref.Place, kernel.Name, ref.Port, strings.Join(kernel.Outputs, ", "))
		}
	}
	return wire, nil
}

// pastBypasses follows a reference through the nodes that do not run, each of which passes on its first input.
func (w *Workspace) pastBypasses(ref document.Ref) (document.Ref, error) {
	for n := w.node(ref.Name); w.spelled && n != nil && !n.runs(); n = w.node(ref.Name) {
		var ok bool
		if ref, ok = n.passOn(ref); !ok {
			return ref, at(n.spec.Places["bypass"], fmt.Errorf("%s does not run, and has no input to pass on in its place", n.label()))
		}
	}
	return ref, nil
}

// passOn turns a reference to the node into one to its first input of the same frame, if it has any.
func (n *Node) passOn(ref document.Ref) (to document.Ref, ok bool) {
	for _, in := range n.spec.Inputs {
		if !in.Previous {
			ref.Name, ref.Port = in.Name, in.Port
			return ref, true
		}
	}
	return ref, false
}
