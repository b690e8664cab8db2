package engine

import (
	"cmp"
	"time"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/render"
)

// ShaderTiming is the time that GL's device took for a shader, or for a conversion to or from a format that it declares.
type ShaderTiming struct {
	*plan.Dispatch
	IsConversion bool
	Start        time.Duration // On the clock of trace.Now.
	Duration     time.Duration
}

func (t ShaderTiming) name() string {
	if t.IsConversion {
		return ConvertEvent
	}
	return t.Kernel
}

// shaderRunOptions says who follows a stage's shaders, and how they are stopped. Each field may be nil.
type shaderRunOptions struct {
	status    *child.StatusPage
	tracer    *Tracer
	onTimed   func(ShaderTiming)
	cancelled func() error  // It returns the reason to run no further shader, if there is one.
	tiler     *render.Tiler // Without a tiler, a fragment shader is drawn in one piece.
}

// shaderRunner is the memory that running shaders reuses from frame to frame.
type shaderRunner struct {
	shaderRunOptions
	stopwatch render.Stopwatch
	args      []render.Argument
	encoded   [][]byte // By argument, the room for its value.
}

// runShaders runs the stage's shaders that are part of this frame. They run in the current context, after the stage's kernels.
func (e *Engine) runShaders(s *stage, control shaderRunOptions) (err error) {
	e.shaderRun.shaderRunOptions = control
	var last *plan.Dispatch
	for i := 0; i < len(s.Shaders) && err == nil; i++ {
		next := &s.Shaders[i]
		if e.frame.values.Runs(&next.Step) {
			e.announceShader(last, next)
			last = next
			err = e.dispatch(next)
		}
		if err == nil && control.cancelled != nil {
			err = control.cancelled()
		}
	}

	if last != nil {
		e.announceShader(last, nil)
		e.shaderRun.stopwatch.Collect(e.Mode.Wait != NoWait)
	}
	return err
}

// announceShader tells the status page which shader runs next. It first waits for the last node's shader, so that a crash
// or a hang is blamed on the right node. Either argument may be nil.
func (e *Engine) announceShader(last, next *plan.Dispatch) {
	status := e.shaderRun.status
	sameNode := last != nil && next != nil && last.Node == next.Node
	if status == nil || sameNode {
		return
	}
	if last != nil {
		render.Finish()
	}
	status.SetClockRunning(next != nil)
	if next != nil {
		status.SetActivity("shader " + next.Kernel + " (" + next.Place + ")")
	}
}

// dispatch converts the shader's inputs to the formats that it declares, runs it, and converts its outputs back.
func (e *Engine) dispatch(d *plan.Dispatch) error {
	shader := e.programs.shaders[e.sources[d.Node]]
	args := e.shaderArguments(d)
	convertsInputs, convertsOutputs := shader.Converts(args)
	conversion := ShaderTiming{Dispatch: d, IsConversion: true}

	if err := e.timeIf(convertsInputs, conversion, func() error { return shader.Prepare(args, d.Pass) }); err != nil {
		return err
	}
	runErr := e.timeIf(true, ShaderTiming{Dispatch: d}, func() error { return shader.Dispatch(args, d.Groups(), e.shaderRun.tiler) })
	deliverErr := e.timeIf(convertsOutputs, conversion, func() error { return shader.StoreResults(args) })
	loopErr := shader.CheckLoops()
	return cmp.Or(runErr, deliverErr, loopErr)
}

// timeIf issues GL commands. If they do any work and anyone is listening, it reports their time once GL knows it.
func (e *Engine) timeIf(doesWork bool, timing ShaderTiming, commands func() error) error {
	tracer := e.shaderRun.tracer
	onTimed := e.shaderRun.onTimed
	if !doesWork || tracer == nil && onTimed == nil {
		return commands()
	}

	event := tracer.beginShader(timing)
	return e.shaderRun.stopwatch.Time(e.GL, commands, func(start, duration time.Duration) {
		if tracer != nil {
			event.Start = start
			event.Duration = duration
			tracer.add(event)
		}
		if onTimed != nil {
			timing.Start = start
			timing.Duration = duration
			onTimed(timing)
		}
	})
}

func (e *Engine) shaderArguments(d *plan.Dispatch) []render.Argument {
	run := &e.shaderRun
	run.args = run.args[:0]
	for i := range d.Args {
		arg := &d.Args[i]
		given := render.Argument{SkipClear: !d.Clears, White: d.White, Sampling: arg.Sampling}
		if i == len(run.encoded) {
			run.encoded = append(run.encoded, nil)
		}

		if arg.Source == plan.FromResource {
			s := e.slots[arg.Index]
			s.drawnByGL = s.drawnByGL || arg.Written()
			given.Picture = s.texture
			given.Buffer = s.buffer
			given.Bytes = cmp.Or(arg.ListBytes, s.resource.Layout.UsedBytes())
		} else if arg.Source != plan.FromSampler {
			if len(run.encoded[i]) < arg.Type.Bytes() {
				run.encoded[i] = make([]byte, arg.Type.Bytes())
			}
			given.Value = e.frame.values.Encode(arg, run.encoded[i])
		}
		if start := d.Starts[i]; start >= 0 {
			given.Initial = e.slots[start].texture
		}
		run.args = append(run.args, given)
	}
	return run.args
}
