package render

import (
	"image"
	"unsafe"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
)

const flatVertexBytes = 20 // x, y, u and v as floats, and RGBA as bytes

// Flats gathers an interface's textured triangles and draws them from one upload, without asking GL anything.
type Flats struct {
	vertices, indices []byte
	patches           []patch
	firstVertex       int
	firstIndex        int // in bytes
	uploaded          bool
	program           program
	array, buffer     uint32
}

type patch struct {
	clip                 image.Rectangle
	texture              uint32
	vertex, index, count int
}

// Add starts a list of vertices and their 16-bit indices.
func (f *Flats) Add(vertices, indices []byte) {
	f.firstVertex = len(f.vertices) / flatVertexBytes
	f.firstIndex = len(f.indices)
	f.vertices = append(f.vertices, vertices...)
	f.indices = append(f.indices, indices...)
}

// Use has count indices of the last list drawn, from index on, and counted from vertex.
func (f *Flats) Use(texture uint32, clip image.Rectangle, vertex, index, count int) {
	if count > 0 && !clip.Empty() {
		f.patches = append(f.patches, patch{clip, texture, f.firstVertex + vertex, f.firstIndex + 2*index, count})
	}
}

// Clear forgets what has been gathered.
func (f *Flats) Clear() {
	f.patches = f.patches[:0]
	f.vertices = f.vertices[:0]
	f.indices = f.indices[:0]
	f.uploaded = false
}

// Empty reports whether there is nothing to draw.
func (f *Flats) Empty() bool { return len(f.patches) == 0 }

// Draw blends the triangles over the bound framebuffer. None may be added between that and a Clear.
func (f *Flats) Draw(size pixel.Size) error {
	if f.Empty() {
		return nil
	}
	if f.array == 0 {
		f.create()
	}
	if err := f.program.use(); err != nil {
		return err
	}
	f.program.set("screen", float64(size.W), float64(size.H), 0, 0)
	indicesAt := len(f.vertices)
	if !f.uploaded {
		f.vertices = append(f.vertices, f.indices...)
		gl.NamedBufferData(f.buffer, len(f.vertices), unsafe.Pointer(&f.vertices[0]), gl.STREAM_DRAW)
		f.vertices = f.vertices[:indicesAt]
		f.uploaded = true
	}
	gl.BindVertexArray(f.array)
	gl.Viewport(0, 0, int32(size.W), int32(size.H))
	gl.Enable(gl.BLEND)
	gl.BlendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	gl.Enable(gl.SCISSOR_TEST)
	for i, p := range f.patches {
		if i == 0 || p.texture != f.patches[i-1].texture {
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

func (f *Flats) create() {
	f.program.files = []string{"flat.vert", "flat.frag"}
	gl.CreateVertexArrays(1, &f.array)
	gl.CreateBuffers(1, &f.buffer)
	gl.VertexArrayVertexBuffer(f.array, 0, f.buffer, 0, flatVertexBytes)
	gl.VertexArrayElementBuffer(f.array, f.buffer)
	gl.VertexArrayAttribFormat(f.array, 0, 2, gl.FLOAT, false, 0)
	gl.VertexArrayAttribFormat(f.array, 1, 2, gl.FLOAT, false, 8)
	gl.VertexArrayAttribFormat(f.array, 2, 4, gl.UNSIGNED_BYTE, true, 16)
	for index := range uint32(3) {
		gl.VertexArrayAttribBinding(f.array, index, 0)
		gl.EnableVertexArrayAttrib(f.array, index)
	}
}

// Close frees what drawing has made.
func (f *Flats) Close() {
	f.program.close()
	gl.DeleteVertexArrays(1, &f.array)
	gl.DeleteBuffers(1, &f.buffer)
	*f = Flats{}
}
