package engine

import "example.com/kernelscope/render"

// volumePicture is the slice or the projection that stands for a volume on the screen.
type volumePicture struct {
	view    render.VolumeView
	texture *render.Texture // nil unless the front result is a volume
}

func (p *volumePicture) close() {
	p.texture.Close()
	p.texture = nil
}

// FrontVolume returns the 3D texture of the last finished frame, or nil if that frame's result is not a volume.
func (e *Engine) FrontVolume() *render.Texture {
	if e.front == nil || !e.front.texture.Size().IsVolume() {
		return nil
	}
	return e.front.texture
}

// VolumeView returns the view of a volume that Front shows.
func (e *Engine) VolumeView() render.VolumeView { return e.volumePicture.view }

// SetVolumeView chooses the picture of a volume that Front shows. It runs no kernel, and may be called while a frame runs.
func (e *Engine) SetVolumeView(view render.VolumeView) error {
	e.volumePicture.view = view
	return e.BetweenTiles(e.drawVolumePicture)
}

func (e *Engine) drawVolumePicture() (err error) {
	p := &e.volumePicture
	volume := e.FrontVolume()
	if volume == nil {
		p.close()
		return nil
	}
	p.texture, err = e.Painter.DrawVolume(p.texture, volume, p.view)
	return err
}
