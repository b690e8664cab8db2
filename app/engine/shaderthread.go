package engine

import (
	"cmp"
	"context"
	"time"

	"example.com/kernelscope/render"
)

// This file runs the shaders of a background frame on a second GL context, so that the window can draw meanwhile.

const (
	// quickFrameTime is how long the GL thread waits for a frame's shaders before it goes back to the window. Shaders that end
	// in that time are shown by the draw that has started them, and not by the next draw.
	quickFrameTime = 20 * time.Millisecond
	// stopGracePeriod is how long a shader may run on after Stop or the timeout, before that counts as a fatal fault.
	stopGracePeriod = 2 * time.Second
)

// backgroundShaderStep is the slow step that runs one stage's shaders.
type backgroundShaderStep struct {
	inputsReady render.Fence // It follows all that the window's context has done for the frame.
	timings     []ShaderTiming
	ended       chan struct{}

	// A cancelled step ends before its next shader or its next tile.
	context context.Context
	cancel  context.CancelCauseFunc
}

func (e *Engine) hasShadersToRun(s *stage) bool {
	for i := range s.Shaders {
		if e.frame.values.Runs(&s.Shaders[i].Step) {
			return true
		}
	}
	return false
}

// startShaders does the GL thread's part before the step. The first shader starts the shader thread.
func (f *Frame) startShaders() (err error) {
	e := f.engine
	if e.shaderThread == nil {
		e.shaderThread, err = e.NewShaderThread()
		if err != nil {
			return err
		}
	}

	step := &backgroundShaderStep{ended: make(chan struct{})}
	step.context, step.cancel = context.WithCancelCause(context.Background())
	step.inputsReady.Insert()
	f.shaders = step
	return nil
}

// runShadersOnThread builds the stage's shaders if they are new, runs them, and waits until they have finished.
func (f *Frame) runShadersOnThread(s *stage) error {
	e := f.engine
	step := f.shaders
	defer close(step.ended)

	// A worker is idle during this step. Its page is used so that one clock counts the frame's kernels and its shaders.
	page := f.statusPage()
	timeout := f.options.Timeout
	stopWatching := page.WatchTimeout(timeout, func() { step.stop(TimeoutError(page, timeout), f.options.OnFatalFault) })
	defer stopWatching()

	control := shaderRunOptions{
		status:    page,
		onTimed:   func(timing ShaderTiming) { step.timings = append(step.timings, timing) },
		cancelled: func() error { return context.Cause(step.context) },
	}
	control.tiler = &render.Tiler{
		Context:    e.GL,
		Stopwatch:  &e.shaderRun.stopwatch,
		Rasterizer: &e.rasterizer,
		Expected:   s.shaderTime,
		Cancelled:  control.cancelled,
	}
	return e.shaderThread.Do(&step.inputsReady, func() error {
		if err := e.programs.buildShaders(s.Stage, e.sources); err != nil {
			return err
		}
		return e.runShaders(s, control)
	})
}

// finishShaders does the GL thread's part after the step.
func (f *Frame) finishShaders() {
	e := f.engine
	step := f.shaders
	f.shaders = nil

	if reason := context.Cause(step.context); reason != nil {
		f.err = cmp.Or(f.err, reason)
	}
	if f.err != nil {
		e.StateIsBlank = e.Plan.Stateful // The feedback of this frame is only partly written.
	}
	step.cancel(nil)

	s := &e.stages[f.stage]
	s.shaderTime = 0
	for _, timing := range step.timings {
		s.shaderTime += timing.Duration
	}
	e.Tracer.addShaders(step.timings)
	f.recordShaders(step.timings)
}

// stop cancels the step. GL cannot end a dispatch or a tile that has begun, so onFatalFault is called if the step runs on.
func (s *backgroundShaderStep) stop(reason error, onFatalFault func(error)) {
	s.cancel(reason)
	go func() {
		select {
		case <-s.ended:
		case <-time.After(stopGracePeriod):
			onFatalFault(reason)
		}
	}()
}

// BetweenTiles calls draw, which draws the window. With software GL, a fragment shader that is running pauses meanwhile.
func (e *Engine) BetweenTiles(draw func() error) error {
	e.rasterizer.Lock()
	defer e.rasterizer.Unlock()
	return draw()
}

// waitForShaders does the step in the background, but resumes the frame at once if the frame turns out to be quick.
func (f *Frame) waitForShaders() {
	patience := time.After(quickFrameTime - f.KernelTime())
	ended := make(chan struct{})
	resumed := false // Only the GL thread uses it.
	resumeOnce := func() {
		if !resumed {
			resumed = true
			f.resume()
		}
	}

	f.options.Background(func() func() {
		f.wait()
		close(ended)
		return resumeOnce
	})
	select {
	case <-ended:
		resumeOnce()
	case <-patience:
	}
}
