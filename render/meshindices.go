package render

import (
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
)

// GridTriangles returns the indices that join a grid of vertices into triangles.
func GridTriangles(size pixel.Size) []uint32 {
	indices := make([]uint32, 0, 6*size.Pixels())
	for y := range size.H - 1 {
		for x := range size.W - 1 {
			i := uint32(y*size.W + x)
			below := uint32((y+1)*size.W + x)
			indices = append(indices, i, below, i+1, i+1, below, below+1)
		}
	}
	return indices
}

// meshIndices holds the triangles that were last drawn.
type meshIndices struct {
	source  indexBufferKey
	indices *Buffer
	texture uint32 // lets the vertex shader read a vertex's neighbours in a grid
}

// indexBufferKey identifies the triangles of a Geometry.
type indexBufferKey struct {
	grid      pixel.Size
	triangles *uint32
}

// fit rebuilds the indices if the geometry has other triangles.
func (m *meshIndices) fit(g Geometry) (err error) {
	source := indexBufferKey{g.Grid, unsafe.SliceData(g.Triangles)}
	if m.source == source {
		return nil
	}
	m.close()

	indices := g.Triangles
	if indices == nil {
		indices = GridTriangles(g.Grid)
	}
	bytes := 4 * len(indices)
	m.indices, err = newBuffer(bytes, nil, func(name uint32) { gl.NamedBufferStorage(name, bytes, unsafe.Pointer(&indices[0]), 0) })
	if err != nil {
		return err
	}
	gl.CreateTextures(gl.TEXTURE_BUFFER, 1, &m.texture)
	m.source = source
	return nil
}

func (m *meshIndices) close() {
	m.indices.Close()
	gl.DeleteTextures(1, &m.texture)
	*m = meshIndices{}
}
