package plan

import (
	"cmp"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
)

// Scale is a fraction by which a size is multiplied. The zero value means that a size is not relative.
type Scale struct{ Numerator, Denominator int }

// Of returns the scaled size. Each side is rounded up, so that no pixel is left out.
func (s Scale) Of(size pixel.Size) pixel.Size {
	side := func(length int) int { return (length*s.Numerator + s.Denominator - 1) / s.Denominator }
	size.W = side(size.W)
	size.H = side(size.H)
	size.D = side(size.D)
	return size
}

// relativeSize returns the size of a node that has a Scale. wires are the node's inputs.
func (g *graph) relativeSize(node *resolvedNode, wires []Wire) pixel.Size {
	first := slices.IndexFunc(wires, func(w Wire) bool { return !w.Previous })
	switch {
	case node.SizeOf != nil:
		return node.Scale.Of(g.wireSize(*node.SizeOf))
	case first >= 0:
		return node.Scale.Of(g.wireSize(wires[first]))
	}
	return node.Scale.Of(cmp.Or(g.Size, g.Default))
}

// Sizes returns the size that each node will have in the plan. Every node must list its wires.
func (r *Request) Sizes() (sizes []pixel.Size) {
	g := &graph{Request: r, warnings: new(warnings)}
	for i, resizedLater := range g.nodesBeforeResize() {
		node := &resolvedNode{Node: r.Nodes[i], index: i, resizedLater: resizedLater}
		g.chooseSize(node, node.Wires)
		g.nodes = append(g.nodes, node)
		sizes = append(sizes, node.size)
	}
	return sizes
}
