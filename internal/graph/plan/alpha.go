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
func (r *Request) AlphaIsUnreliable(w Wire) bool {
	found := r.ancestryOf(w)
	return found.hasUnknownAlpha && !slices.ContainsFunc(found.files, func(file int) bool { return r.Files[file].Translucent })
}
