package engine

import (
	"encoding/binary"
	"math"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/mesh"
	"example.com/kernelscope/render"
)

// ReadGeometry returns a scene as the last frame has left it, in the kernel's own coordinates. It has triangles if the scene has
// them from a mesh, or is a grid that is drawn as a surface. It has lines if the scene is drawn as lines or strips.
func (e *Engine) ReadGeometry(draw *plan.Draw) (*mesh.Mesh, error) {
	positions, err := e.readAttribute(draw, draw.Positions)
	if err != nil {
		return nil, err
	}
	normals, err := e.readAttribute(draw, draw.Normals)
	if err != nil {
		return nil, err
	}
	colors, err := e.readAttribute(draw, draw.Colors)
	if err != nil {
		return nil, err
	}

	m := new(mesh.Mesh)
	for _, position := range positions {
		m.Positions = append(m.Positions, mesh.Vector(position[:3]))
	}
	for _, normal := range normals {
		m.Normals = append(m.Normals, mesh.Vector(normal[:3]).Unit())
	}
	for _, c := range colors {
		m.Colors = append(m.Colors, [4]float32{mesh.ClampColor(c[0]), mesh.ClampColor(c[1]), mesh.ClampColor(c[2]), mesh.ClampColor(c[3])})
	}

	switch {
	case draw.FromMesh:
		m.Triangles = draw.Triangles
	case draw.Style == binding.Mesh:
		m.Triangles = render.GridTriangles(draw.Grid)
	}
	m.Lines = lineIndices(draw)
	if slices.ContainsFunc(m.Normals, func(normal mesh.Vector) bool { return normal != mesh.Vector{} }) {
		m.Normals = m.VertexNormals()
	} else {
		m.Normals = nil
	}
	return m, nil
}

// lineIndices returns the two vertices of each line that the scene draws.
func lineIndices(draw *plan.Draw) (indices []uint32) {
	for end := 1; end < draw.Grid.Pixels(); end++ {
		endsPair := draw.Style == binding.Lines && end%2 == 1
		continuesRow := draw.Style == binding.Strip && end%draw.Grid.W != 0
		if endsPair || continuesRow {
			indices = append(indices, uint32(end-1), uint32(end))
		}
	}
	return indices
}

// readAttribute returns up to four floats for each vertex, or nil for a resource of -1. An element of four bytes is a colour.
func (e *Engine) readAttribute(draw *plan.Draw, resource int) (values [][4]float32, err error) {
	if resource < 0 {
		return nil, nil
	}
	stride := e.Plan.Resources[resource].Layout.Element
	data, err := e.ReadBuffer(resource, 0, stride*draw.Grid.Pixels())
	if err != nil {
		return nil, err
	}

	const floatBytes = 4
	for element := range slices.Chunk(data, stride) {
		var value [4]float32
		for i := range value {
			switch {
			case stride == len(value):
				value[i] = float32(element[i]) / math.MaxUint8
			case i*floatBytes < stride:
				value[i] = math.Float32frombits(binary.NativeEndian.Uint32(element[i*floatBytes:]))
			}
		}
		values = append(values, value)
	}
	return values, nil
}
