package app

import (
	"slices"

	"example.com/kernelscope/internal/graph/plan"
)

// A video can hold values outside 0..1. They are kept for the built-ins, and clamped for users' kernels, which are promised 0..1.

// unclampedAlike reports whether all inputs keep such values or all lose them, where that can be told before the kernels are bound.
func (w *Workspace) unclampedAlike() (unclamped, known bool) {
	builtIns := 0
	for _, n := range w.Nodes {
		if n.builtIn() {
			builtIns++
		}
	}
	unclamped = w.unclamped || builtIns == len(w.Nodes)
	return unclamped, unclamped || builtIns == 0
}

// unclampedInputs reports for each input of a bound workspace whether it keeps such values.
func (w *Workspace) unclampedInputs() []bool {
	if unclamped, known := w.unclampedAlike(); known {
		return slices.Repeat([]bool{unclamped}, len(w.Inputs))
	}
	unclamped := slices.Repeat([]bool{true}, len(w.Inputs))
	chain := w.chain()
	nodes, _, err := w.graph(chain, len(w.Inputs))
	if err != nil { // which the plan will report
		return unclamped
	}
	graph := plan.Request{Nodes: nodes, Files: make([]plan.File, len(w.Inputs))}
	for place, n := range chain {
		if n.builtIn() || n.Kernel.Inputs() == 0 && !n.remembers() {
			continue
		}
		for _, file := range graph.FilesBehind(plan.Wire{Node: place}) {
			unclamped[file] = false
		}
	}
	return unclamped
}

// followClamping gives each video the source that the graph now calls for. The picture of an input that has changed is out of date.
func (w *Workspace) followClamping() {
	for i, unclamped := range w.unclampedInputs() {
		in := &w.Inputs[i]
		if in.footage == nil {
			continue
		}
		if source := in.footage.Unclamped(unclamped); source != in.footage {
			in.footage = source
			in.frame = noFrame
		}
	}
}
