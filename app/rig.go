package app

import (
	"fmt"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

// rig is the benchmark's frame.
type rig struct {
	*device
	workspace *Workspace
	screen    *render.Texture
	rasterise bool
}

func (d *device) newRig(size pixel.Size, format pixel.Format) (*rig, error) {
	w, err := newWorkspace(Pipeline{Kernels: []string{"invert"}, FPS: 30})
	if err != nil {
		return nil, err
	}
	// Opaque, so that the draw's chequerboard does not show.
	w.Inputs = []Input{{Name: "a pattern", picture: opaquePattern(size, format, 0)}}
	if err := d.bindAll(w); err != nil {
		return nil, err
	}
	if err := d.prepare(w, w.Inputs, size, format); err != nil {
		return nil, err
	}
	screen, err := render.NewTexture(size, pixel.RGBA8, nil)
	return &rig{device: d, workspace: w, screen: screen}, err
}

func opaquePattern(size pixel.Size, format pixel.Format, seed int) *pixel.Image {
	picture := pixel.Pattern(size, format, seed)
	picture.MakeOpaque()
	return picture
}

func (r *rig) run() error {
	if err := r.frame(r.workspace, false); err != nil {
		return err
	}
	if r.rasterise {
		return r.painter.RasteriseOn(r.screen, r.result(), render.Placement{Zoom: 1})
	}
	return r.painter.ShowOn(r.screen, r.result(), render.Placement{Zoom: 1})
}

func (r *rig) runAndWait() error {
	err := r.run()
	render.Finish()
	return err
}

// verify checks every pixel that the last frame has drawn, and then wipes them, so that they cannot pass for a later frame's.
func (r *rig) verify() error {
	sent := r.workspace.Inputs[0].picture
	drawn := pixel.NewImage(r.screen.Size(), pixel.RGBA8)
	if err := r.screen.Read(drawn); err != nil {
		return err
	}
	for y := range drawn.Size.H {
		for x := range drawn.Size.W {
			in := sent.At(x, y)
			out := drawn.At(x, y)
			for c := range 3 {
				if off := 1 - in[c] - out[c]; !(max(off, -off) < 0.5/255) {
					return fmt.Errorf("the %s route drew pixel (%d, %d) wrong", r.bridge.Info().Route, x, y)
				}
			}
		}
	}
	return r.painter.ShowOn(r.screen, nil, render.Placement{})
}
