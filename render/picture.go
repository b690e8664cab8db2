package render

import (
	"cmp"
	"image"
	"math"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
)

// Placement puts a picture's top left corner at X, Y from the target's top left, with Zoom target pixels to each of its own.
type Placement struct{ X, Y, Zoom float64 }

// Show clears the window, whose framebuffer has that size, and draws a picture on it unless that is nil.
func (p *Painter) Show(window pixel.Size, picture *Texture, at Placement) error {
	return p.present(0, window, picture, at, nil)
}

// ShowOn is Show with a texture in place of the window. Where it can it draws with a compute shader,
// since a data-centre GPU has few raster units: an H200 takes 15 times as long to fill 4K through them.
func (p *Painter) ShowOn(target, picture *Texture, at Placement) error {
	if !p.hasCompute || target.format != pixel.RGBA8 || target.token != nil {
		return p.RasteriseOn(target, picture, at)
	}
	framebuffer, _ := target.asTarget()
	return p.present(framebuffer, target.size, picture, at, target)
}

// RasteriseOn is ShowOn by the very way that a window is drawn.
func (p *Painter) RasteriseOn(target, picture *Texture, at Placement) error {
	framebuffer, err := target.asTarget()
	if err != nil {
		return err
	}
	return p.present(framebuffer, target.size, picture, at, nil)
}

// present uses a compute shader if it is given the framebuffer's texture.
func (p *Painter) present(framebuffer uint32, size pixel.Size, picture *Texture, at Placement, computeInto *Texture) error {
	gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)
	var area image.Rectangle
	if picture != nil {
		area = at.covers(picture.size, size)
	}
	if area.Dx()*area.Dy() < size.Pixels() {
		gl.ClearColor(0.075, 0.078, 0.09, 1)
		gl.Clear(gl.COLOR_BUFFER_BIT)
	}
	if area.Empty() {
		return nil
	}
	programs := &p.rasterised
	if computeInto != nil {
		programs = &p.computed
	}
	shader := &programs[0]
	if at.Zoom < 1 {
		shader = &programs[1]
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
	if framebuffer == 0 { // a window counts rows from the bottom
		shader.set("place", across, -down, -at.X*across, (float64(size.H)-at.Y)*down)
		area.Min.Y, area.Max.Y = size.H-area.Max.Y, size.H-area.Min.Y
	} else {
		shader.set("place", across, down, -at.X*across, -at.Y*down)
	}
	if computeInto != nil {
		dispatch(shader, computeInto, picture, area)
	} else {
		gl.Viewport(int32(area.Min.X), int32(area.Min.Y), int32(area.Dx()), int32(area.Dy()))
		p.cover(picture)
	}
	return check("draw a picture")
}

// covers returns the part of the target that the picture lies on.
func (at Placement) covers(picture, target pixel.Size) image.Rectangle {
	edge := func(start float64, pixels, limit int) int {
		return int(min(max(math.Round(start+float64(pixels)*at.Zoom), 0), float64(limit)))
	}
	return image.Rect(edge(at.X, 0, target.W), edge(at.Y, 0, target.H), edge(at.X, picture.W, target.W), edge(at.Y, picture.H, target.H))
}

func dispatch(shader *program, target, picture *Texture, area image.Rectangle) {
	const groupW, groupH = 32, 8 // as in picture.comp
	shader.set("area", float64(area.Min.X), float64(area.Min.Y), float64(area.Max.X), float64(area.Max.Y))
	gl.BindTextureUnit(0, picture.name)
	gl.BindImageTexture(0, target.name, 0, false, 0, gl.WRITE_ONLY, gl.RGBA8)
	gl.DispatchCompute(uint32(area.Dx()+groupW-1)/groupW, uint32(area.Dy()+groupH-1)/groupH, 1)
	gl.MemoryBarrier(gl.TEXTURE_UPDATE_BARRIER_BIT | gl.TEXTURE_FETCH_BARRIER_BIT | gl.FRAMEBUFFER_BARRIER_BIT | gl.SHADER_IMAGE_ACCESS_BARRIER_BIT)
	gl.BindTextureUnit(0, 0)
}
