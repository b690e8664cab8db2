package app

import (
	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/interop/lab"
	"example.com/kernelscope/render"
)

var labSize = pixel.Size{W: 384, H: 216}

// Experiment is a mistake of the lab, made and then mended.
type Experiment struct {
	Running      bool
	Problem      string
	Wrong, Fixed Shown
}

// Shown is an attempt whose picture is in a texture, unless it has none.
type Shown struct {
	lab.Attempt
	Texture uint32 // GL's name
}

type experiment struct {
	Experiment
	textures []*render.Texture
}

// Experiment starts one on the first call, or if asked to again.
func (v *Viewer) Experiment(m lab.Mistake, again bool) Experiment {
	e := v.experiments[m]
	if e != nil && (!again || e.Running) {
		return e.Experiment
	}
	e.close()
	e = &experiment{Experiment: Experiment{Running: true}}
	v.experiments[m] = e
	gl := v.window.GL
	device := v.device.bridge.CL.Device
	trial := interop.Trial{Binding: gl.Binding, Renderer: gl.Renderer, Device: compute.Number(device), Route: interop.Share, Sync: interop.Finish}
	proven := v.device.bridge.Info().Route == interop.Share
	v.aside(func() func() {
		var attempts [2]lab.Attempt
		sample, err := sampleInput()
		if err == nil && !proven {
			verdict, lost := probe(v.ctx, trial)
			proven = verdict == "" && lost == nil
		}
		if err == nil {
			setting := lab.Setting{Binding: trial.Binding, Device: device, Shares: proven, Picture: sample.picture.Thumbnail(labSize)}
			attempts[0], attempts[1], err = lab.Run(v.ctx, setting, m)
		}
		return func() {
			e.Running = false
			if err != nil {
				e.Problem = err.Error()
			} else {
				e.Wrong, e.Fixed = e.show(attempts[0]), e.show(attempts[1])
			}
			v.redraw()
		}
	})
	return e.Experiment
}

// show drops alpha, as a window does.
func (e *experiment) show(a lab.Attempt) Shown {
	if a.Picture == nil {
		return Shown{Attempt: a}
	}
	t, err := render.NewTexture(a.Picture.Size, pixel.RGBA8, nil)
	if err != nil {
		return Shown{Attempt: a}
	}
	a.Picture.MakeOpaque()
	e.textures = append(e.textures, t)
	if t.Write(a.Picture) != nil {
		return Shown{Attempt: a}
	}
	return Shown{a, t.Name()}
}

func (e *experiment) close() {
	if e != nil {
		for _, t := range e.textures {
			t.Close()
		}
	}
}
