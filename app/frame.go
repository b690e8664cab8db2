package app

import (
	"cmp"
	"fmt"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/render"
)

// A frame is begin, and then for each stage acquire, the kernels, collect, draw and shade. Here they come back to back;
// a window's flight lets the kernels finish on another goroutine before it collects, because a release may wait.

func (e *engine) begin(w *Workspace, again bool, goal plan.Goal) {
	w.values(&e.values, again && e.plan.Stateful)
	e.board.BeginFrame(w.Frame)
	e.tracer.begin(w.Frame)
	if !again {
		e.swapped = !e.swapped
		for _, pair := range e.plan.Swaps {
			a := e.slots[pair[0]]
			b := e.slots[pair[1]]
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

// acquire hands the stage's objects to OpenCL.
func (e *engine) acquire(s *stage) error {
	e.objects = e.objects[:0]
	for _, resource := range s.Shared {
		e.objects = append(e.objects, e.slots[resource].shared)
	}
	if len(e.objects) == 0 {
		return nil
	}
	return e.tracer.acquiring(e.plan, s, func() error { return e.bridge.Acquire(e.objects) })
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
	return cmp.Or(ran, e.tracer.releasing(e.bridge.Release))
}

func (e *engine) compute(s *stage) error {
	if !e.computes(s) {
		return nil
	}
	if err := e.acquire(s); err != nil {
		return err
	}
	if e.wary {
		ran := e.tracer.onHost("launch and wait", func() error { return s.runner.RunToEnd(e.memory, &e.values) })
		if e.tracer != nil && ran == nil {
			e.tracer.ran(s, s.runner.Spans())
		}
		return e.collect(s, ran)
	}
	return e.collect(s, s.runner.Run(e.memory, &e.values))
}

// explain names the kernel, and the likely cause, of a fault in this process.
func (e *engine) explain(err error) error {
	if e.board != nil && compute.Faulted(err) {
		err = fmt.Errorf("%s: %w", e.board.RunningKernel(), err)
	}
	return compute.ExplainFault(err)
}

// draw turns the stage's geometry, if it has any, into a picture.
func (e *engine) draw(s *stage, camera render.Camera) error {
	d := s.Draw
	if d == nil || e.values.Skips(d.Task) {
		return nil
	}
	geometry := render.Geometry{Style: render.Style(d.Style), Grid: d.Grid, Positions: e.slots[d.Positions].buffer, Components: d.Components}
	if d.Colors >= 0 {
		geometry.Colors = e.slots[d.Colors].buffer
	}
	e.slots[d.Target].drawn = true
	target := e.slots[d.Target].texture
	if e.tracer == nil { // a closure for the tracer would be allocated in every frame
		return e.painter.Draw(target, geometry, camera)
	}
	return e.drawTraced(target, geometry, camera)
}

func (e *engine) drawTraced(target *render.Texture, geometry render.Geometry, camera render.Camera) error {
	return e.tracer.onGL("draw "+string(geometry.Style), func() error { return e.painter.Draw(target, geometry, camera) })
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
		if err := e.shade(s); err != nil {
			return err
		}
	}
	return nil
}
