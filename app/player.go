package app

import (
	"errors"
	"time"

	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/media/footage"
)

const (
	// slowTick is how often the window is drawn while one frame keeps running.
	slowTick = 500 * time.Millisecond
	// patience is the least that a frame may take before a change gives it up.
	patience = 2 * time.Second
)

var errSuperseded = errors.New("a newer frame is wanted")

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
	playing  bool
	need     need
	seek     *int      // a frame to go to
	steps    int       // asked for, and not yet taken
	outdated bool      // the plan is
	held     bool      // the graph has failed, and must not run again before something changes
	due      time.Time // of the next frame, while playing

	flight   *flight
	fetching bool
	reels    map[*footage.Source]*footage.FrameReader
	tried    rehearsal
	checking bool
	found    []kernelcheck.Finding // by the flight

	last        landing
	took        map[string]time.Duration // by node, when it last ran
	transparent bool
	findings    []kernelcheck.Finding
	finished    []time.Time // within the last second
}

func (p *player) busy() bool { return p.flight != nil || p.fetching }

func (v *Viewer) want(n need) {
	v.player.need = max(v.player.need, n)
	v.drawOnce()
}

// retry follows a change, after which what has failed may work.
func (v *Viewer) retry(work need) {
	v.problem = nil
	v.player.held = false
	v.player.findings = nil
	v.want(work)
}

func (v *Viewer) animated() bool {
	return v.device.plan != nil && v.device.plan.Animated || v.workspace.moving() != nil
}

func (v *Viewer) animating() bool {
	return v.player.playing && !v.player.held && v.workspace.explicit && v.device.plan != nil && v.animated()
}

func (v *Viewer) period() time.Duration { return time.Duration(float64(time.Second) / v.workspace.FPS) }

// advance starts a frame if one is called for and none is running.
func (v *Viewer) advance() {
	p := &v.player
	v.inspect()
	v.advanceGallery()
	if p.busy() {
		v.hurry()
		return
	}
	if !v.animating() { // time spent still is not time to catch up on
		p.due = time.Now().Add(v.period())
	}
	v.reroute()
	v.readTable()
	if !p.held && v.workspace.explicit && v.ready() {
		if work := v.tick(); work != nothing {
			v.fetch(work)
		}
	}
}

// ready brings the plan and the worker up to date.
func (v *Viewer) ready() bool {
	v.player.outdated = v.player.outdated || v.device.overtaken()
	if v.player.outdated || v.view.resized {
		if err := v.replan(); err != nil {
			v.hold(err)
			return false
		}
	}
	if d := v.device; d.remote != nil {
		lost, err := d.remote.attach()
		if err != nil {
			v.hold(err)
			return false
		}
		if lost {
			d.schedule.Forget()
			d.newState = d.plan.Stateful
		}
	}
	return true
}

// hurry keeps the window alive during a slow frame, and gives up one that seems endless once something has changed.
func (v *Viewer) hurry() {
	p := &v.player
	v.within("slow", slowTick, v.drawOnce)
	if f := p.flight; f != nil && f.away() != nil && (p.outdated || p.need >= sameFrame) && f.spent() > max(patience, 3*p.last.took) {
		f.away().worker.Stop(errSuperseded)
	}
}

// tick moves the clock and says what is to be done. Late frames are skipped, unless later ones build on them.
func (v *Viewer) tick() need {
	p := &v.player
	w := v.workspace
	now := time.Now()
	work := p.need
	steps := 1
	period := v.period()
	stateful := v.device.plan.Stateful
	if v.device.newState && p.seek == nil {
		p.seek = new(int)
	}
	switch {
	case p.seek != nil && !stateful:
		w.Frame = *p.seek
		work = sameFrame
		p.due = now.Add(period)
	case p.seek != nil && (*p.seek < w.Frame || *p.seek == 0 || v.device.newState):
		w.Frame, work, p.due, p.steps = 0, sameFrame, now.Add(period), p.steps+*p.seek
	case p.seek != nil:
		p.steps = p.steps + *p.seek - w.Frame
		p.seek = nil
		return v.tick()
	case p.steps > 0:
		work = nextFrame
		p.steps = p.steps - 1
	case v.animating() && !now.Before(p.due) && p.last.plan == v.device.plan:
		late := int(now.Sub(p.due) / period)
		work = nextFrame
		p.due = p.due.Add(time.Duration(late+1) * period)
		if !stateful {
			steps += late
		}
	}
	if work == nextFrame {
		w.Frame += steps
	}
	if length := w.frames(); length > 1 && w.Frame >= length {
		w.Frame = 0
		work = sameFrame
	}
	p.need = nothing
	p.seek = nil
	return work
}

func (v *Viewer) hold(err error) {
	v.player.held = true
	v.player.steps = 0
	v.report(err)
}
