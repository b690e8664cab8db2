package render

import (
	"cmp"
	"image"
	"math"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
)

// Placement positions a picture on a target. X and Y are the offset of the picture's top left corner from the
// target's, and Zoom is the number of target pixels for each pixel of the picture.
type Placement struct{ X, Y, Zoom float64 }

// ShowOn clears a texture and draws a picture on it, unless the picture is nil. It uses a compute shader where it can, because a
// data-centre GPU has few raster units: an H200 takes 15 times as long to fill a 4K target by rasterising.
func (p *Painter) ShowOn(target, picture *Texture, at Placement) error {
	framebuffer, err := target.asTarget()
	if err != nil {
		return err
	}
	size := target.size
	computes := p.hasCompute && target.format == pixel.RGBA8 && target.token == nil

	gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)
	var area image.Rectangle
	if picture != nil {
		area = at.coveredArea(picture.size, size)
	}
	if area.Dx()*area.Dy() < size.Pixels() {
		clearToBackground()
	}
	if area.Empty() {
		return nil
	}

	programs := &p.rasterised
	if computes {
		programs = &p.computed
	}
	shader := &programs.enlarge
	if at.Zoom < 1 {
		shader = &programs.shrink
	}
	if err := cmp.Or(picture.token.ReadInGL(), shader.use()); err != nil {
		return err
	}

	if at.Zoom < 1 {
		taps := min(math.Ceil(0.5/at.Zoom), 4)
		shader.set("taps", taps, 1/taps, 0, 0)
	}
	across := 1 / (at.Zoom * float64(picture.size.W))
	down := 1 / (at.Zoom * float64(picture.size.H))
	shader.set("place", across, down, -at.X*across, -at.Y*down)

	if computes {
		dispatchPicture(shader, target, picture, area)
	} else {
		gl.Viewport(int32(area.Min.X), int32(area.Min.Y), int32(area.Dx()), int32(area.Dy()))
		p.drawFullscreen(picture)
	}
	return check("draw a picture")
}

// clearToBackground fills the bound framebuffer with the grey that lies around a picture.
func clearToBackground() {
	gl.ClearColor(0.075, 0.078, 0.09, 1)
	gl.Clear(gl.COLOR_BUFFER_BIT)
}

// coveredArea returns the part of the target that the picture lies on.
func (at Placement) coveredArea(picture, target pixel.Size) image.Rectangle {
	edge := func(start float64, pixels, limit int) int {
		return int(min(max(math.Round(start+float64(pixels)*at.Zoom), 0), float64(limit)))
	}
	return image.Rect(edge(at.X, 0, target.W), edge(at.Y, 0, target.H), edge(at.X, picture.W, target.W), edge(at.Y, picture.H, target.H))
}

// dispatchPicture runs a variant of picture.comp over an area of the target.
func dispatchPicture(shader *program, target, picture *Texture, area image.Rectangle) {
	const groupW, groupH = 32, 8 // as in picture.comp
	shader.set("area", float64(area.Min.X), float64(area.Min.Y), float64(area.Max.X), float64(area.Max.Y))
	gl.BindTextureUnit(0, picture.name)
	gl.BindImageTexture(0, target.name, 0, false, 0, gl.WRITE_ONLY, gl.RGBA8)
	gl.DispatchCompute(uint32(area.Dx()+groupW-1)/groupW, uint32(area.Dy()+groupH-1)/groupH, 1)
	gl.MemoryBarrier(gl.TEXTURE_UPDATE_BARRIER_BIT | gl.TEXTURE_FETCH_BARRIER_BIT | gl.FRAMEBUFFER_BARRIER_BIT | gl.SHADER_IMAGE_ACCESS_BARRIER_BIT)
	gl.BindTextureUnit(0, 0)
}
