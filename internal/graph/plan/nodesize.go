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

// nodesBeforeResize marks the nodes that lead to a node which scales to the request's size. Unmarked, they would
// crop to that size first.
func (g *graph) nodesBeforeResize() []bool {
	marks := make([]bool, len(g.Nodes))
	for i, node := range slices.Backward(g.Nodes) {
		wires := node.Wires
		if wires == nil {
			wires = Chained(i, len(g.Files))
		}
		takesRequestedSize := node.Size == g.Size && g.Size != (pixel.Size{}) || node.Size == (pixel.Size{}) && node.Scale == (Scale{})
		for _, w := range wires {
			if w.Node != FromFile && !w.Previous && (marks[i] || node.Resizes && takesRequestedSize) {
				marks[w.Node] = true
			}
		}
	}
	return marks
}

// chooseSize sets the node's size and depth. A node that reads no picture of this frame follows its seed, if it has one.
func (g *graph) chooseSize(node *resolvedNode, given []Wire) {
	read := given[:min(len(given), node.Inputs())]
	followed := given
	if node.Seed != nil && !slices.ContainsFunc(read, func(w Wire) bool { return !w.Previous }) {
		followed = []Wire{*node.Seed}
	}
	node.size = g.sizeOf(node, followed)
	g.chooseDepth(node, given)
}

// sizeOf returns the size of a node's output: the size that was asked for, or else the size of its first input from
// this frame.
func (g *graph) sizeOf(node *resolvedNode, wires []Wire) pixel.Size {
	if node.Size == (pixel.Size{}) && node.Scale != (Scale{}) {
		return g.relativeSize(node, wires)
	}
	asked := g.Size
	if node.resizedLater {
		asked = pixel.Size{}
	}
	i := slices.IndexFunc(wires, func(w Wire) bool { return !w.Previous })
	switch {
	case i < 0:
		return cmp.Or(node.Size, asked, g.Default)
	case wires[i].Node == FromFile:
		return cmp.Or(node.Size, asked, g.Files[wires[i].Index].Layout.Size)
	case node.Resizes:
		return cmp.Or(node.Size, asked, g.nodes[wires[i].Node].size)
	}
	return cmp.Or(node.Size, g.nodes[wires[i].Node].size)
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
