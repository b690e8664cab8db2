package render

import (
	"slices"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/colorspace"
)

// Painter draws pictures and geometry, and holds the GL programs for that. Once it has drawn a kind of frame, drawing
// the next allocates nothing.
type Painter struct {
	rasterised, computed      picturePrograms // draw a picture with a fragment shader, and with a compute shader
	points, mesh, glow        program
	stats, convertColors      program
	volumeView                program
	looks                     map[lookFeatures]*program
	hasCompute                bool   // GL has compute shaders
	isSoftware                bool   // GL runs on the CPU
	emptyArray, geometryArray uint32 // vertex arrays: one without attributes, and one for geometry
	matrix                    [16]float32
	canvas                    canvas
	triangles                 meshIndices
	forcedMethod              paneDrawMethod // fasterMethod, except in tests
	trials                    map[lookFeatures]drawMethodTrial
	blitSource                *Texture // what computeAndBlit draws into, or nil
}

// picturePrograms draws a plain picture at any zoom.
type picturePrograms struct{ enlarge, shrink program }

// newPicturePrograms takes the files of a vertex shader, if there is one, and the file that has the main function.
func newPicturePrograms(vertex []string, main string) picturePrograms {
	shadedBy := func(file string) program {
		return program{files: append(slices.Clone(vertex), main+" picture.glsl "+file)}
	}
	return picturePrograms{enlarge: shadedBy("enlarge.glsl"), shrink: shadedBy("shrink.glsl")}
}

// NewPainter makes a painter for the current context.
func NewPainter() *Painter {
	p := &Painter{
		rasterised:    newPicturePrograms([]string{"fullscreen.vert"}, "picture.frag"),
		computed:      newPicturePrograms(nil, "picture.comp"),
		points:        program{files: []string{"points.vert", "points.frag"}},
		mesh:          program{files: []string{"mesh.vert", "mesh.frag"}},
		glow:          program{files: []string{"fullscreen.vert", "glow.frag"}},
		stats:         program{files: []string{"stats.comp values.glsl"}},
		convertColors: program{files: []string{"fullscreen.vert", "color.frag values.glsl"}, macros: colorspace.ShaderSource},
		volumeView:    program{files: []string{"fullscreen.vert", "volume.frag"}},
		looks:         map[lookFeatures]*program{},
		trials:        map[lookFeatures]drawMethodTrial{},
		hasCompute:    10*getInteger(gl.MAJOR_VERSION)+getInteger(gl.MINOR_VERSION) >= 43,
		isSoftware:    isSoftwareRenderer(gl.GoStr(gl.GetString(gl.RENDERER))),
	}
	gl.CreateVertexArrays(1, &p.emptyArray)
	gl.CreateVertexArrays(1, &p.geometryArray)
	return p
}

// drawFullscreen runs the current program over the whole viewport, with the picture on texture unit 0.
func (p *Painter) drawFullscreen(picture *Texture) {
	gl.BindTextureUnit(0, picture.name)
	gl.BindVertexArray(p.emptyArray)
	gl.DrawArrays(gl.TRIANGLES, 0, 3)
	gl.BindTextureUnit(0, 0)
}

// Close frees the GL objects that drawing has made.
func (p *Painter) Close() {
	gl.UseProgram(0)
	for _, each := range []*program{
		&p.rasterised.enlarge, &p.rasterised.shrink, &p.computed.enlarge, &p.computed.shrink,
		&p.points, &p.mesh, &p.glow, &p.stats, &p.convertColors, &p.volumeView,
	} {
		each.close()
	}
	for _, each := range p.looks {
		each.close()
	}
	gl.DeleteVertexArrays(1, &p.emptyArray)
	gl.DeleteVertexArrays(1, &p.geometryArray)
	p.emptyArray = 0
	p.geometryArray = 0
	p.canvas.close()
	p.triangles.close()
	p.closeBlitSource()
}
