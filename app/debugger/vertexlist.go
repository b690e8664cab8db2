package debugger

import (
	"image"
	"math"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

const (
	// occlusionRadius is the distance in pixels within which a vertex of a solid scene hides the vertices behind it.
	occlusionRadius = 2
	// sameSurface is the greatest ratio between the depths of two vertices of which neither hides the other.
	sameSurface = 1.02
)

// vertexList holds the positions of vertices, and what is needed to place them in the result.
type vertexList struct {
	node          *workspace.Node
	data          []byte
	count, stride int
	draw          *plan.Draw

	projection     func([3]float64) (render.ProjectedPoint, bool)
	scaleX, scaleY float64
}

// isSolid reports whether the vertices are drawn with a depth test.
func (l vertexList) isSolid() bool { return l.draw.Style != binding.Glow }

func (l vertexList) project(index int) (at render.ProjectedPoint, inView bool) {
	if index >= l.count {
		return at, false
	}
	at, inView = l.projection(l.draw.Position(l.data[index*l.stride:]))
	at.X *= l.scaleX
	at.Y *= l.scaleY
	return at, inView
}

// pixelsOf returns the pixels at which a set of the vertices is drawn, in a result of that size.
func (l vertexList) pixelsOf(set *kernelcheck.Marks, size pixel.Size) *kernelcheck.Marks {
	pixels := kernelcheck.NewMarks(size)
	for index := range min(l.count, set.Size.Pixels()) {
		if !set.Has(index) {
			continue
		}
		at, inView := l.project(index)
		if p := image.Pt(int(at.X), int(at.Y)); inView && p.In(image.Rect(0, 0, size.W, size.H)) {
			pixels.Set(p.Y*size.W + p.X)
		}
	}
	return pixels
}

// nearest returns the index of the vertex that is drawn nearest to a point and is not hidden, or -1 if none is in view.
func (l vertexList) nearest(x, y float64) int {
	type candidate struct {
		index           int
		distance, depth float64
	}
	var candidates []candidate
	least := math.Inf(1)
	for index := range l.count {
		at, inView := l.project(index)
		if distance := math.Hypot(at.X-x, at.Y-y); inView && distance <= least+occlusionRadius {
			least = min(least, distance)
			candidates = append(candidates, candidate{index, distance, at.Depth})
		}
	}

	front := math.Inf(1)
	for _, c := range candidates {
		if l.isSolid() && c.distance <= least+occlusionRadius {
			front = min(front, c.depth)
		}
	}

	best := candidate{index: -1, distance: math.Inf(1)}
	for _, c := range candidates {
		if c.depth <= front*sameSurface && c.distance < best.distance {
			best = c
		}
	}
	return best.index
}
