package playback

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/worker"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/colorspace"
)

const (
	// slowFrameRedraw is how often the window is drawn while one frame keeps running.
	slowFrameRedraw = 500 * time.Millisecond
	slowFrameTimer  = "slow frame"

	// minTimeToAbandon is the least time that a frame must have taken before a change by the user stops it.
	minTimeToAbandon = 2 * time.Second
)

var errSuperseded = errors.New("a newer frame is wanted")

// ShownFrame describes the frame that is on the screen.
type ShownFrame struct {
	Serial int // Counts the frames that have been shown, so it changes whenever the picture may have.
	Frame  int
	Run    engine.TracedRun
	Plan   *plan.Plan
	Node   *workspace.Node  // The node whose picture it is, or nil for an input.
	Space  colorspace.Space // The colour space of the result's values.

	Input     workspace.Input // The input from which the result takes its size and colours, if there is one.
	Reference workspace.Input // The same frame of a moving reference, if there is one.

	KernelTime time.Duration
	Times      []engine.StepTime
}

// FatalFault is a kernel's fault or hang in the window's own process.
type FatalFault struct {
	Err       error
	LastFrame int  // The last frame that was shown.
	Repeats   bool // Running LastFrame again would cause the fault again.
}

func (p *Player) startFrame(todo work) {
	w := p.deps.Document.Workspace
	e := p.deps.Engine
	next := ShownFrame{Frame: w.Frame, Plan: e.Plan, Node: p.plannedView, Space: e.ResultSpace}
	if lead := e.ResultSource.Input; lead < len(w.Inputs) {
		next.Input = w.Inputs[lead]
	}
	if p.reference != nil {
		next.Reference = *p.reference
	}

	options := engine.BackgroundOptions{
		Background:   p.deps.Loop.Background,
		Timeout:      p.Timeout,
		OnFatalFault: p.faultHandler(),
		OnDone:       func(err error) { p.frameEnded(next, err) },
	}
	if !e.RunsInWorker() && p.trials.needsTrial(e, w) {
		if err := e.AttachTrialWorker(); err != nil {
			p.haltOn(err)
			return
		}
		options.TryFirst = true
	}

	step := engine.SameFrame
	goal := plan.Show
	switch todo {
	case runNextFrame:
		step = engine.NextFrame
	case refreshPlan:
		goal = plan.Refresh
	case redrawScene:
		goal = plan.Redraw
	}

	p.running = e.NewFrame(options)
	p.frameFindings = nil
	p.BeforeFrame()
	p.running.Start(w, step, goal)
}

// faultHandler returns the function to call if the frame that is about to start faults. It reads the player's state now,
// because the function runs on another goroutine.
func (p *Player) faultHandler() func(error) {
	lastFrame := p.shown.Frame
	repeats := p.shown.Plan != p.deps.Engine.Plan || p.deps.Document.Frame == lastFrame
	return func(err error) { p.OnFatalFault(FatalFault{Err: err, LastFrame: lastFrame, Repeats: repeats}) }
}

func (p *Player) frameEnded(frame ShownFrame, err error) {
	e := p.deps.Engine
	ended := p.running
	p.running = nil
	p.deps.Loop.CancelTimer(slowFrameTimer)
	p.AfterFrame(ended, err)
	if err != nil {
		p.frameFailed(frame.Frame, err)
		return
	}

	now := time.Now()
	newPlan := p.shown.Plan != frame.Plan
	if newPlan || p.blankWarnings != nil { // Reading back every frame would slow down playback and sliders.
		p.blankWarnings = e.ShownWarnings(p.deps.Document.Workspace)
	}
	if newPlan {
		// The first frame of a plan has waited for the compiler, and that wait must not count as frames that are late.
		p.clock.due = now
		p.nodeTimes = map[string]time.Duration{}
	}

	frame.KernelTime = ended.KernelTime()
	frame.Times = ended.Times()
	frame.Run = e.Tracer.CurrentRun()
	frame.Serial = p.shown.Serial + 1
	p.shown = frame
	p.recordNodeTimes(frame.Times)
	p.findings.addFrame(p.frameFindings, ended.Runs, p.changedSinceStart())
	p.clock.noteFinished(now)
	p.deps.Loop.DrawOnce()
}

// recordNodeTimes replaces the times of the nodes that have run. A skipped node keeps its earlier time.
func (p *Player) recordNodeTimes(times []engine.StepTime) {
	for _, t := range times {
		p.nodeTimes[t.Node] = 0
	}
	for _, t := range times {
		p.nodeTimes[t.Node] += t.Duration
	}
}

// frameFailed leaves the last good picture on the screen. If the user has changed something since the frame started, the
// failure is out of date, and the frame simply runs again.
func (p *Player) frameFailed(frame int, err error) {
	p.trials = trialRecord{}
	p.deps.Workers.Warm()
	switch {
	case errors.Is(err, errSuperseded) || errors.Is(err, worker.ErrGone) || p.changedSinceStart():
		p.RequestRerun()
	case p.deps.Engine.Unfuse():
		p.InvalidatePlan()
	default:
		p.haltOn(fmt.Errorf("frame %d: %w", frame, err))
	}
}

func (p *Player) changedSinceStart() bool { return p.planOutdated || p.clock.pending >= rerunFrame }

// watchSlowFrame keeps the window drawing during a slow frame. Once the user has changed something, it cancels a frame
// that seems endless.
func (p *Player) watchSlowFrame() {
	p.deps.Loop.Within(slowFrameTimer, slowFrameRedraw, p.deps.Loop.DrawOnce)
	frame := p.running
	if frame == nil || !p.changedSinceStart() {
		return
	}
	if frame.KernelTime() > max(minTimeToAbandon, 3*p.shown.KernelTime) {
		frame.Cancel(errSuperseded)
	}
}

// Cancel ends the running frame as far as that does no harm, so that the window can close.
func (p *Player) Cancel() {
	if p.running != nil {
		p.running.Cancel(context.Canceled)
	}
}

// Stop gives up the running frame.
func (p *Player) Stop() {
	if frame := p.running; frame != nil {
		frame.Stop(fmt.Errorf("%s was stopped after %.0f s", frame.RunningKernel(), frame.KernelTime().Seconds()))
	}
}
