package workspace

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/plan"
)

// weighAlphaControl names the control with which a filter weighs colours by alpha.
const weighAlphaControl = "weigh_alpha"

// compositors are the built-ins that place a picture over another, or prepare a picture for that. They treat any alpha as
// transparency.
var compositors = []string{"affine", "blend", "bloom", "resize"}

// choosesAlphaWeighting reports whether the node has that control, and the user has given it no value, keyframe or expression.
func (n *Node) choosesAlphaWeighting() bool {
	control := n.controlIndex(weighAlphaControl)
	return control >= 0 && !n.chosen[weighAlphaControl] && n.tracks[weighAlphaControl] == nil && n.Expression(control) == ""
}

// alphaHandling says what the alpha of the node's result can be trusted to mean.
func (n *Node) alphaHandling() plan.AlphaHandling {
	switch {
	case n.BuiltIn() && slices.Contains(compositors, n.Kernel.Name):
		return plan.AlphaComposited
	case n.BuiltIn() || n.controlIndex(weighAlphaControl) >= 0:
		return plan.AlphaPassed
	}
	return plan.AlphaUnknown
}

// chooseAlphaWeighting turns the weighting off in each node whose fourth channel is not known to be transparency.
func (u *UnrolledGraph) chooseAlphaWeighting() {
	request := &u.Request
	for place, instance := range u.Instances {
		n := instance.Node
		if !n.choosesAlphaWeighting() {
			continue
		}
		control := n.controlIndex(weighAlphaControl)
		result := plan.Wire{Node: place}
		weigh := instance.ownValue(control)
		copy(weigh, n.Kernel.Controls[control].Default)
		if request.IsData(result) || request.AlphaIsUnreliable(result) {
			clear(weigh)
		}
	}
}

// unweightedAlphaNote returns the note for a result whose alpha turns out to be a mask. The note names the first node that
// did not weigh colours by that alpha. It is empty if there is no such node.
func (u *UnrolledGraph) unweightedAlphaNote() string {
	request := &u.Request
	for place, instance := range u.Instances {
		n := instance.Node
		result := plan.Wire{Node: place}
		if n.choosesAlphaWeighting() && !request.IsData(result) && request.AlphaIsUnreliable(result) {
			const note = "no input has alpha, so %s did not weigh colours by the alpha that a kernel made; if that is transparency, give --set %s=on"
			return fmt.Sprintf(note, n.Label(), weighAlphaControl)
		}
	}
	return ""
}
