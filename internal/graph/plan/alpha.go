package plan

import "slices"

// AlphaHandling says what a node does to the meaning of alpha.
type AlphaHandling uint8

// The ways in which a node handles alpha.
const (
	AlphaPassed     AlphaHandling = iota // the result's alpha means the same as the inputs' alpha
	AlphaComposited                      // the result's alpha is transparency
	AlphaUnknown                         // the node may scale or invert alpha with the colours, or keep a number there
)

// AlphaIsUnreliable reports whether a picture's alpha may be meaningless: none of the picture's source files has
// alpha, and a node with AlphaUnknown has written the picture.
func (r *Request) AlphaIsUnreliable(start Wire) bool {
	if slices.ContainsFunc(r.SourceFiles(start), func(file int) bool { return r.Files[file].Translucent }) {
		return false
	}
	visited := make([]bool, len(r.Nodes))
	var unreliable func(Wire) bool
	unreliable = func(w Wire) bool {
		if w.Node == FromFile || visited[w.Node] {
			return false
		}
		visited[w.Node] = true
		if handling := r.Nodes[w.Node].Alpha; handling != AlphaPassed {
			return handling == AlphaUnknown
		}
		return slices.ContainsFunc(r.inputsOf(w.Node), unreliable)
	}
	return unreliable(start)
}
