package app

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
)

// resultFormat is the form in which the device hands over one result.
type resultFormat struct {
	format pixel.Format
	space  colorspace.Space // resolved; zero leaves the kernels' values as they are
	buffer *plan.Wire       // if set, the result is that output as its kernel wrote it, and none of the pipeline's own
}

// plainResultFormat is sRGB in integers and linear light in floats, or in a window the kernels' own values.
func (w *Workspace) plainResultFormat(format pixel.Format) resultFormat {
	if w.raw {
		return resultFormat{format: format}
	}
	return resultFormat{format: format, space: colorspace.Space{}.Resolved(format.Floating())}
}

// request describes the chain to the planner. The results that are buffers come last. A zero size follows the inputs.
func (w *Workspace) request(chain []*Node, inputs []Input, size pixel.Size, results []resultFormat) (r plan.Request, err error) {
	r = plan.Request{Size: size, Default: generatorSize, Format: w.format, Spare: w.explicit, Transfer: w.kernelTransfer(inputs)}
	for _, in := range inputs {
		r.Files = append(r.Files, in.planFile())
		r.Default = r.Files[0].Layout.Size
	}
	pictures := len(results)
	for pictures > 0 && results[pictures-1].buffer != nil {
		pictures--
	}
	var wires []plan.Wire
	r.Nodes, wires, err = w.graph(chain, len(inputs))
	if err != nil {
		return r, err
	}
	if pictures > len(wires) {
		if w.outputs != nil {
			return r, UsageError{fmt.Errorf("%d outputs were named, and the pipeline's output lists %d", pictures, len(wires))}
		}
		last := chain[len(chain)-1].Kernel
		return r, UsageError{fmt.Errorf("%d outputs were named, and %s writes %d (%s)", pictures, last.Name, len(wires), strings.Join(last.Outputs, ", "))}
	}
	if first := wires[0].Node; first != plan.FromFile && w.asked.Size != (pixel.Size{}) {
		r.Nodes[first].Size = w.asked.Size
	}
	for i, result := range results {
		if result.buffer != nil {
			r.Targets = append(r.Targets, plan.Target{Wire: *result.buffer, Raw: true})
		} else {
			r.Targets = append(r.Targets, plan.Target{Wire: wires[i], Format: result.format, Space: result.space})
		}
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

// resultSource says what a result takes after.
type resultSource struct {
	input    int    // by its place among the inputs
	measured bool   // the result holds measurements, so it takes nothing of that input's colours
	ifMasked string // a note for the user if the result's alpha is a mask; may be empty
}

func sourceOfResult(r *plan.Request, result plan.Wire) resultSource {
	return resultSource{input: r.Lead(result), measured: r.IsMeasured(result)}
}

// leads returns what each of that many outputs takes after.
func (w *Workspace) leads(outputs int) []resultSource {
	chain := w.chain()
	nodes, wires, _ := w.graph(chain, len(w.Inputs)) // the request will report an error
	leads := make([]resultSource, outputs)
	r := plan.Request{Nodes: nodes}
	for _, in := range w.Inputs {
		r.Files = append(r.Files, in.planFile())
	}
	ifMasked := noteOnUnweighted(chain, &r)
	for i := range min(outputs, len(wires)) {
		leads[i] = sourceOfResult(&r, wires[i])
		leads[i].ifMasked = ifMasked
	}
	return leads
}

func (w *Workspace) planNode(chain []*Node, i, files int) (node plan.Node, err error) {
	n := chain[i]
	spec := chain[i].spec
	node = plan.Node{
		Node: n.running(), ID: n.id, Place: spec.Place, Data: n.data, Size: spec.Size, Format: spec.Format, Shape: spec.Shape,
		Repeat: spec.Repeat, Reset: spec.Reset, Keyed: len(n.tracks) > 0 || w.span() > 1 && n.fading(),
		Numbers: n.Kernel.WritesNumbers(n.Values), Alpha: n.alphaHandling(),
	}
	if !w.explicit && spec.Place == "" && i > 0 && chain[i-1].spec.Place != "" && len(w.outputs) > 0 {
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
	if w.explicit {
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
		return w.wires(chain, last, []pipelinefile.Ref{*w.shown})
	}
	if w.explicit || len(w.outputs) > 0 && chain[last].spec.Place != "" {
		return w.wires(chain, last, w.outputs)
	}
	for port := range chain[last].Kernel.Outputs {
		wires = append(wires, plan.Wire{Node: last, Index: port})
	}
	return wires, nil
}

func (w *Workspace) wires(chain []*Node, reader int, refs []pipelinefile.Ref) ([]plan.Wire, error) {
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

func (w *Workspace) wire(chain []*Node, reader int, ref pipelinefile.Ref) (plan.Wire, error) {
	ref, err := w.pastBypasses(ref)
	if err != nil {
		return plan.Wire{}, err
	}
	wire := plan.Wire{Node: reader, Previous: ref.Previous}
	if file := slices.Index(w.names, ref.Name); file >= 0 {
		wire.Node = plan.FromFile
		wire.Index = file
		return wire, nil
	}
	if ref.Name != "" {
		wire.Node = slices.IndexFunc(chain, func(n *Node) bool { return n.spec.Name == ref.Name })
		if wire.Node < 0 {
			return wire, fmt.Errorf("%s: it needs the node %q", ref.Place, ref.Name)
		}
	}
	kernel := chain[wire.Node].Kernel
	if ref.Port != "" {
		wire.Index = slices.Index(kernel.Outputs, ref.Port)
		if wire.Index < 0 {
			return wire, fmt.Errorf("%s: %s has no output %q; it has %s", ref.Place, kernel.Name, ref.Port, strings.Join(kernel.Outputs, ", "))
		}
	}
	return wire, nil
}

// resolveBypasses readies a bound workspace for a headless run. Wires can pass a bypassed node only once they are written down.
func (w *Workspace) resolveBypasses() error {
	if slices.ContainsFunc(w.Nodes, func(n *Node) bool { return n.spec.Bypass }) {
		return w.makeExplicit()
	}
	return nil
}

// pastBypasses follows a reference through the nodes that do not run, each of which passes on its first input.
func (w *Workspace) pastBypasses(ref pipelinefile.Ref) (pipelinefile.Ref, error) {
	for n := w.node(ref.Name); w.explicit && n != nil && !n.runs(); n = w.node(ref.Name) {
		var ok bool
		ref, ok = n.passOn(ref)
		if !ok {
			return ref, at(n.spec.Places["bypass"], fmt.Errorf("%s does not run, and has no input to pass on in its place", n.label()))
		}
	}
	return ref, nil
}

// passOn turns a reference to the node into one to its first input of the same frame, if it has any.
func (n *Node) passOn(ref pipelinefile.Ref) (to pipelinefile.Ref, ok bool) {
	for _, in := range n.spec.Inputs {
		if !in.Previous {
			ref.Name = in.Name
			ref.Port = in.Port
			return ref, true
		}
	}
	return ref, false
}
