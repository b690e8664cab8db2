package playback

import (
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

// ShownVolume returns the size of the volume on the screen and how it is viewed. The size is zero if the result is a picture.
func (p *Player) ShownVolume() (pixel.Size, render.VolumeView) {
	e := p.deps.Engine
	if e.FrontVolume() == nil {
		return pixel.Size{}, e.VolumeView()
	}
	return e.FrontVolume().Size(), e.VolumeView()
}

// SetVolumeView shows another slice or projection of the volume. No kernel runs for that.
func (p *Player) SetVolumeView(view render.VolumeView) {
	e := p.deps.Engine
	before := e.VolumeView()
	if view == before {
		return
	}
	if err := e.SetVolumeView(view); err != nil {
		p.deps.Messages.Warn(err)
	}
	if view.Axis != before.Axis {
		p.deps.Viewport.Fit()
	}
	p.shown.Serial++
	p.deps.Loop.Redraw()
}
