package playback

import (
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/plan"
)

// retainedNodes keeps a simulation's state through the new plans that debugging brings. State starts again from frame 0 if its
// node drops out of the plan, or if its size changes. The debugger would cause both, since it views other nodes, and since its
// panels make the pane smaller.
type retainedNodes struct {
	on bool
	// nodes have been viewed since the hold began. They stay in the plan, with all that they depend on.
	nodes []*workspace.Node
}

// HoldSimulation starts or ends a time in which the nodes that have run stay in the plan, and a scene keeps its size.
func (p *Player) HoldSimulation(on bool) {
	p.hold = retainedNodes{on: on}
	p.deps.Viewport.holdSceneSize(on)
}

// heldResults returns the further results that keep the held nodes in the next plan. Nothing reads those results.
func (p *Player) heldResults() (results []workspace.ResultFormat) {
	if p.hold.on && p.Stateful() && !slices.Contains(p.hold.nodes, p.plannedView) {
		p.hold.nodes = append(p.hold.nodes, p.plannedView)
	}

	doc := p.deps.Document
	for index, node := range doc.Chain() {
		if node != doc.ViewedNode() && slices.Contains(p.hold.nodes, node) {
			results = append(results, workspace.ResultFormat{Buffer: &plan.Wire{Node: index}})
		}
	}
	return results
}
