package playback

import (
	"errors"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/compute/kerneldebug"
)

// This file lets the debugger use the engine between frames.

// HasCurrentPlan reports whether the engine's plan is that of the workspace as it is now.
func (p *Player) HasCurrentPlan() bool {
	return p.deps.Engine.Plan != nil && !p.planOutdated && !p.replanWanted
}

// Replan makes a new plan of the same graph, for another viewed node or after the engine's NoFusion has been set. Unlike
// InvalidatePlan, it changes no state.
func (p *Player) Replan() {
	p.replanWanted = true
	if p.halted { // The failed frame may have left outputs half written.
		p.request(redrawScene)
	}
	p.retry(noWork)
}

// Seeking reports whether the player is on its way to another frame, so that the shown frame is about to be replaced.
func (p *Player) Seeking() bool {
	return !p.halted && (p.clock.seekTo != nil || p.clock.pendingSteps > 0)
}

// Capture takes a snapshot of a launch of the current frame, and changes nothing that is shown. The player must be idle, and
// must have a current plan. After a frame that has failed, the launch itself is not run.
func (p *Player) Capture(l engine.Launch, done func(error)) {
	e := p.deps.Engine
	options := engine.BackgroundOptions{Background: p.deps.Loop.Background, Timeout: p.Timeout, OnFatalFault: p.faultHandler()}
	options.OnDone = func(err error) {
		if err == nil && !p.running.Captures(l) {
			err = errors.New(l.Kernel + " runs only when the simulation starts, so go to frame 0")
		}
		p.running = nil
		p.deps.Loop.CancelTimer(slowFrameTimer)
		done(err)
	}

	mode := kerneldebug.StopAfter
	err := e.AttachWorker()
	if p.halted {
		mode = kerneldebug.StopBefore
		options.TryFirst = !e.RunsInWorker() // The failure may lie in a node before this one.
	}
	if options.TryFirst {
		err = e.AttachTrialWorker()
	}
	if err == nil && e.StateIsBlank && p.deps.Document.Frame > 0 {
		err = errors.New("the simulation's state was lost with the failed frame, so go back to frame 0")
	}
	if err != nil {
		done(err)
		return
	}
	p.running = e.NewFrame(options)
	p.running.StartCapture(p.deps.Document.Workspace, l, mode)
}

// Ask runs work on a launch's snapshot on another goroutine, and starts no frame meanwhile. The player must be idle. The function
// that work returns runs on the window's thread.
func (p *Player) Ask(l engine.Launch, work func(engine.Snapshot) (then func())) {
	e := p.deps.Engine
	if !e.RunsInWorker() {
		e.Bridge.CL.KeepClangReady()
	}
	snapshot := e.Snapshot(l)
	snapshot.Timeout = p.Timeout
	lastFrame := p.shown.Frame
	snapshot.OnFatalFault = func(err error) { p.OnFatalFault(FatalFault{Err: err, LastFrame: lastFrame}) }

	p.debugging = true
	p.deps.Loop.Background(func() func() {
		then := work(snapshot)
		return func() {
			p.debugging = false
			p.deps.Loop.CancelTimer(slowFrameTimer)
			if then != nil {
				then()
			}
			p.deps.Loop.Redraw()
		}
	})
}
