package mesh

import (
	"math"
	"slices"
)

// AddPolygon cuts a polygon into triangles by ear clipping, and appends them. The polygon may be concave. Its corners are at
// least three indices of the mesh's vertices.
func (m *Mesh) AddPolygon(corners []uint32) {
	if len(corners) == 3 {
		m.Triangles = append(m.Triangles, corners...)
		return
	}

	outline := m.flatten(corners)
	tip := 1
	for tried := 0; len(outline) >= 3; tried++ {
		count := len(outline)
		tip %= count
		ear := [3]polygonCorner{outline[(tip+count-1)%count], outline[tip], outline[(tip+1)%count]}
		hasNoEar := tried >= count // The polygon crosses itself, or has no area.
		if !hasNoEar && !isEar(ear, outline) {
			tip++
			continue
		}
		m.Triangles = append(m.Triangles, ear[0].vertex, ear[1].vertex, ear[2].vertex)
		outline = slices.Delete(outline, tip, tip+1)
		if !hasNoEar {
			tried = -1
		}
	}
}

// polygonCorner is a vertex of a polygon, with its place in the polygon's plane.
type polygonCorner struct {
	vertex uint32
	at     [2]float64
}

// flatten projects a polygon along the axis that is nearest to its normal, so that it runs counter-clockwise.
func (m *Mesh) flatten(corners []uint32) []polygonCorner {
	var normal [3]float64
	first := m.Positions[corners[0]].wide()
	for i := 2; i < len(corners); i++ {
		for axis, v := range cross(difference(m.Positions[corners[i-1]].wide(), first), difference(m.Positions[corners[i]].wide(), first)) {
			normal[axis] += v
		}
	}
	along := 0
	for axis, v := range normal {
		if math.Abs(v) > math.Abs(normal[along]) {
			along = axis
		}
	}

	outline := make([]polygonCorner, len(corners))
	for i, vertex := range corners {
		position := m.Positions[vertex].wide()
		outline[i] = polygonCorner{vertex, [2]float64{position[(along+1)%3], position[(along+2)%3] * math.Copysign(1, normal[along])}}
	}
	return outline
}

// turn is positive if the way from a through b to c turns left.
func turn(a, b, c polygonCorner) float64 {
	return (b.at[0]-a.at[0])*(c.at[1]-a.at[1]) - (b.at[1]-a.at[1])*(c.at[0]-a.at[0])
}

// isEar reports whether three neighbouring corners turn left, and their triangle holds no other corner.
func isEar(ear [3]polygonCorner, outline []polygonCorner) bool {
	isInside := func(c polygonCorner) bool {
		isOwn := c.at == ear[0].at || c.at == ear[1].at || c.at == ear[2].at
		return !isOwn && turn(ear[0], ear[1], c) >= 0 && turn(ear[1], ear[2], c) >= 0 && turn(ear[2], ear[0], c) >= 0
	}
	return turn(ear[0], ear[1], ear[2]) > 0 && !slices.ContainsFunc(outline, isInside)
}
