// Package mesh holds a triangle mesh in memory. Package meshfile has the file formats.
package mesh

import (
	"math"
	"slices"

	"example.com/kernelscope/internal/sys/files"
)

// MaxVertices limits a mesh, and any other geometry.
const MaxVertices = 1 << 26

// Vector is a position or a direction.
type Vector [3]float32

// Mesh is a list of vertices, and the triangles and lines that join them. A mesh without either is a point cloud.
type Mesh struct {
	Positions []Vector
	Normals   []Vector     // one for each vertex, or nil; a zero normal is unknown
	Colors    [][4]float32 // RGBA from 0 to 1 for each vertex, or nil
	Triangles []uint32     // three indices for each triangle, counter-clockwise as seen from outside
	Lines     []uint32     // two indices for each line; they are written to files, but not read
	Stamp     files.Stamp  // of the file that the mesh was read from
	Unread    []string     // names some of what that file holds and the mesh does not, such as texture coordinates
}

// NoteUnread adds a name to Unread, unless that lists it already or is long enough for a message.
func (m *Mesh) NoteUnread(name string) {
	const maxNames = 8
	if len(m.Unread) < maxNames && !slices.Contains(m.Unread, name) {
		m.Unread = append(m.Unread, name)
	}
}

// TriangleCount returns the number of triangles.
func (m *Mesh) TriangleCount() int { return len(m.Triangles) / 3 }

// Sphere is a ball in space.
type Sphere struct {
	Center [3]float64
	Radius float64
}

// Bounds returns the smallest sphere around the centre of the bounding box that holds all vertices. If they all lie at one
// point, its radius is 1.
func (m *Mesh) Bounds() (bounds Sphere) {
	low := m.Positions[0]
	high := m.Positions[0]
	for _, position := range m.Positions {
		for axis, v := range position {
			low[axis] = min(low[axis], v)
			high[axis] = max(high[axis], v)
		}
	}
	for axis := range bounds.Center {
		bounds.Center[axis] = (float64(low[axis]) + float64(high[axis])) / 2
	}

	for _, position := range m.Positions {
		bounds.Radius = max(bounds.Radius, length(difference(position.wide(), bounds.Center)))
	}
	if bounds.Radius == 0 {
		bounds.Radius = 1
	}
	return bounds
}

// VertexNormals returns a unit normal for each vertex. Where the mesh has none, it is the mean of the normals of the vertex's
// triangles, weighted by their areas. A vertex of no triangle then gets zero.
func (m *Mesh) VertexNormals() []Vector {
	sums := make([][3]float64, len(m.Positions))
	for t := range m.TriangleCount() {
		corners := m.Triangles[3*t : 3*t+3]
		first := m.Positions[corners[0]].wide()
		normal := cross(difference(m.Positions[corners[1]].wide(), first), difference(m.Positions[corners[2]].wide(), first))
		for _, vertex := range corners {
			for axis, v := range normal {
				sums[vertex][axis] += v
			}
		}
	}

	normals := make([]Vector, len(sums))
	for i, sum := range sums {
		normals[i] = unit(sum)
		if m.Normals != nil && m.Normals[i] != (Vector{}) {
			normals[i] = m.Normals[i].Unit()
		}
	}
	return normals
}

// Unit returns the vector scaled to a length of 1. It returns zero for a vector that is zero or not finite.
func (v Vector) Unit() Vector { return unit(v.wide()) }

// IndexNotFinite returns the index of the first vector that has an infinity or a NaN, or -1.
func IndexNotFinite(vectors []Vector) int {
	return slices.IndexFunc(vectors, func(v Vector) bool {
		size := length(v.wide())
		return math.IsNaN(size) || math.IsInf(size, 0)
	})
}

func (v Vector) wide() [3]float64 { return [3]float64{float64(v[0]), float64(v[1]), float64(v[2])} }

func unit(v [3]float64) Vector {
	size := length(v)
	if size > 0 && size < math.Inf(1) {
		return Vector{float32(v[0] / size), float32(v[1] / size), float32(v[2] / size)}
	}
	return Vector{}
}

func length(v [3]float64) float64 { return math.Sqrt(v[0]*v[0] + v[1]*v[1] + v[2]*v[2]) }

func difference(a, b [3]float64) [3]float64 { return [3]float64{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

func cross(a, b [3]float64) [3]float64 {
	return [3]float64{a[1]*b[2] - a[2]*b[1], a[2]*b[0] - a[0]*b[2], a[0]*b[1] - a[1]*b[0]}
}

// ClampColor limits a colour's channel to the range from 0 to 1. NaN becomes 0.
func ClampColor(channel float32) float32 {
	if channel > 0 {
		return min(channel, 1)
	}
	return 0
}

// ColorByte returns a colour's channel as a number from 0 to 255.
func ColorByte(channel float32) uint8 { return uint8(ClampColor(channel)*math.MaxUint8 + 0.5) }
