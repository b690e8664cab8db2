package render

import (
	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/colorspace"
)

// Painter draws pictures and geometry. A steady draw allocates nothing.
type Painter struct {
	rasterised, computed  [2]program // a picture enlarged, and shrunk
	points, mesh, develop program
	gauge, recolor        program
	looks                 map[[len(lookMacros)]bool]*program
	hasCompute            bool
	empty, vertices       uint32 // vertex arrays
	matrix                [16]float32
	canvas                canvas
	grid                  grid
}

// NewPainter readies drawing in the current context.
func NewPainter() *Painter {
	p := &Painter{
		points:     program{files: []string{"points.vert", "points.frag"}},
		mesh:       program{files: []string{"mesh.vert", "mesh.frag"}},
		develop:    program{files: []string{"cover.vert", "develop.frag"}},
		gauge:      program{files: []string{"gauge.comp values.glsl"}},
		recolor:    program{files: []string{"cover.vert", "color.frag values.glsl"}, macros: colorspace.Source},
		looks:      map[[len(lookMacros)]bool]*program{},
		hasCompute: 10*integer(gl.MAJOR_VERSION)+integer(gl.MINOR_VERSION) >= 43,
	}
	for i, shading := range []string{"enlarge.glsl", "shrink.glsl"} {
		p.rasterised[i].files = []string{"cover.vert", "picture.frag picture.glsl " + shading}
		p.computed[i].files = []string{"picture.comp picture.glsl " + shading}
	}
	gl.CreateVertexArrays(1, &p.empty)
	gl.CreateVertexArrays(1, &p.vertices)
	return p
}

// cover runs the current program over the viewport.
func (p *Painter) cover(picture *Texture) {
	gl.BindTextureUnit(0, picture.name)
	gl.BindVertexArray(p.empty)
	gl.DrawArrays(gl.TRIANGLES, 0, 3)
	gl.BindTextureUnit(0, 0)
}

// Close frees what drawing has made.
func (p *Painter) Close() {
	gl.UseProgram(0)
	for _, each := range []*program{&p.rasterised[0], &p.rasterised[1], &p.computed[0], &p.computed[1], &p.points, &p.mesh, &p.develop, &p.gauge, &p.recolor} {
		each.close()
	}
	for _, each := range p.looks {
		each.close()
	}
	gl.DeleteVertexArrays(1, &p.empty)
	gl.DeleteVertexArrays(1, &p.vertices)
	p.empty = 0
	p.vertices = 0
	p.canvas.close()
	p.grid.close()
}
