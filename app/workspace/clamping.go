package workspace

import (
	"slices"

	"example.com/kernelscope/internal/graph/plan"
)

// A video can hold values outside 0..1. The built-ins get those values. The user's kernels are promised 0..1, so an input that
// reaches such a kernel is clamped when it is decoded.

// UnclampedForAll reports whether all inputs keep such values or all lose them. known is false if the graph mixes built-ins
// and the user's kernels, in which case only UnclampedInputs can tell. It works before the kernels are bound.
func (w *Workspace) UnclampedForAll() (unclamped, known bool) {
	kernels := w.KernelNodes()
	builtIns := 0
	for _, n := range kernels {
		if n.BuiltIn() {
			builtIns++
		}
	}
	unclamped = w.unclamped || builtIns == len(kernels)
	return unclamped, unclamped || builtIns == 0
}

// UnclampedInputs reports, for each input of a bound workspace, whether the input keeps such values.
func (w *Workspace) UnclampedInputs() []bool {
	if unclamped, known := w.UnclampedForAll(); known {
		return slices.Repeat([]bool{unclamped}, len(w.Inputs))
	}
	unclamped := slices.Repeat([]bool{true}, len(w.Inputs))
	u, _, err := w.outline(make([]plan.File, len(w.Inputs)))
	if err != nil { // Making the plan will report the error.
		return unclamped
	}

	for place, instance := range u.Instances {
		n := instance.Node
		readsNothing := n.Kernel.Inputs() == 0 && !n.HasState()
		if n.BuiltIn() || readsNothing {
			continue
		}
		for _, input := range u.Request.SourceFiles(plan.Wire{Node: place}) {
			unclamped[input] = false
		}
	}
	return unclamped
}

// UpdateClamping makes each video decode as the graph now needs. An input that changes is marked with NoFrame.
func (w *Workspace) UpdateClamping() {
	for i, unclamped := range w.UnclampedInputs() {
		in := &w.Inputs[i]
		if in.Footage == nil {
			continue
		}
		if source := in.Footage.Unclamped(unclamped); source != in.Footage {
			in.Footage = source
			in.Frame = NoFrame
		}
	}
}
