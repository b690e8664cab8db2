package session

import (
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/keyframe"
)

// keysGesture makes one step of the history out of a drag that changes the keyframes of several controls.
const keysGesture = "keys"

// ToggleKey removes a control's keyframe at the current frame, or sets one there if there is none.
func (g *GraphEditor) ToggleKey(n *workspace.Node, control int) {
	frame := g.deps.Document.Frame
	keys := n.Keys(control)
	if _, found := keys.Find(frame); found {
		g.SetKeys(n, control, keys.Without(frame))
	} else if n.CanHaveKeys(control) {
		g.setKey(n, control, n.Values[control])
	}
}

// setKey gives a control those values in the current frame. It pauses, so that one drag of a slider sets one keyframe.
func (g *GraphEditor) setKey(n *workspace.Node, control int, values []float64) {
	g.deps.Player.Play(false)
	g.SetKeys(n, control, n.KeysWithValue(control, g.deps.Document.Frame, values))
}

// SetKeys replaces a control's keyframes. Calls are one step of the history, until EndGesture.
func (g *GraphEditor) SetKeys(n *workspace.Node, control int, keys keyframe.Track) {
	doc := g.deps.Document
	doc.BeginEdit(keysGesture)
	if len(keys) == 0 || n.Keys(control) == nil { // The plan says which nodes are animated.
		g.deps.Player.InvalidatePlan()
	}
	n.SetKeys(control, keys, doc.Frame)
	g.deps.Player.ValuesChanged()
}
