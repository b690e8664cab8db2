package render

import (
	"cmp"
	"math"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
)

// Style is how vertices are joined and shaded. The values are the words that the @draw annotation takes.
type Style string

// The styles.
const (
	Points Style = "points" // solid points
	Glow   Style = "glow"   // points whose light adds up
	Lines  Style = "lines"  // a line for each pair of vertices
	Strip  Style = "strip"  // a line through each row of vertices
	Mesh   Style = "mesh"   // a lit surface over the triangles or the grid
)

// Geometry is a list or a grid of vertices, and the style to draw them in.
type Geometry struct {
	Style      Style
	Grid       pixel.Size // the vertices across and down; H is 1 for a plain list
	Positions  *Buffer    // two to four floats for each vertex; a fourth is ignored
	Components int        // the number of those floats
	Colors     *Buffer    // four floats or four bytes for each vertex; may be nil
	Normals    *Buffer    // three or four floats for each vertex; may be nil
	Triangles  []uint32   // three indices for each triangle, which must never change; nil for those of the grid

	// Center is the position that is drawn at the origin, and Unit the length that is drawn as 1. A zero Unit counts as 1.
	Center [3]float64
	Unit   float64
}

func (g Geometry) setOrigin(p *program) {
	p.set("origin", g.Center[0], g.Center[1], g.Center[2], cmp.Or(g.Unit, 1))
}

var background = [3]float32{0.016, 0.018, 0.035}

// referenceHeight is the picture height at which a glowing point covers one pixel and adds exactly its own colour.
const referenceHeight = 720

// Draw replaces the target's contents with a view of the geometry.
func (p *Painter) Draw(target *Texture, g Geometry, camera Camera) error {
	framebuffer, err := target.asTarget()
	err = cmp.Or(err, p.bindVertices(g), p.canvas.fit(target, g.Style == Glow))
	if err != nil {
		return err
	}

	size := target.size
	camera.viewProjection(&p.matrix, float64(size.W)/float64(size.H))
	gl.Viewport(0, 0, int32(size.W), int32(size.H))
	if g.Style == Glow {
		err = p.drawGlow(g, framebuffer)
	} else {
		err = p.drawSolid(g, framebuffer, camera)
	}

	// Unbind the buffers, because a vertex array would keep them alive after they are deleted.
	for attribute := range uint32(3) {
		gl.VertexArrayVertexBuffer(p.geometryArray, attribute, 0, 0, 0)
	}
	return cmp.Or(err, check("draw geometry"))
}

// bindVertices binds the positions to attribute 0, the colours, or a default blue, to attribute 1, and the normals, or zero,
// to attribute 2.
func (p *Painter) bindVertices(g Geometry) error {
	attach := func(index uint32, b *Buffer, components int32, kind uint32) error {
		gl.VertexArrayVertexBuffer(p.geometryArray, index, b.name, 0, int32(b.bytes/g.Grid.Pixels()))
		gl.VertexArrayAttribFormat(p.geometryArray, index, components, kind, true, 0)
		gl.EnableVertexArrayAttrib(p.geometryArray, index)
		return b.token.ReadInGL()
	}
	gl.BindVertexArray(p.geometryArray)
	err := attach(0, g.Positions, int32(min(g.Components, 3)), gl.FLOAT)
	if g.Normals == nil {
		gl.DisableVertexArrayAttrib(p.geometryArray, 2)
		gl.VertexAttrib4f(2, 0, 0, 0, 0)
	} else {
		err = cmp.Or(err, attach(2, g.Normals, 3, gl.FLOAT))
	}

	switch {
	case g.Colors == nil:
		gl.DisableVertexArrayAttrib(p.geometryArray, 1)
		gl.VertexAttrib4f(1, 0.35, 0.65, 1, 1)
		return err
	case g.Colors.bytes == 4*g.Grid.Pixels():
		return cmp.Or(err, attach(1, g.Colors, 4, gl.UNSIGNED_BYTE))
	}
	return cmp.Or(err, attach(1, g.Colors, 4, gl.FLOAT))
}

