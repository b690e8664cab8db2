package app

import (
	"errors"
	"fmt"
	"time"

	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/compute/worker"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/colorspace"
)

// landing is the frame that is on the screen.
type landing struct {
	serial int
	frame  int
	tick   tick // the tracer's
	plan   *plan.Plan
	space  colorspace.Space // of the result's values
	input  Input            // that it takes after, if any
	clip   Input            // its reference, if that moves
	took   time.Duration
	times  []Time
}

func (v *Viewer) start(work need) {
	p := &v.player
	w := v.workspace
	d := v.device
	f := &flight{device: d, crew: v.crew, timeout: v.job.Timeout, grave: v.grave()}
	this := landing{serial: p.last.serial + 1, frame: w.Frame, plan: d.plan, space: d.space}
	if d.lead.input < len(w.Inputs) {
		this.input = w.Inputs[d.lead.input]
	}
	if clip := v.inspector.clip; clip != nil {
		this.clip = *clip
	}
	f.landed = func(err error) { v.land(f, this, err) }
	if v.sentry != nil && p.tried.lacks(d, w) {
		if _, err := v.sentry.attach(); err != nil {
			v.hold(err)
			return
		}
		f.sentry = v.sentry
	}
	goal := plan.Show
	if work == newDrawing {
		goal = plan.Redraw
	}
	p.flight = f
	p.found = nil
	v.markConsole()
	v.stopRecording()
	f.takeOff(w, work != nextFrame, goal)
}

func (v *Viewer) land(f *flight, this landing, err error) {
	p := &v.player
	now := time.Now()
	p.flight = nil
	delete(v.alarms, "slow")
	if err != nil {
		v.crashed(this.frame, err)
		return
	}
	if p.last.plan != this.plan || p.transparent {
		p.transparent = isTransparent(f.front.texture)
	}
	if p.last.plan != this.plan { // its first frame has waited for the compiler
		p.due = now
		p.took = map[string]time.Duration{}
	}
	this.took = f.spent()
	this.times = f.times
	if f.tracer != nil {
		this.tick = f.tracer.tick
	}
	for _, t := range this.times {
		p.took[t.Node] = 0
	}
	for _, t := range this.times {
		p.took[t.Node] += t.Duration
	}
	p.last = this
	for _, finding := range p.found {
		p.findings = kernelcheck.Add(p.findings, finding)
	}
	for p.finished = append(p.finished, now); len(p.finished) > 2 && now.Sub(p.finished[0]) > time.Second; {
		p.finished = p.finished[1:]
	}
	v.drawOnce()
}

// crashed keeps the last good picture. A failure that a change has overtaken holds nothing up.
func (v *Viewer) crashed(frame int, err error) {
	p := &v.player
	p.tried = rehearsal{}
	_, _ = v.keeper.get() // warm for the next frame
	switch {
	case errors.Is(err, errSuperseded) || errors.Is(err, worker.ErrGone) || p.outdated || p.need >= sameFrame:
		v.want(sameFrame)
	case v.device.unfuse(v.device.plan, v.device.sources):
		v.outdate()
	default:
		v.hold(fmt.Errorf("frame %d: %w", frame, err))
	}
}
