package workspace

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
)

// ResultFormat is the form in which the device delivers one result.
type ResultFormat struct {
	Format pixel.Format
	Space  colorspace.Space // A resolved space. Zero leaves the kernels' values as they are.
	// Buffer, if it is set, makes the result a kernel's output exactly as the kernel wrote it, in place of one of the
	// pipeline's outputs.
	Buffer *plan.Wire
}

// PlainResultFormat returns the form of a result that goes to no file: sRGB in integers, and linear light in floats.
// A window gets the kernels' own values, and converts them as it draws.
func (w *Workspace) PlainResultFormat(format pixel.Format) ResultFormat {
	if w.purpose == ForWindow {
		return ResultFormat{Format: format}
	}
	return ResultFormat{Format: format, Space: colorspace.Space{}.Resolved(format.Floating())}
}

// PlanRequest describes the chain to the planner, apart from the device. Results that are buffers must come last. A zero size
// follows the inputs. The nodes that weigh colours by alpha get their defaults for these inputs.
func (w *Workspace) PlanRequest(size pixel.Size, results []ResultFormat) (request plan.Request, err error) {
	request = plan.Request{Files: w.planFiles(), Size: size, Default: DefaultSize, Format: w.Format, AllowUnusedFiles: w.explicit, Transfer: w.kernelTransfer()}
	if len(request.Files) > 0 {
		request.Default = request.Files[0].Layout.Size
	}

	chain := w.Chain()
	for _, n := range chain {
		if err := n.readPictureOptions(); err != nil {
			return request, err
		}
	}
	var outputs []plan.Wire
	request.Nodes, outputs, err = w.planGraph(chain)
	if err != nil {
		return request, err
	}
	if err := w.checkOutputCount(results, len(outputs)); err != nil {
		return request, err
	}
	if first := outputs[0].Node; first != plan.FromFile && w.Requested.Size != (pixel.Size{}) {
		request.Nodes[first].Size = w.Requested.Size
	}

	for i, result := range results {
		if result.Buffer != nil {
			request.Targets = append(request.Targets, plan.Target{Wire: *result.Buffer, Raw: true})
		} else {
			request.Targets = append(request.Targets, plan.Target{Wire: outputs[i], Format: result.Format, Space: result.Space})
		}
	}
	chooseAlphaWeighting(chain, &request)
	return request, nil
}

func (w *Workspace) planFiles() (files []plan.File) {
	for _, in := range w.Inputs {
		files = append(files, in.PlanFile())
	}
	return files
}

// checkOutputCount refuses more pictures than the graph has outputs.
func (w *Workspace) checkOutputCount(results []ResultFormat, outputs int) error {
	pictures := len(results)
	for pictures > 0 && results[pictures-1].Buffer != nil {
		pictures--
	}
	if pictures <= outputs {
		return nil
	}
	if w.outputs != nil {
		return UsageError{fmt.Errorf("%d outputs were named, and the pipeline's output lists %d", pictures, outputs)}
	}
	chain := w.Chain()
	last := chain[len(chain)-1].Kernel
	return UsageError{fmt.Errorf("%d outputs were named, and %s writes %d (%s)", pictures, last.Name, outputs, strings.Join(last.Outputs, ", "))}
}

// ResultSource says which input a result takes its depth, colours and metadata from.
type ResultSource struct {
	Input    int    // The input's index.
	Measured bool   // The result holds measurements, so it takes none of that input's colours.
	Volume   bool   // A kernel writes the result as a volume.
	MaskNote string // A note for the user in case the result's alpha turns out to be a mask. It may be empty.
}

// SourceOfResult returns the ResultSource of one of a request's results, without a MaskNote.
func SourceOfResult(request *plan.Request, result plan.Wire) ResultSource {
	return ResultSource{Input: request.PrimaryFile(result), Measured: request.IsMeasured(result), Volume: request.IsWrittenAsVolume(result)}
}

// ResultSources returns the ResultSource of each of that many outputs. It works before there is a plan.
func (w *Workspace) ResultSources(count int) []ResultSource {
	chain := w.Chain()
	nodes, outputs, _ := w.planGraph(chain) // PlanRequest will report any error.
	request := plan.Request{Nodes: nodes, Files: w.planFiles()}
	maskNote := unweightedAlphaNote(chain, &request)

	sources := make([]ResultSource, count)
	for i := range min(count, len(outputs)) {
		sources[i] = SourceOfResult(&request, outputs[i])
		sources[i].MaskNote = maskNote
	}
	return sources
}

