package workspace

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/graph/plan"
)

// Until a graph is explicit, its nodes may lack names and lists of inputs. The functions in this file work out what each node
// reads from the nodes' order. A wire's Node is an index into Graph.Nodes.

// nodeWires are the pictures that one node reads.
type nodeWires struct {
	inputs []plan.Wire // nil for the wires that plan.Chained gives
	seed   *plan.Wire
}

// implicitWires returns the wires of each node, and those of the outputs.
func (w *Workspace) implicitWires() (nodes []nodeWires, outputs []plan.Wire, err error) {
	for place := range w.Nodes {
		wires, err := w.implicitWiresOf(place)
		if err != nil {
			return nil, nil, err
		}
		nodes = append(nodes, wires)
	}

	last := len(w.Nodes) - 1
	if len(w.outputs) > 0 && w.Nodes[last].Spec.Place != "" {
		outputs, err = w.wiresOf(last, w.outputs)
		return nodes, outputs, err
	}
	for port := range w.Nodes[last].Kernel.Outputs {
		outputs = append(outputs, plan.Wire{Node: last, Index: port})
	}
	return nodes, outputs, nil
}

func (w *Workspace) implicitWiresOf(place int) (wires nodeWires, err error) {
	spec := w.Nodes[place].Spec

	// The first -k after a pipeline file reads that file's output, and then the inputs that the file does not declare.
	followsFile := spec.Place == "" && place > 0 && w.Nodes[place-1].Spec.Place != ""
	if followsFile && len(w.outputs) > 0 {
		wires.inputs, err = w.wiresOf(place, w.outputs[:1])
		for input := len(w.InputNames); input < len(w.Inputs); input++ {
			wires.inputs = append(wires.inputs, plan.Wire{Node: plan.FromFile, Index: input})
		}
		return wires, err
	}

	if spec.Seed != nil {
		seed, err := w.wireOf(place, *spec.Seed)
		if err != nil {
			return wires, err
		}
		wires.seed = &seed
	}
	if spec.Inputs != nil {
		wires.inputs, err = w.wiresOf(place, spec.Inputs)
	}
	return wires, err
}

func (w *Workspace) wiresOf(reader int, refs []pipelinefile.Ref) ([]plan.Wire, error) {
	wires := []plan.Wire{}
	for _, ref := range refs {
		wire, err := w.wireOf(reader, ref)
		if err != nil {
			return nil, err
		}
		wires = append(wires, wire)
	}
	return wires, nil
}

// wireOf turns a ref into indexes. A ref without a name means the reader's own previous frame.
func (w *Workspace) wireOf(reader int, ref pipelinefile.Ref) (plan.Wire, error) {
	if input := slices.Index(w.InputNames, ref.Name); input >= 0 {
		return plan.Wire{Node: plan.FromFile, Index: input, Previous: ref.Previous}, nil
	}

	wire := plan.Wire{Node: reader, Previous: ref.Previous}
	if ref.Name != "" {
		wire.Node = slices.Index(w.Nodes, w.NodeNamed(ref.Name))
		if wire.Node < 0 {
			return wire, fmt.Errorf("%s: it needs the node %q", ref.Place, ref.Name)
		}
	}
	if ref.Port != "" {
		wire.Index = slices.Index(w.Nodes[wire.Node].Kernel.Outputs, ref.Port)
		if wire.Index < 0 {
			return wire, noSuchOutput(ref, w.Nodes[wire.Node])
		}
	}
	return wire, nil
}

// needsExplicitGraph reports whether a node has a setting that works only once every picture and node has a name.
func (n *Node) needsExplicitGraph() bool {
	return n.Spec.Bypass || n.Pipeline != nil || n.followsOthers()
}

// followsOthers reports whether the node's size, rounds or controls depend on other parts of the pipeline.
func (n *Node) followsOthers() bool {
	spec := &n.Spec
	return spec.Group != "" || spec.Relative != pipelinefile.RelativeSize{} || len(spec.Expressions) > 0 || spec.Repeat.Expression.Text != ""
}
