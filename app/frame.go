package app

import (
	"cmp"
	"slices"
	"time"

	"example.com/kernelscope/internal/plan"
	"example.com/kernelscope/render"
)

// A frame is begin, and then for each stage submit, collect and draw. The headless loop calls them back to back;
// the window lets the kernels finish before it collects, because a release may wait.

func (e *engine) begin(w *Workspace, again bool, goal plan.Goal) {
	w.values(&e.values, again)
	if !again {
		for _, pair := range e.plan.Swaps {
			a, b := e.slots[pair[0]], e.slots[pair[1]]
			a.memory, b.memory = b.memory, a.memory
		}
		e.schedule.Ticked()
	}
	if w.camera != e.camera {
		e.camera = w.camera
		e.schedule.NewCamera()
	}
	if !e.lazy {
		e.schedule.Forget()
	}
	e.schedule.Choose(&e.values, goal)
	e.newState = false
	e.memory = e.memory[:0]
	for _, s := range e.slots {
		e.memory = append(e.memory, s.memory)
	}
}

// computes reports whether any of the stage's steps is part of this frame.
func (e *engine) computes(s *stage) bool {
	for i := range s.Steps {
		if e.values.Runs(&s.Steps[i]) {
			return true
		}
	}
	return false
}

// submit acquires the stage's objects and queues its kernels. If it fails, nothing stays acquired.
func (e *engine) submit(s *stage) error {
	e.objects = e.objects[:0]
	for _, resource := range s.Shared {
		e.objects = append(e.objects, e.slots[resource].shared)
	}
	start := time.Now()
	if len(e.objects) > 0 {
		if err := e.bridge.Acquire(e.objects); err != nil {
			return err
		}
	}
	s.acquire = time.Since(start)
	if err := s.runner.Run(e.memory, &e.values); err != nil {
		return e.collect(s, err)
	}
	return nil
}

// collect gives the objects back to GL. ran is how the kernels have fared, as far as is known.
func (e *engine) collect(s *stage, ran error) error {
	if ran != nil {
		e.schedule.Forget()
	}
	if compute.Faulted(ran) {
		e.bridge.Abandon()
		e.lost = true
		return ran
	}
	if len(s.Shared) == 0 {
		return ran
	}
	start := time.Now()
	err := e.bridge.Release()
	s.release = time.Since(start)
	return cmp.Or(ran, err)
}

// compute is submit and collect.
func (e *engine) compute(s *stage) error {
	if !e.computes(s) {
		return nil
	}
	err := e.submit(s)
	switch {
	case err != nil:
		return err
	case e.wary:
		err = e.bridge.CL.Queue.Finish()
	}
	return e.collect(s, err)
}

// draw turns the stage's geometry, if it has any, into a picture.
func (e *engine) draw(s *stage, camera render.Camera) error {
	d := s.Draw
	if d == nil || e.values.Skips(d.Task) {
		return nil
	}
	geometry := render.Geometry{Scene: d.Scene, Positions: e.slots[d.Positions].buffer, Components: d.Components}
	if d.Colors >= 0 {
		geometry.Colors = e.slots[d.Colors].buffer
	}
	return e.painter.Draw(e.slots[d.Target].texture, geometry, camera)
}

// frame queues the workspace's current frame, and unless it is wary waits only where the route must.
func (e *engine) frame(w *Workspace, again bool) error { return e.reach(plan.Show, w, again) }

func (e *engine) reach(goal plan.Goal, w *Workspace, again bool) error {
	e.begin(w, again, goal)
	for i := range e.stages {
		s := &e.stages[i]
		if err := e.compute(s); err != nil {
			return err
		}
		if err := e.draw(s, w.camera); err != nil {
			return err
		}
	}
	return nil
}

// Time is what one part of a frame took.
type Time struct {
	Name     string
	Duration time.Duration
	Host     bool // measured around the call; the others are the device's own account
}

// times lists the parts of the last finished frame.
func (e *engine) times() (times []Time) {
	for i := range e.stages {
		s := &e.stages[i]
		times = append(times, Time{"acquire", s.acquire, true})
		type part struct {
			task int
			name string
		}
		first, parts := len(times), []part{}
		for n, step := range s.Steps {
			name := step.Kernel
			if step.Node <= plan.Converter {
				name = "convert"
			}
			took, ok := s.runner.Duration(n)
			// The rounds of a repeated node add up.
			switch j := slices.Index(parts, part{step.Task, name}); {
			case !ok:
			case j >= 0:
				times[first+j].Duration += took
			default:
				times, parts = append(times, Time{Name: name, Duration: took}), append(parts, part{step.Task, name})
			}
		}
		times = append(times, Time{"release", s.release, true})
		if s.Draw != nil {
			times = append(times, Time{Name: "draw " + string(s.Draw.Style), Duration: s.draw.Last()})
		}
	}
	return times
}
