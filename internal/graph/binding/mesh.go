package binding

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/mesh"
)

// MeshSeed is a mesh, encoded for the buffers of one node. It is never changed.
type MeshSeed struct {
	*mesh.Mesh
	Bounds mesh.Sphere
	// Contents holds the first contents of each buffer that the mesh fills, by its Arg.Buffer.
	Contents map[string][]byte
}

// FileColors is the key in MeshSeed.Contents of a mesh's colours, as floats, if the node has no buffer of colours for them.
const FileColors = "the mesh's colours"

// unpaintedGray is the colour of a vertex for which the file has none.
const unpaintedGray = 0.8

// Seed returns the mesh that the scene starts from, or nil.
func (s *Scene) Seed() *MeshSeed {
	if s == nil {
		return nil
	}
	return s.seed
}

// TriangleCount returns the number of triangles that the scene has from a mesh. The scene may be nil.
func (s *Scene) TriangleCount() int {
	if s.Seed() == nil {
		return 0
	}
	return s.seed.TriangleCount()
}

// IsGrid reports whether the vertices are in rows and columns, between which a surface can be drawn.
func (s *Scene) IsGrid() bool { return s.Grid.W > 1 && s.Grid.H > 1 }

// CheckStyle refuses to draw a surface that has no triangles. The scene may be nil.
func (s *Scene) CheckStyle() error {
	if s == nil || s.Style != Mesh || s.IsGrid() || s.TriangleCount() > 0 {
		return nil
	}
	return s.styleTag.Wrap(errors.New("a mesh needs at least 2x2 vertices, or a file with triangles; " +
		"give them with @grid WxH, --bind ARG=positions,count=WxH or -i FILE.obj"))
}

// firstScene returns nil for a node that makes no geometry.
func (n *Node) firstScene() *Scene {
	if i := slices.IndexFunc(n.Passes, func(p Pass) bool { return p.Scene != nil }); i >= 0 {
		return n.Passes[i].Scene
	}
	return nil
}

// TakesMesh reports whether the node has geometry that a mesh can seed.
func (n *Node) TakesMesh() bool { return n.firstScene() != nil }

// WithMesh returns the node with a mesh as the start of its first scene, in place of any earlier mesh. With nil, it returns the
// node as it was bound.
func (n *Node) WithMesh(m *mesh.Mesh) *Node {
	bound := cmp.Or(n.withoutMesh, n)
	declared := bound.firstScene()
	switch {
	case m == nil || declared == nil:
		return bound
	case n != bound && n.firstScene().seed.Mesh == m:
		return n
	}

	scene := declared.seededBy(m)
	seeded := *bound
	seeded.withoutMesh = bound
	seeded.shortcuts = nil
	seeded.Passes = slices.Clone(bound.Passes)
	for i, pass := range seeded.Passes {
		if pass.Scene == declared {
			seeded.Passes[i] = pass.inScene(scene)
		}
	}
	if bound.Init != nil && bound.Init.Scene == declared {
		seeded.Init = new(bound.Init.inScene(scene))
	}

	hasColors := func(p Pass) bool {
		return p.Scene == scene && slices.ContainsFunc(p.Args, func(a Arg) bool { return a.Role == Colors })
	}
	if m.Colors != nil && !slices.ContainsFunc(seeded.Passes, hasColors) {
		scene.seed.Contents[FileColors], _ = binary.Append(nil, binary.NativeEndian, m.Colors)
	}
	return &seeded
}

// seededBy returns a scene with a mesh's vertices. It is drawn as the mesh suggests, unless the user has chosen a style.
func (s *Scene) seededBy(m *mesh.Mesh) *Scene {
	scene := *s
	scene.Grid = pixel.Size{W: len(m.Positions), H: 1}
	scene.seed = &MeshSeed{Mesh: m, Bounds: m.Bounds(), Contents: map[string][]byte{}}
	switch {
	case s.styleTag != nil:
	case m.TriangleCount() > 0:
		scene.Style = Mesh
	default:
		scene.Style = Points
	}
	return &scene
}

// inScene returns the pass with a seeded scene, to whose contents it adds the pass's buffers.
func (p Pass) inScene(scene *Scene) Pass {
	p.Scene = scene
	p.Args = slices.Clone(p.Args)
	seed := scene.seed
	for i := range p.Args {
		arg := &p.Args[i]
		attribute := arg.meshAttribute()
		if attribute == noAttribute || attribute == meshTriangles && seed.TriangleCount() == 0 {
			continue
		}
		if seed.Contents[arg.Buffer] == nil {
			seed.Contents[arg.Buffer] = encodeAttribute(seed.Mesh, attribute, p.Kernel.Params[i].Type, arg.Element)
		}
		arg.Grid = pixel.Size{W: len(seed.Contents[arg.Buffer]) / arg.Element, H: 1}
	}
	return p
}

// encodeAttribute lays out a mesh's attribute for a buffer whose elements have that type and that many bytes.
func encodeAttribute(m *mesh.Mesh, attribute meshAttribute, t signature.Type, elementBytes int) (data []byte) {
	const wordBytes = 4
	switch attribute {
	case meshPositions:
		return encodeVectors(m.Positions, 1, elementBytes/wordBytes)
	case meshNormals:
		return encodeVectors(m.VertexNormals(), 0, elementBytes/wordBytes)
	case meshColors:
		return encodeColors(m, t.Base == "uchar")
	default:
	}

	for i, vertex := range m.Triangles {
		data = binary.NativeEndian.AppendUint32(data, vertex)
		if i%3 == 2 && elementBytes == 4*wordBytes {
			data = binary.NativeEndian.AppendUint32(data, 0)
		}
	}
	return data
}

// encodeVectors writes the first so many of x, y, z and w for each vector.
func encodeVectors(vectors []mesh.Vector, w float32, components int) []byte {
	data := make([]byte, 0, 4*components*len(vectors))
	for _, v := range vectors {
		all := [4]float32{v[0], v[1], v[2], w}
		for _, component := range all[:components] {
			data = binary.NativeEndian.AppendUint32(data, math.Float32bits(component))
		}
	}
	return data
}

func encodeColors(m *mesh.Mesh, asBytes bool) (data []byte) {
	for vertex := range m.Positions {
		color := [4]float32{unpaintedGray, unpaintedGray, unpaintedGray, 1}
		if m.Colors != nil {
			color = m.Colors[vertex]
		}
		for _, channel := range color {
			if asBytes {
				data = append(data, mesh.ColorByte(channel))
			} else {
				data = binary.NativeEndian.AppendUint32(data, math.Float32bits(channel))
			}
		}
	}
	return data
}
