package render

import (
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
)

// meshGrid holds the indices that join a grid of vertices into triangles.
type meshGrid struct {
	size    pixel.Size
	indices *Buffer
	texture uint32 // lets the vertex shader read a vertex's neighbours
}

// fit rebuilds the indices if the grid's size has changed.
func (g *meshGrid) fit(size pixel.Size) (err error) {
	if g.size == size {
		return nil
	}
	g.close()

	indices := make([]uint32, 0, 6*size.Pixels())
	for y := range size.H - 1 {
		for x := range size.W - 1 {
			i := uint32(y*size.W + x)
			below := uint32((y+1)*size.W + x)
			indices = append(indices, i, below, i+1, i+1, below, below+1)
		}
	}

	bytes := 4 * len(indices)
	g.indices, err = newBuffer(bytes, nil, func(name uint32) { gl.NamedBufferStorage(name, bytes, unsafe.Pointer(&indices[0]), 0) })
	if err != nil {
		return err
	}
	gl.CreateTextures(gl.TEXTURE_BUFFER, 1, &g.texture)
	g.size = size
	return nil
}

func (g *meshGrid) close() {
	g.indices.Close()
	gl.DeleteTextures(1, &g.texture)
	*g = meshGrid{}
}
