package plan

import (
	"slices"
)

// whitenMasks makes 1 the white of each output whose integers are all 0 or 1, if that output is only looked at.
// A kernel that reads such an output, and a user who asks for integers, expect the numbers as they were written.
func (g *graph) whitenMasks(node *resolvedNode) {
	if len(node.Passes) > 1 || node.Repeat > 1 || g.formatOf(node).Integer() || node.Passes[0].Scene != nil {
		return
	}

	pass := node.Passes[0]
	for port, name := range node.Outputs {
		arg := &pass.Args[pass.Kernel.Index(name)]
		if arg.IsMask() && g.isOnlyShown(Wire{Node: node.index, Index: port}) {
			arg.White = 1
		}
	}
}

// isOnlyShown reports whether a picture's single reader is a target that takes it as a picture.
func (g *graph) isOnlyShown(w Wire) bool {
	readers, _ := g.readers(w)
	return readers == 1 && slices.ContainsFunc(g.Targets, func(t Target) bool { return t.Wire == w && !t.Raw })
}
