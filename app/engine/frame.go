package engine

import (
	"time"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
)

// Frame is one run of the plan. This file is the only frame loop:
//
//	begin -> [trial in the worker] -> for each stage: [build] -> acquire -> [kernels] -> release -> draw -> [shaders]
//
// The steps in brackets are slow and make no call in the GL thread's context. advance does the GL thread's work up to the next
// slow step, and wait does that step. Engine.Run calls the two in turn on one thread, and runs the shaders there too.
// Frame.Start calls wait on another goroutine, which hands the shaders to the shader thread.
type Frame struct {
	engine  *Engine
	options BackgroundOptions // Zero for a frame of Engine.Run.
	values  *plan.Values      // What the kernels get. In the background this is a copy, since the user may move a slider.

	stage   int
	waiting slowStep
	err     error

	request  *stageRequest         // The stage that a worker is running, or nil.
	shaders  *backgroundShaderStep // The step that the shader thread is running, or nil.
	spans    []compute.Span        // The launches of the last slow step, if they were timed.
	started  time.Time
	queuedAt time.Duration // When the stage's kernels were queued, from the frame's start.
	times    []StepTime
}

// slowStep is a step of a frame that need not run on the GL thread.
type slowStep int

const (
	noSlowStep slowStep = iota
	trialInWorker
	buildPrograms
	kernelsInProcess
	kernelsInWorker
	shadersOnThread
)

// Run runs the workspace's current frame. Under NoWait it returns as soon as the work is queued. It allocates nothing.
func (e *Engine) Run(w *workspace.Workspace, step Step, goal plan.FrameScope) error {
	if err := e.beginFrame(w, step, goal); err != nil {
		return err
	}
	return e.runInline()
}

func (e *Engine) runInline() error {
	f := &e.inline
	*f = Frame{engine: e, values: &e.frame.values}
	for f.advance() {
		f.wait()
	}
	return f.err
}

// Runs reports whether a step of the plan is part of this frame.
func (f *Frame) Runs(step *plan.Step) bool { return f.values.Runs(step) }

// advance works until the frame reaches a slow step, and then reports true. It reports false when the frame has ended.
func (f *Frame) advance() (mustWait bool) {
	e := f.engine
	kernelsHaveRun := f.finishSlowStep()
	for f.err == nil && f.stage < e.stagesToRun() {
		s := &e.stages[f.stage]
		if !kernelsHaveRun && e.hasKernelsToRun(s) {
			f.waiting, f.err = f.startKernels(s)
			if f.err == nil {
				return true
			}
			break
		}

		f.err = f.runGLWork(s)
		if f.shaders != nil {
			f.waiting = shadersOnThread
			return true
		}
		f.stage++
		kernelsHaveRun = false
	}

	f.waiting = noSlowStep
	if f.err != nil {
		e.Schedule.InvalidateAll() // Some results may be half written.
	}
	return false
}

// startKernels hands the stage's objects to OpenCL, and returns the slow step that comes next.
func (f *Frame) startKernels(s *stage) (next slowStep, err error) {
	e := f.engine
	if s.runner == nil && !e.RunsInWorker() {
		return buildPrograms, nil // No object should stay acquired for as long as a build takes.
	}

	start := f.now()
	defer f.recordHostTime(AcquireEvent, start)
	if e.RunsInWorker() {
		call := e.Tracer.beginAcquire(e.Plan, s)
		f.request, err = e.packStage(f.stage, *f.values)
		e.Tracer.end(call)
		return kernelsInWorker, err
	}
	return kernelsInProcess, e.explainFault(e.acquire(s))
}

// wait does the slow step that advance has reached. It may be called on any goroutine.
func (f *Frame) wait() {
	e := f.engine
	f.queuedAt = f.now()
	f.spans = nil
	switch f.waiting {
	case noSlowStep:
	case trialInWorker:
		f.err = f.tryInWorker()
	case buildPrograms:
		f.err = e.buildStage(&e.stages[f.stage], e.sources)
	case kernelsInProcess:
		f.err = f.runKernels(&e.stages[f.stage])
	case kernelsInWorker:
		f.err = f.runKernelsInWorker()
	case shadersOnThread:
		f.err = f.runShadersOnThread(&e.stages[f.stage])
	}
}

// finishSlowStep does the GL thread's part after wait. It reports whether the step has run the current stage's kernels.
func (f *Frame) finishSlowStep() (kernelsHaveRun bool) {
	e := f.engine
	step := f.waiting
	f.waiting = noSlowStep
	switch step {
	case noSlowStep:
		return false
	case trialInWorker, buildPrograms:
		f.started = time.Now() // That time is no part of the frame's own.
		return false
	case shadersOnThread:
		f.finishShaders()
		f.stage++
		return false
	}

	s := &e.stages[f.stage]
	e.Tracer.addLaunches(s, f.spans)
	f.recordLaunches(s)
	start := f.now()
	if step == kernelsInWorker {
		f.err = f.unpackStage()
	} else {
		f.err = e.explainFault(e.release(s, f.err))
	}
	f.recordHostTime(ReleaseEvent, start)
	return true
}

// runKernels launches the stage's kernels in this process, and waits for them as the mode says.
func (f *Frame) runKernels(s *stage) error {
	e := f.engine
	if e.debugger == nil && len(e.frame.capture.Launches) > 0 {
		e.debugger = e.Bridge.CL.NewDebugger()
	}
	s.runner.Capture = e.frame.capture
	s.runner.Debugger = e.debugger
	s.runner.Stage = f.stage

	switch e.Mode.Wait {
	case NoWait:
		return s.runner.Run(e.frame.memory, f.values)
	case WaitInline:
		call := e.Tracer.begin(HostTrack, "launch and wait")
		err := s.runner.RunToEnd(e.frame.memory, f.values)
		e.Tracer.end(call)
		if err == nil && e.Tracer != nil {
			f.spans = s.runner.Spans()
		}
		return err
	}

	stopWatching := f.watchProcess()
	err := s.runner.RunToEnd(e.frame.memory, f.values)
	stopWatching()
	if compute.Faulted(err) {
		f.options.OnFatalFault(e.explainFault(err))
	} else if err == nil {
		f.spans = s.runner.Spans()
	}
	return err
}

// runGLWork draws the stage's geometry and runs its shaders, as far as they are part of this frame. A background frame
// only starts its shaders.
func (f *Frame) runGLWork(s *stage) error {
	e := f.engine
	if s.Draw != nil && !f.values.Skips(s.Draw.Task) {
		if err := f.drawGeometry(s); err != nil {
			return err
		}
	}
	if !e.hasShadersToRun(s) {
		return nil
	}
	if f.inBackground() {
		return f.startShaders()
	}
	return e.runShaders(s, shaderRunOptions{status: e.StatusPage, tracer: e.Tracer, onTimed: e.OnShaderTimed})
}

func (f *Frame) drawGeometry(s *stage) error {
	e := f.engine
	if !f.inBackground() {
		return e.drawGeometry(s.Draw)
	}

	start := f.now()
	s.drawTimer.Begin(e.GL)
	err := e.drawGeometry(s.Draw)
	s.drawTimer.End()
	f.times = append(f.times, StepTime{Name: "draw " + string(s.Draw.Style), Start: start, Duration: s.drawTimer.Last()})
	return err
}
