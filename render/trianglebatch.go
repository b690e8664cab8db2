package render

import (
	"image"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
)

const batchVertexBytes = 20 // x, y, u and v as floats, and RGBA as bytes

// TriangleBatch collects the textured triangles of a user interface, and draws them from a single upload.
// It never queries GL's state.
type TriangleBatch struct {
	vertices, indices []byte
	draws             []drawCall
	firstVertex       int // where the last list starts in vertices, counted in vertices
	firstIndex        int // where the last list starts in indices, counted in bytes
	uploaded          bool
	program           program
	array, buffer     uint32
}

// drawCall is a run of indices that share a texture and a clip rectangle. index is an offset in bytes.
type drawCall struct {
	clip                 image.Rectangle
	texture              uint32
	vertex, index, count int
}

// AddList starts a new list of vertices and their 16-bit indices.
func (b *TriangleBatch) AddList(vertices, indices []byte) {
	b.firstVertex = len(b.vertices) / batchVertexBytes
	b.firstIndex = len(b.indices)
	b.vertices = append(b.vertices, vertices...)
	b.indices = append(b.indices, indices...)
}

// AddDraw adds a draw of count indices from the last list, starting at index. vertex is added to each index.
func (b *TriangleBatch) AddDraw(texture uint32, clip image.Rectangle, vertex, index, count int) {
	if count > 0 && !clip.Empty() {
		b.draws = append(b.draws, drawCall{clip, texture, b.firstVertex + vertex, b.firstIndex + 2*index, count})
	}
}

// Clear empties the batch.
func (b *TriangleBatch) Clear() {
	b.draws = b.draws[:0]
	b.vertices = b.vertices[:0]
	b.indices = b.indices[:0]
	b.uploaded = false
}

// Empty reports whether there is nothing to draw.
func (b *TriangleBatch) Empty() bool { return len(b.draws) == 0 }

// Draw blends the triangles over the bound framebuffer. After a Draw, nothing may be added until the next Clear.
func (b *TriangleBatch) Draw(size pixel.Size) error {
	if b.Empty() {
		return nil
	}
	if b.array == 0 {
		b.create()
	}
	if err := b.program.use(); err != nil {
		return err
	}
	b.program.set("screen", float64(size.W), float64(size.H), 0, 0)

	// The indices follow the vertices in one buffer.
	indicesAt := len(b.vertices)
	if !b.uploaded {
		b.vertices = append(b.vertices, b.indices...)
		gl.NamedBufferData(b.buffer, len(b.vertices), unsafe.Pointer(&b.vertices[0]), gl.STREAM_DRAW)
		b.vertices = b.vertices[:indicesAt]
		b.uploaded = true
	}

	gl.BindVertexArray(b.array)
	gl.Viewport(0, 0, int32(size.W), int32(size.H))
	gl.Enable(gl.BLEND)
	gl.BlendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	gl.Enable(gl.SCISSOR_TEST)
	for i, p := range b.draws {
		if i == 0 || p.texture != b.draws[i-1].texture {
			gl.BindTextureUnit(0, p.texture)
		}
		gl.Scissor(int32(p.clip.Min.X), int32(size.H-p.clip.Max.Y), int32(p.clip.Dx()), int32(p.clip.Dy()))
		gl.DrawElementsBaseVertexWithOffset(gl.TRIANGLES, int32(p.count), gl.UNSIGNED_SHORT, uintptr(indicesAt+p.index), int32(p.vertex))
	}
	gl.BindTextureUnit(0, 0)
	gl.Disable(gl.SCISSOR_TEST)
	gl.Disable(gl.BLEND)
	return nil
}

func (b *TriangleBatch) create() {
	b.program.files = []string{"ui.vert", "ui.frag"}
	gl.CreateVertexArrays(1, &b.array)
	gl.CreateBuffers(1, &b.buffer)
	gl.VertexArrayVertexBuffer(b.array, 0, b.buffer, 0, batchVertexBytes)
	gl.VertexArrayElementBuffer(b.array, b.buffer)
	gl.VertexArrayAttribFormat(b.array, 0, 2, gl.FLOAT, false, 0)
	gl.VertexArrayAttribFormat(b.array, 1, 2, gl.FLOAT, false, 8)
	gl.VertexArrayAttribFormat(b.array, 2, 4, gl.UNSIGNED_BYTE, true, 16)
	for index := range uint32(3) {
		gl.VertexArrayAttribBinding(b.array, index, 0)
		gl.EnableVertexArrayAttrib(b.array, index)
	}
}

// Close frees the GL objects that drawing has made.
func (b *TriangleBatch) Close() {
	b.program.close()
	gl.DeleteVertexArrays(1, &b.array)
	gl.DeleteBuffers(1, &b.buffer)
	*b = TriangleBatch{}
}
