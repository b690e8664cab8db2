package render

import (
	"math"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/pixel"
)

// Painter draws pictures and geometry. A steady draw allocates nothing.
type Painter struct {
	picture, points, mesh, develop program
	empty, vertices                uint32 // vertex arrays
	matrix                         [16]float32
	canvas                         canvas
	grid                           grid
}

// NewPainter readies drawing in the current context.
func NewPainter() *Painter {
	p := &Painter{
		picture: program{vertex: "cover.vert", fragment: "picture.frag"},
		points:  program{vertex: "points.vert", fragment: "points.frag"},
		mesh:    program{vertex: "mesh.vert", fragment: "mesh.frag"},
		develop: program{vertex: "cover.vert", fragment: "develop.frag"},
	}
	gl.CreateVertexArrays(1, &p.empty)
	gl.CreateVertexArrays(1, &p.vertices)
	return p
}

// Placement puts a picture's top left corner at X, Y from the target's top left, with Zoom target pixels to each of its own.
type Placement struct{ X, Y, Zoom float64 }

// Show clears the window, whose framebuffer has that size, and draws a picture on it unless that is nil.
func (p *Painter) Show(window pixel.Size, picture *Texture, at Placement) error {
	return p.present(0, window, picture, at)
}

// ShowOn is Show with a texture in place of the window.
func (p *Painter) ShowOn(target, picture *Texture, at Placement) error {
	framebuffer, err := target.asTarget()
	if err != nil {
		return err
	}
	return p.present(framebuffer, target.size, picture, at)
}

func (p *Painter) present(framebuffer uint32, size pixel.Size, picture *Texture, at Placement) error {
	gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)
	var left, top, right, bottom int
	if picture != nil {
		edge := func(start float64, pixels, limit int) int {
			return int(min(max(math.Round(start+float64(pixels)*at.Zoom), 0), float64(limit)))
		}
		left, right = edge(at.X, 0, size.W), edge(at.X, picture.size.W, size.W)
		top, bottom = edge(at.Y, 0, size.H), edge(at.Y, picture.size.H, size.H)
	}
	if (right-left)*(bottom-top) < size.Pixels() {
		gl.ClearColor(0.075, 0.078, 0.09, 1)
		gl.Clear(gl.COLOR_BUFFER_BIT)
	}
	if picture == nil {
		return nil
	}
	if err := picture.token.ReadInGL(); err != nil {
		return err
	}
	if err := p.picture.use(); err != nil {
		return err
	}
	p.picture.set("place", at.X, at.Y, 1/at.Zoom, 0)
	if framebuffer == 0 { // a window counts rows from the bottom
		p.picture.set("rows", float64(size.H), -1, 0, 0)
		top, bottom = size.H-bottom, size.H-top
	} else {
		p.picture.set("rows", 0, 1, 0, 0)
	}
	gl.Viewport(int32(left), int32(top), int32(right-left), int32(bottom-top))
	p.cover(picture)
	return check("draw a picture")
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
	for _, each := range []*program{&p.picture, &p.points, &p.mesh, &p.develop} {
		each.close()
	}
	gl.DeleteVertexArrays(1, &p.empty)
	gl.DeleteVertexArrays(1, &p.vertices)
	p.empty, p.vertices = 0, 0
	p.canvas.close()
	p.grid.close()
}
