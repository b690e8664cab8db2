package app

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/plan"
)

// weighAlpha is the name of the control by which a kernel weighs colours by alpha.
const weighAlpha = "weigh_alpha"

// compositors are the built-ins that place a picture over something else or prepare it for that. They take any alpha for transparency.
var compositors = []string{"affine", "blend", "bloom", "resize"}

// weighsByDefault reports whether the node has that control, and the user has neither set nor keyed it.
func (n *Node) weighsByDefault() bool {
	return n.controlIndex(weighAlpha) >= 0 && !n.chosen[weighAlpha] && n.tracks[weighAlpha] == nil
}

// alphaHandling says what the alpha of the node's result can be trusted to mean.
func (n *Node) alphaHandling() plan.AlphaHandling {
	switch {
	case n.builtIn() && slices.Contains(compositors, n.Kernel.Name):
		return plan.AlphaComposited
	case n.builtIn() || n.controlIndex(weighAlpha) >= 0:
		return plan.AlphaPassed
	}
	return plan.AlphaUnknown
}

// defaultAlphaWeights turns the weighting off in the nodes whose fourth channel is not known to be transparency.
func defaultAlphaWeights(chain []*Node, request *plan.Request) {
	for place, n := range chain {
		if !n.weighsByDefault() {
			continue
		}
		i := n.controlIndex(weighAlpha)
		result := plan.Wire{Node: place}
		n.Values[i] = slices.Clone(n.Kernel.Controls[i].Default)
		if request.IsData(result) || request.DoubtsAlpha(result) {
			clear(n.Values[i])
		}
	}
}

// noteOnUnweighted is for a result whose alpha turns out to be a mask. It names the first node that did not take it for one, or is empty.
func noteOnUnweighted(chain []*Node, request *plan.Request) string {
	for place := range request.Nodes {
		n := chain[place]
		result := plan.Wire{Node: place}
		if n.weighsByDefault() && !request.IsData(result) && request.DoubtsAlpha(result) {
			return fmt.Sprintf("no input has alpha, so %s did not weigh colours by the alpha that a kernel made; if that is transparency, give --set %s=on", n.label(), weighAlpha)
		}
	}
	return ""
}