// planGraph returns the planner's nodes for a chain, and the wires of the chain's outputs.
func (w *Workspace) planGraph(chain []*Node) (nodes []plan.Node, outputs []plan.Wire, err error) {
	for place := range chain {
		node, err := w.planNode(chain, place)
		if err != nil {
			return nil, nil, err
		}
		nodes = append(nodes, node)
	}
	outputs, err = w.outputWires(chain)
	return nodes, outputs, err
}

func (w *Workspace) planNode(chain []*Node, place int) (node plan.Node, err error) {
	n := chain[place]
	spec := n.Spec
	node = plan.Node{
		Node:          n.EffectiveKernel(),
		ID:            n.id,
		Place:         spec.Place,
		Data:          n.optionValues,
		Values:        n.Values,
		Size:          spec.Size,
		Format:        spec.Format,
		Shape:         spec.Shape,
		Repeat:        spec.Repeat.Number,
		Reset:         spec.Reset,
		Animated:      len(n.tracks) > 0 || w.TransitionLength() > 1 && n.HasTransition() || w.cameraKeys != nil && n.DrawsGeometry(),
		WritesNumbers: n.Kernel.WritesNumbers(n.Values),
		Alpha:         n.alphaHandling(),
	}

	for _, control := range n.Kernel.PlannedControls() {
		if n.FollowsClock(control) {
			const message = "%s cannot have keyframes, because the size of a pass, or the layout or the contents of a buffer, depends on it; " +
				"for a buffer, bind an input with its widest border, as in \"input,border=16\", or pass a struct by value"
			return node, AtPlace(spec.Place, fmt.Errorf(message, n.Kernel.Controls[control].Name))
		}
	}

	// The first -k after a pipeline file reads that file's output, and then the inputs that the file does not declare.
	followsFile := spec.Place == "" && place > 0 && chain[place-1].Spec.Place != ""
	if !w.explicit && followsFile && len(w.outputs) > 0 {
		node.Wires, err = w.wiresOf(chain, place, w.outputs[:1])
		for input := len(w.InputNames); input < len(w.Inputs); input++ {
			node.Wires = append(node.Wires, plan.Wire{Node: plan.FromFile, Index: input})
		}
		return node, err
	}

	if spec.Seed != nil {
		seed, err := w.wireOf(chain, place, *spec.Seed)
		if err != nil {
			return node, err
		}
		node.Seed = &seed
	}
	if w.explicit {
		spec.Inputs = n.usedInputs()
	}
	if spec.Inputs != nil {
		node.Wires, err = w.wiresOf(chain, place, spec.Inputs)
	}
	return node, err
}

// outputWires returns the viewed picture, or the outputs that are written down, or else all outputs of the last node.
func (w *Workspace) outputWires(chain []*Node) (wires []plan.Wire, err error) {
	last := len(chain) - 1
	if w.viewed != nil {
		return w.wiresOf(chain, last, []pipelinefile.Ref{*w.viewed})
	}
	if w.explicit || len(w.outputs) > 0 && chain[last].Spec.Place != "" {
		return w.wiresOf(chain, last, w.outputs)
	}
	for port := range chain[last].Kernel.Outputs {
		wires = append(wires, plan.Wire{Node: last, Index: port})
	}
	return wires, nil
}

func (w *Workspace) wiresOf(chain []*Node, reader int, refs []pipelinefile.Ref) ([]plan.Wire, error) {
	wires := []plan.Wire{}
	for _, ref := range refs {
		wire, err := w.wireOf(chain, reader, ref)
		if err != nil {
			return nil, err
		}
		wires = append(wires, wire)
	}
	return wires, nil
}

// wireOf turns a ref into indexes. A ref without a name means the reader's own previous frame.
func (w *Workspace) wireOf(chain []*Node, reader int, ref pipelinefile.Ref) (plan.Wire, error) {
	ref, err := w.skipBypassed(ref)
	if err != nil {
		return plan.Wire{}, err
	}
	if input := slices.Index(w.InputNames, ref.Name); input >= 0 {
		return plan.Wire{Node: plan.FromFile, Index: input, Previous: ref.Previous}, nil
	}

	wire := plan.Wire{Node: reader, Previous: ref.Previous}
	if ref.Name != "" {
		wire.Node = slices.IndexFunc(chain, func(n *Node) bool { return n.Spec.Name == ref.Name })
		if wire.Node < 0 {
			return wire, fmt.Errorf("%s: it needs the node %q", ref.Place, ref.Name)
		}
	}
	if ref.Port != "" {
		kernel := chain[wire.Node].Kernel
		wire.Index = slices.Index(kernel.Outputs, ref.Port)
		if wire.Index < 0 {
			return wire, fmt.Errorf("%s: %s has no output %q; it has %s", ref.Place, kernel.Name, ref.Port, strings.Join(kernel.Outputs, ", "))
		}
	}
	return wire, nil
}
