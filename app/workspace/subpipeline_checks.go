package workspace

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

// keysOfKernels are the keys of a node that have no meaning for a sub-pipeline.
var keysOfKernels = []string{"size", "format", "seed", "reset", "bind", "local", "global", "groups", "draw", "init", "common", "mesh"}

// checkSubPipelineKeys refuses a setting that a sub-pipeline would ignore.
func (n *Node) checkSubPipelineKeys() error {
	for _, key := range keysOfKernels {
		if place := n.Spec.Places[key]; place != "" && n.Pipeline != nil {
			return AtPlace(place, n.notAKernel())
		}
	}
	return nil
}

func (n *Node) notAKernel() error {
	return fmt.Errorf("%s is a pipeline, and this setting is for a kernel; give it to a node in %s", n.Label(), n.Ref)
}

// subPipelineWarnings names the settings of sub-pipelines that give way to those of this pipeline.
func (w *Workspace) subPipelineWarnings() (warnings []string) {
	for _, n := range w.AllNodes() {
		inner := n.Pipeline
		if inner == nil {
			continue
		}
		ignores := func(key string, differs bool) {
			if differs {
				warnings = append(warnings, fmt.Sprintf("%s: its %s is ignored, because the outermost pipeline decides that", n.Ref, key))
			}
		}
		ignores("linear", inner.transfer == plan.LinearTransfer && inner.transfer != w.transfer)
		ignores("size", inner.Size != pixel.Size{} && inner.Size != w.Size)
		ignores("format", inner.Format != pixel.RGBA32F && inner.Format != w.Format)
		ignores("unclamped", inner.unclamped && !w.unclamped)
		ignores("data = true", inner.hasDataInput() && !w.hasDataInput())
		for _, in := range inner.Inputs {
			isChosen := slices.ContainsFunc(w.Inputs, func(outer Input) bool { return outer.Layer == in.Layer })
			ignores("layer "+in.Layer, in.Layer != "" && !isChosen)
		}
	}
	return warnings
}

func (g *Graph) hasDataInput() bool {
	return slices.ContainsFunc(g.Inputs, func(in Input) bool { return in.IsData })
}

// checkSubPipelineInputs refuses pictures that are meant for a sub-pipeline which has no input for them. The planner makes the
// same checks for kernels, but it sees only the nodes inside a sub-pipeline.
func (w *Workspace) checkSubPipelineInputs() error {
	for _, n := range w.Nodes {
		if n.Pipeline != nil && len(n.usedInputs()) < len(n.Spec.Inputs) {
			return AtPlace(n.Spec.Place, fmt.Errorf("inputs: %d are listed, and %s reads %d", len(n.Spec.Inputs), n.Ref, n.Kernel.Inputs()))
		}
	}
	if w.Requested.File != "" || w.purpose != ForRender {
		return nil
	}
	for i, name := range w.InputNames {
		if i > 0 && !w.isWired(name) { // The first picture may be there for its size alone.
			return fmt.Errorf("%d inputs were given, but no kernel or pipeline reads %s; drop it, or name it in the pipeline's file", len(w.Inputs), w.Inputs[i].Name)
		}
	}
	return nil
}