// drawSolid draws with depth testing and multisampling, and resolves the result into the target framebuffer.
func (p *Painter) drawSolid(g Geometry, target uint32, camera Camera) error {
	gl.BindFramebuffer(gl.FRAMEBUFFER, p.canvas.framebuffer)
	gl.ClearColor(background[0], background[1], background[2], 1)
	gl.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
	gl.Enable(gl.DEPTH_TEST)
	defer gl.Disable(gl.DEPTH_TEST)

	var err error
	if g.Style == Mesh {
		err = p.drawMesh(g, camera)
	} else {
		err = p.drawUnlit(g, max(3*float64(p.canvas.size.H)/referenceHeight, 1), 0)
	}

	w := int32(p.canvas.size.W)
	h := int32(p.canvas.size.H)
	gl.BlitNamedFramebuffer(p.canvas.framebuffer, target, 0, 0, w, h, 0, 0, w, h, gl.COLOR_BUFFER_BIT, gl.NEAREST)
	return err
}

func (p *Painter) drawMesh(g Geometry, camera Camera) error {
	if err := cmp.Or(p.mesh.use(), p.triangles.fit(g)); err != nil {
		return err
	}

	format := uint32(gl.RGBA32F)
	hasZ := 1.0
	switch g.Positions.bytes / g.Grid.Pixels() / 4 {
	case 2:
		format = gl.RG32F
		hasZ = 0
	case 3:
		format = gl.RGB32F
	}

	g.setOrigin(&p.mesh)
	eye := camera.eye()
	p.mesh.set("eye", eye[0], eye[1], eye[2], 1)
	p.mesh.set("grid", float64(g.Grid.W), float64(g.Grid.H), hasZ, 0)
	gl.UniformMatrix4fv(p.mesh.uniform("camera"), 1, false, &p.matrix[0])
	gl.TextureBuffer(p.triangles.texture, format, g.Positions.name)
	gl.BindTextureUnit(0, p.triangles.texture)
	gl.VertexArrayElementBuffer(p.geometryArray, p.triangles.indices.name)
	gl.DrawElements(gl.TRIANGLES, int32(p.triangles.indices.bytes/4), gl.UNSIGNED_INT, nil)
	gl.BindTextureUnit(0, 0)
	gl.TextureBuffer(p.triangles.texture, format, 0)
	return nil
}

// drawGlow sums the light of the points, and then maps the sum to the range from 0 to 1. The light is scaled so that
// the picture is equally bright at any size.
func (p *Painter) drawGlow(g Geometry, target uint32) error {
	light, _ := p.canvas.light.asTarget()
	gl.BindFramebuffer(gl.FRAMEBUFFER, light)
	gl.ClearColor(0, 0, 0, 0)
	gl.Clear(gl.COLOR_BUFFER_BIT)

	gl.Enable(gl.BLEND)
	gl.BlendEquation(gl.FUNC_ADD)
	gl.BlendFunc(gl.ONE, gl.ONE)
	scale := float64(p.canvas.size.H) / referenceHeight
	size := max(math.Floor(scale), 1)
	err := p.drawUnlit(g, size, scale*scale/(size*size))
	gl.Disable(gl.BLEND)

	err = cmp.Or(err, p.glow.use())
	if err != nil {
		return err
	}
	p.glow.set("background", float64(background[0]), float64(background[1]), float64(background[2]), 1)
	gl.BindFramebuffer(gl.FRAMEBUFFER, target)
	p.drawFullscreen(p.canvas.light)
	return nil
}

// drawUnlit draws points or lines. glow is the light that an opaque point adds, or 0 for solid drawing.
func (p *Painter) drawUnlit(g Geometry, size, glow float64) error {
	if err := p.points.use(); err != nil {
		return err
	}
	g.setOrigin(&p.points)
	p.points.set("glow", glow, 0, 0, 0)
	gl.UniformMatrix4fv(p.points.uniform("camera"), 1, false, &p.matrix[0])
	gl.PointSize(float32(size))
	switch g.Style {
	case Lines:
		gl.DrawArrays(gl.LINES, 0, int32(g.Grid.Pixels()))
	case Strip:
		for row := range g.Grid.H {
			gl.DrawArrays(gl.LINE_STRIP, int32(row*g.Grid.W), int32(g.Grid.W))
		}
	default:
		gl.DrawArrays(gl.POINTS, 0, int32(g.Grid.Pixels()))
	}
	return nil
}
