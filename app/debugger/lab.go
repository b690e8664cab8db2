package debugger

import (
	"context"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/interop/lab"
	"example.com/kernelscope/render"
)

var labPictureSize = pixel.Size{W: 384, H: 216}

// Experiment is one mistake of the lab, run once with the mistake and once with the fix.
type Experiment struct {
	Running      bool
	Problem      string // Why the experiment could not be run, if it could not.
	Wrong, Fixed Attempt
}

// Attempt is one half of an experiment.
type Attempt struct {
	lab.Attempt
	Texture uint32 // The GL name of the attempt's picture, or zero if there is no picture.

	texture *render.Texture
}

// Lab runs experiments in child processes, and keeps their results.
type Lab struct {
	deps        Dependencies
	experiments map[lab.Mistake]*Experiment
}

// NewLab returns a lab in which nothing has run yet.
func NewLab(deps Dependencies) *Lab {
	return &Lab{deps: deps, experiments: map[lab.Mistake]*Experiment{}}
}

// Experiment returns the state of an experiment, and starts the experiment on the first call.
func (l *Lab) Experiment(mistake lab.Mistake) Experiment {
	if l.experiments[mistake] == nil {
		l.start(mistake)
	}
	return *l.experiments[mistake]
}

// Discard drops the result of a finished experiment, so that the next call of Experiment runs it again.
func (l *Lab) Discard(mistake lab.Mistake) {
	if e := l.experiments[mistake]; e != nil && !e.Running {
		e.Wrong.texture.Close()
		e.Fixed.texture.Close()
		delete(l.experiments, mistake)
	}
}

// Close frees the experiments' textures.
func (l *Lab) Close() {
	for mistake := range l.experiments {
		l.Discard(mistake)
	}
}

func (l *Lab) start(mistake lab.Mistake) {
	experiment := &Experiment{Running: true}
	l.experiments[mistake] = experiment

	e := l.deps.Engine
	device := e.Bridge.CL.Device
	setting := lab.Setup{Binding: e.GL.Binding, Device: device, Shares: e.Bridge.Info().Route == interop.Share}
	trial := interop.Trial{Binding: e.GL.Binding, Renderer: e.GL.Renderer, Device: compute.Number(device), Route: interop.Share, Sync: interop.Finish}
	l.deps.Loop.Background(func() func() {
		wrong, fixed, err := runExperiment(l.deps.Loop.Context, setting, trial, mistake)
		return func() {
			experiment.Running = false
			if err != nil {
				experiment.Problem = err.Error()
			} else {
				experiment.Wrong = withTexture(wrong)
				experiment.Fixed = withTexture(fixed)
			}
			l.deps.Loop.Redraw()
		}
	})
}

// runExperiment first makes the trial, unless the window has already shown that the driver shares objects.
func runExperiment(ctx context.Context, setting lab.Setup, trial interop.Trial, mistake lab.Mistake) (wrong, fixed lab.Attempt, err error) {
	sample, err := workspace.SampleInput()
	if err != nil {
		return wrong, fixed, err
	}
	if !setting.Shares {
		failure, err := isolation.TryRoute(ctx, trial)
		setting.Shares = failure == "" && err == nil
	}
	setting.Picture = sample.Picture.Thumbnail(labPictureSize)
	return lab.Run(ctx, setting, mistake)
}

// withTexture uploads an attempt's picture. It drops the alpha channel, as a window would.
func withTexture(attempt lab.Attempt) Attempt {
	if attempt.Picture == nil {
		return Attempt{Attempt: attempt}
	}
	attempt.Picture.MakeOpaque()
	texture, err := engine.Upload(attempt.Picture)
	if err != nil {
		return Attempt{Attempt: attempt}
	}
	return Attempt{Attempt: attempt, Texture: texture.Name(), texture: texture}
}
