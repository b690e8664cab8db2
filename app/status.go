package app

import (
	"math"
	"slices"
	"time"

	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/interop"
)

// Status is what the overlay shows beside the workspace.
type Status struct {
	Route    interop.Info
	Choices  []string // for the kernel picker
	Problems []string
	Warnings []string
	Building bool
	Slow     time.Duration // how long the running frame has taken, once that is noticeable
	Playing  bool
	Animated bool
	Scene    bool // a camera looks at geometry
	Pointed  bool // a kernel takes the mouse
	Size     pixel.Size
	Zoom     float64
	Times    []Time
	Rate     float64 // finished frames a second, while playing
}

// Workspace is for reading. The viewer's methods change it.
func (v *Viewer) Workspace() *Workspace { return v.workspace }

// Status describes this moment.
func (v *Viewer) Status() Status {
	p := &v.player
	s := Status{
		Route: v.device.bridge.Info(), Choices: v.reloads.choices, Playing: p.playing && !p.held, Warnings: v.workspace.warnings(v.device.plan),
		Scene: hasScene(v.workspace.chain()), Size: v.pictureSize(), Zoom: v.placement().Zoom,
	}
	if plan := v.device.plan; plan != nil {
		s.Animated, s.Pointed = plan.Animated, plan.Pointed
	}
	if p.transparent {
		s.Warnings = append(s.Warnings, transparentWarning)
	}
	if p.times != nil {
		s.Times = append(slices.Clone(p.times), Time{Name: "display", Duration: v.view.timer.Last()})
	}
	for _, n := range v.workspace.Nodes {
		r := v.reloads.nodes[n]
		if s.Building = s.Building || r.busy; r.problem != nil {
			s.Problems = append(s.Problems, r.problem.Error())
		}
	}
	if v.problem != nil {
		s.Problems = append(s.Problems, v.problem.Error())
	}
	if took := time.Since(p.started); p.running && took >= slowTick {
		s.Slow = took
	}
	if n := len(p.finished); n > 1 && v.animating() {
		s.Rate = float64(n-1) / p.finished[n-1].Sub(p.finished[0]).Seconds()
	}
	return s
}

// Set changes a control.
func (v *Viewer) Set(n *Node, control int, values []float64) {
	if slices.ContainsFunc(values, math.IsNaN) {
		return
	}
	n.setControl(control, n.Kernel.Controls[control].Clamp(slices.Clone(values)))
	v.retry(sameFrame)
}

// Play starts or stops the clock.
func (v *Viewer) Play(on bool) {
	v.player.playing, v.player.due, v.player.finished = on, time.Now(), nil
	if on && v.player.held {
		v.retry(sameFrame)
	}
}

// Step pauses and goes to the next frame.
func (v *Viewer) Step() {
	v.player.playing = false
	v.player.steps++
	v.retry(nothing)
}

// Rewind goes to frame 0.
func (v *Viewer) Rewind() {
	v.player.rewind, v.player.steps = true, 0
	v.retry(sameFrame)
}

func (v *Viewer) retry(work need) {
	v.problem, v.player.held = nil, false
	v.want(work)
}

// Quit closes the window.
func (v *Viewer) Quit() { v.quit = true }
