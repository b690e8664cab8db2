package app

import (
	"context"
	"fmt"
	"sync"
	"time"

	"example.com/kernelscope/internal/plan"
)

// slowTick is how often the window is drawn while one frame keeps running.
const slowTick = 500 * time.Millisecond

// stuckAfter is how long after a fault GL may stay blocked before it counts as dead too.
const stuckAfter = 3 * time.Second

// need is how much of a frame a change calls for.
type need int

const (
	nothing    need = iota
	newDrawing      // the geometry is as it was
	sameFrame
	nextFrame
)

// player runs frames for the window without ever waiting for a kernel.
type player struct {
	playing bool
	need    need
	rewind  bool
	steps   int       // asked for, and not yet taken
	held    bool      // the chain has failed, and must not run again before something changes
	due     time.Time // of the next frame, while playing

	running  bool
	stage    int
	started  time.Time
	ticked   time.Time
	waiting  sync.WaitGroup
	whenIdle []func() // changes to the chain, which must not meet a running frame

	inspect     bool // reading a result back is slow, so only a new chain's first is looked at
	transparent bool
	times       []Time
	finished    []time.Time // within the last second
}

func (v *Viewer) want(n need) {
	v.player.need, v.draws = max(v.player.need, n), max(v.draws, 1)
}

func (v *Viewer) animating() bool {
	return v.player.playing && v.device.plan != nil && v.device.plan.Animated && !v.player.held
}

func (v *Viewer) period() time.Duration { return time.Duration(float64(time.Second) / v.workspace.FPS) }

// advance starts a frame if one is called for and none is running. It fails only if the device cannot be opened again.
func (v *Viewer) advance(ctx context.Context) error {
	p := &v.player
	if p.running {
		if time.Since(p.ticked) >= slowTick {
			p.ticked, v.draws = time.Now(), max(v.draws, 1)
		}
		return nil
	}
	if !v.animating() { // time spent still is not time to catch up on
		p.due = time.Now().Add(v.period())
	}
	if v.device.lost && (!p.held || len(p.whenIdle) > 0) {
		if err := v.reopen(ctx); err != nil {
			return err
		}
	}
	for len(p.whenIdle) > 0 {
		change := p.whenIdle[0]
		p.whenIdle = p.whenIdle[1:]
		change()
	}
	if p.held || v.device.plan == nil {
		return nil
	}
	if v.view.resized {
		if err := v.replan(); err != nil {
			v.report(err)
		}
	}
	if work := v.tick(); work != nothing {
		v.start(work)
	}
	return nil
}

// tick moves the clock and says what is to be done. Late frames are skipped, unless later ones build on them.
func (v *Viewer) tick() need {
	p, w, now := &v.player, v.workspace, time.Now()
	period, steps := v.period(), 1
	work := p.need
	switch {
	case p.rewind || v.device.newState:
		w.Frame, work, p.due = 0, sameFrame, now.Add(period)
	case p.steps > 0:
		work, p.steps = nextFrame, p.steps-1
	case v.animating() && !now.Before(p.due) && p.times != nil:
		late := int(now.Sub(p.due) / period)
		work, p.due = nextFrame, p.due.Add(time.Duration(late+1)*period)
		if !v.device.plan.Stateful {
			steps += late
		}
	}
	if work == nextFrame {
		w.Frame += steps
	}
	p.need, p.rewind = nothing, false
	return work
}

func (v *Viewer) start(work need) {
	p := &v.player
	if err := v.device.readyBack(); err != nil {
		v.fail(err)
		return
	}
	p.running, p.stage, p.started, p.ticked = true, 0, time.Now(), time.Now()
	goal := plan.Show
	if work == newDrawing {
		goal = plan.Redraw
	}
	v.device.begin(v.workspace, work != nextFrame, goal)
	v.runStage()
}

// runStage queues the current stage, and has another goroutine wait for it.
func (v *Viewer) runStage() {
	p, e := &v.player, &v.device.engine
	s := &e.stages[p.stage]
	if !e.computes(s) {
		v.endStage(s)
		return
	}
	if err := e.submit(s); err != nil {
		v.fail(err)
		return
	}
	p.waiting.Go(func() {
		ran := e.bridge.CL.Queue.Finish() // after a fault NVIDIA's clWaitForEvents would never return
		var watchdog *time.Timer
		if compute.Faulted(ran) {
			watchdog = time.AfterFunc(stuckAfter, func() { v.job.Stuck(compute.ExplainFault(ran)) })
		}
		v.post(func() {
			if watchdog != nil {
				watchdog.Stop()
			}
			if err := e.collect(s, ran); err != nil {
				v.fail(err)
				return
			}
			v.endStage(s)
		})
	})
}

func (v *Viewer) endStage(s *stage) {
	p, e := &v.player, &v.device.engine
	var err error
	if s.Draw != nil { // timing waits for software GL
		s.draw.Begin(v.window.GL)
		err = e.draw(s, v.workspace.camera)
		s.draw.End()
	}
	switch p.stage++; {
	case err != nil:
		v.fail(err)
	case p.stage < len(e.stages):
		v.runStage()
	default:
		e.flip()
		if p.inspect || p.transparent {
			p.inspect, p.transparent = false, isTransparent(e.front.texture)
		}
		now := time.Now()
		if p.times == nil { // the first frame may have waited for the compiler
			p.due = now
		}
		p.running, p.times, v.draws = false, e.times(), max(v.draws, 1)
		for p.finished = append(p.finished, now); len(p.finished) > 2 && now.Sub(p.finished[0]) > time.Second; {
			p.finished = p.finished[1:]
		}
	}
}

// fail holds the clock, and keeps the last good picture.
func (v *Viewer) fail(err error) {
	v.player.running, v.player.held, v.player.steps, v.device.lost = false, true, 0, compute.Faulted(err)
	v.report(fmt.Errorf("frame %d: %w", v.workspace.Frame, compute.ExplainFault(err)))
}

// reopen rebuilds the device from the workspace.
func (v *Viewer) reopen(ctx context.Context) error {
	fresh, err := openDevice(ctx, v.window.GL, v.job.Route)
	if err != nil {
		return fmt.Errorf("cannot open the device again after a kernel's fault: %w", err)
	}
	v.adopt(fresh)
	v.report(v.replan())
	return nil
}
