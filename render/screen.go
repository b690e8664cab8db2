package render

import (
	"image"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/image/pixel"
)

// Screen is the window's framebuffer, or a texture that stands for it. The rows of both are counted from the bottom.
type Screen struct {
	Size    pixel.Size
	Texture *Texture // nil for the window
}

// bind makes the screen the target of draws, and returns its framebuffer.
func (s Screen) bind() (framebuffer uint32, err error) {
	if s.Texture != nil {
		framebuffer, err = s.Texture.asTarget()
	}
	gl.BindFramebuffer(gl.FRAMEBUFFER, framebuffer)
	return framebuffer, err
}

// hasEightBits reports whether an RGBA8 texture holds as many levels as the screen does.
func (s Screen) hasEightBits() bool {
	if s.Texture != nil {
		return s.Texture.format == pixel.RGBA8
	}
	var bits int32
	gl.GetNamedFramebufferAttachmentParameteriv(0, gl.BACK_LEFT, gl.FRAMEBUFFER_ATTACHMENT_RED_SIZE, &bits)
	return bits == 8
}

// paneDraw is a pane on its way to a screen.
type paneDraw struct {
	Pane
	look        Look
	screen      Screen
	framebuffer uint32
	area        image.Rectangle // the pixels to draw, with rows counted from the bottom
}

// ShowPanes draws panes on a screen, and the background around them. It leaves the screen bound, for what is drawn on top.
func (p *Painter) ShowPanes(screen Screen, look Look, panes ...Pane) error {
	framebuffer, err := screen.bind()
	if err != nil {
		return err
	}
	if p.isSoftware { // llvmpipe clears a part of a framebuffer more slowly than the whole.
		clearToBackground()
	} else {
		gl.Enable(gl.SCISSOR_TEST)
		screen.clearAround(panes, image.Rect(0, 0, screen.Size.W, screen.Size.H))
		gl.Disable(gl.SCISSOR_TEST)
	}

	for _, pane := range panes {
		draw := paneDraw{Pane: pane, look: look, screen: screen, framebuffer: framebuffer, area: screen.areaOf(pane)}
		if draw.area.Empty() {
			continue
		}
		if err := p.drawPane(&draw, p.methodFor(&draw)); err != nil {
			return err
		}
	}
	return nil
}

// areaOf returns the pixels that a pane covers, with rows counted from the bottom.
func (s Screen) areaOf(pane Pane) image.Rectangle {
	area := pane.At.coveredArea(pane.Size, s.Size).Intersect(pane.Clip)
	return image.Rect(area.Min.X, s.Size.H-area.Max.Y, area.Max.X, s.Size.H-area.Min.Y)
}

// clearAround clears the pixels of a region that no pane covers, because an H200 takes as long to clear a pixel as to draw it.
// The scissor test must be on.
func (s Screen) clearAround(panes []Pane, region image.Rectangle) {
	if region.Empty() {
		return
	}
	if len(panes) == 0 {
		gl.Scissor(int32(region.Min.X), int32(region.Min.Y), int32(region.Dx()), int32(region.Dy()))
		clearToBackground()
		return
	}

	covered := s.areaOf(panes[0]).Intersect(region)
	others := panes[1:]
	if covered.Empty() {
		s.clearAround(others, region)
		return
	}
	s.clearAround(others, image.Rect(region.Min.X, region.Min.Y, region.Max.X, covered.Min.Y))
	s.clearAround(others, image.Rect(region.Min.X, covered.Max.Y, region.Max.X, region.Max.Y))
	s.clearAround(others, image.Rect(region.Min.X, covered.Min.Y, covered.Min.X, covered.Max.Y))
	s.clearAround(others, image.Rect(covered.Max.X, covered.Min.Y, region.Max.X, covered.Max.Y))
}

func (p *Painter) drawPane(d *paneDraw, method paneDrawMethod) error {
	shader, err := p.useLook(d, method)
	if err != nil {
		return err
	}
	defer gl.BindTextureUnit(referenceUnit, 0)

	left := int32(d.area.Min.X)
	right := int32(d.area.Max.X)
	bottom := int32(d.area.Min.Y)
	top := int32(d.area.Max.Y)
	if method == rasterise {
		gl.Viewport(left, bottom, right-left, top-bottom)
		p.drawFullscreen(d.Texture)
		return nil
	}

	if err := p.fitBlitSource(d.screen.Size); err != nil {
		return err
	}
	dispatchPicture(shader, p.blitSource, d.Texture, d.area)
	gl.BlitNamedFramebuffer(p.blitSource.ensureFramebuffer(), d.framebuffer,
		left, bottom, right, top, left, bottom, right, top, gl.COLOR_BUFFER_BIT, gl.NEAREST)
	return nil
}

func (p *Painter) fitBlitSource(size pixel.Size) (err error) {
	if p.blitSource == nil || p.blitSource.size != size {
		p.closeBlitSource()
		p.blitSource, err = NewTexture(size, pixel.RGBA8, nil)
	}
	return err
}

func (p *Painter) closeBlitSource() {
	p.blitSource.Close()
	p.blitSource = nil
}
