package plan

import "slices"

// AlphaHandling says what a node does to the meaning of alpha.
type AlphaHandling uint8

// The ways in which a node handles alpha.
const (
	AlphaPassed     AlphaHandling = iota // its result's alpha means what that of its inputs did
	AlphaComposited                      // its result's alpha is transparency
	AlphaUnknown                         // it may scale or invert alpha with the colours, or keep a number there
)

// DoubtsAlpha reports whether a picture's alpha may mean nothing: no file behind it has any, and a node of unknown handling has written it.
func (r *Request) DoubtsAlpha(start Wire) bool {
	if slices.ContainsFunc(r.FilesBehind(start), func(file int) bool { return r.Files[file].Translucent }) {
		return false
	}
	visited := make([]bool, len(r.Nodes))
	var doubts func(Wire) bool
	doubts = func(w Wire) bool {
		if w.Node == FromFile || visited[w.Node] {
			return false
		}
		visited[w.Node] = true
		if handling := r.Nodes[w.Node].Alpha; handling != AlphaPassed {
			return handling == AlphaUnknown
		}
		return slices.ContainsFunc(r.inputsOf(w.Node), doubts)
	}
	return doubts(start)
}
