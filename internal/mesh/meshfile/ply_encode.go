package meshfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/EliCDavis/polyform/formats/ply"
	"github.com/EliCDavis/polyform/modeling"
	"github.com/EliCDavis/vector/vector3"
	"github.com/EliCDavis/vector/vector4"

	"example.com/kernelscope/internal/mesh"
)

// plyWriter writes binary PLY, with floats for positions and normals, and bytes for colours.
var plyWriter = ply.MeshWriter{Format: ply.BinaryLittleEndian, Properties: []ply.PropertyWriter{
	ply.Vector3PropertyWriter{ModelAttribute: modeling.PositionAttribute, Type: ply.Float, PlyPropertyX: "x", PlyPropertyY: "y", PlyPropertyZ: "z"},
	ply.Vector3PropertyWriter{ModelAttribute: modeling.NormalAttribute, Type: ply.Float, PlyPropertyX: "nx", PlyPropertyY: "ny", PlyPropertyZ: "nz"},
	ply.Vector4PropertyWriter{
		ModelAttribute: modeling.ColorAttribute, Type: ply.UChar,
		PlyPropertyX: "red", PlyPropertyY: "green", PlyPropertyZ: "blue", PlyPropertyW: "alpha",
	},
}}

func encodePLY(w io.Writer, m *mesh.Mesh) error {
	model := modeling.EmptyPointcloud()
	if m.TriangleCount() > 0 {
		indices := make([]int, len(m.Triangles))
		for i, vertex := range m.Triangles {
			indices[i] = int(vertex)
		}
		model = modeling.NewTriangleMesh(indices)
	}

	model = model.SetFloat3Attribute(modeling.PositionAttribute, libraryVectors(m.Positions))
	if m.Normals != nil {
		model = model.SetFloat3Attribute(modeling.NormalAttribute, libraryVectors(m.Normals))
	}
	if m.Colors != nil {
		colors := make([]vector4.Float64, len(m.Colors))
		for i, c := range m.Colors {
			colors[i] = vector4.New(c[0], c[1], c[2], c[3]).ToFloat64().Clamp(0, 1)
		}
		model = model.SetFloat4Attribute(modeling.ColorAttribute, colors)
	}
	if len(m.Lines) > 0 {
		return encodePLYWithEdges(w, model, m.Lines)
	}
	return plyWriter.Write(model, w)
}

// encodePLYWithEdges adds the element "edge", which the library cannot write, after the elements of the model.
func encodePLYWithEdges(w io.Writer, model modeling.Mesh, lines []uint32) error {
	var file bytes.Buffer
	if err := plyWriter.Write(model, &file); err != nil {
		return err
	}
	const headerEnd = "end_header\n"
	header, body, _ := bytes.Cut(file.Bytes(), []byte(headerEnd))
	edges := fmt.Sprintf("element edge %d\nproperty int vertex1\nproperty int vertex2\n", len(lines)/2)
	for _, part := range [][]byte{header, []byte(edges + headerEnd), body} {
		if _, err := w.Write(part); err != nil {
			return err
		}
	}
	return binary.Write(w, binary.LittleEndian, lines)
}

func libraryVectors(vectors []mesh.Vector) []vector3.Float64 {
	converted := make([]vector3.Float64, len(vectors))
	for i, v := range vectors {
		converted[i] = vector3.New(v[0], v[1], v[2]).ToFloat64()
	}
	return converted
}
