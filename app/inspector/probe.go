package inspector

import (
	"image"

	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

const pollTimer = "poll"

// PixelRegion holds the values of a rectangle of pixels.
type PixelRegion struct {
	Area   image.Rectangle
	Pixels *pixel.Image
}

// At returns the value at a position in the whole picture, if the patch covers that position.
func (p PixelRegion) At(position image.Point) (rgba [4]float32, known bool) {
	if !position.In(p.Area) {
		return rgba, false
	}
	inPatch := position.Sub(p.Area.Min)
	return p.Pixels.At(inPatch.X, inPatch.Y), true
}

// probe keeps one PixelRegion up to date, by asynchronous reads from a texture.
type probe struct {
	render.AreaReadback
	subject subject
	area    image.Rectangle // The area of the read that is under way.
}

// update stores a read that has finished in the patch, and starts another read if the subject has changed.
func (p *probe) update(loop *mainloop.Loop, texture *render.Texture, wanted subject, patch *PixelRegion) {
	if pixels := p.Take(); pixels != nil {
		*patch = PixelRegion{p.area, pixels}
		loop.DrawOnce()
	}
	if !p.Busy() && wanted != p.subject {
		p.subject = wanted
		p.area = wanted.area
		started := !p.area.Empty() && p.Start(texture, p.area) == nil
		if !started {
			*patch = PixelRegion{}
		}
	}
	if p.Busy() {
		loop.WakeWithin(pollTimer, mainloop.PollInterval)
	}
}
