package app

import (
	"slices"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/interop"
	"example.com/kernelscope/render"
)

// engine holds a plan's memory and kernels on a device. frame.go runs them.
type engine struct {
	shading
	gl       *render.Context
	bridge   *interop.Bridge
	painter  *render.Painter
	plan     *plan.Plan
	slots    []*slot // by resource
	schedule *plan.Schedule
	camera   render.Camera // of the last frame
	// lazy runs only the nodes whose inputs have changed.
	lazy   bool
	stages []stage
	front  *slot // the last finished result, where results alternate
	// newState means that the plan has state that no frame has written, so the clock must start again.
	newState bool
	// wary waits for the kernels before the release, so that one that faults is an error and not a hang.
	wary bool
	// lost means that a kernel has killed the context. Nothing is freed then: NVIDIA never returns from that.
	lost bool
	// live means that controls may change between frames.
	live bool
	// flown means that flights run the frames, and make the runners off the window's thread.
	flown  bool
	remote *remote                   // if the kernels run in a worker
	board  *child.StatusPage         // told of the kernels that run here; may be nil
	found  func(kernelcheck.Finding) // if set, the kernels are checked
	tracer *tracer
	estate []heirloom

	sources map[int]*source.Source // by Step.Node
	swapped bool                   // the clock has moved on since a worker was last told

	values  plan.Values
	memory  []*compute.Memory
	objects []*interop.Object
}

type stage struct {
	*plan.Stage
	runner *compute.Runner
	draw   render.Timer
}

// load takes on a plan, and keeps the memory that suits it, contents and all. If it fails, the old plan stays.
func (e *engine) load(p *plan.Plan, inputs []Input, program func(node int) (*compute.Program, error)) (err error) {
	if err := e.drain(); err != nil {
		return err
	}
	var slots []*slot
	var stages []stage
	newState := e.newState
	defer func() {
		if err == nil {
			e.plan, e.schedule, e.newState = p, plan.NewSchedule(p), newState && p.Stateful
			e.slots, slots, e.estate = slots, e.slots, nil
			e.stages, stages = stages, e.stages
		}
		e.free(slots, stages)
	}()
	for _, r := range p.Resources {
		var s *slot
		if i := slices.IndexFunc(e.slots, func(old *slot) bool { return old != nil && old.resource == r && !slices.Contains(slots, old) }); i >= 0 {
			s = e.slots[i]
		} else if s, err = e.newSlot(r); err != nil {
			return err
		} else if r.Life == plan.State && !e.inherit(s) {
			newState = true
		}
		slots = append(slots, s)
	}
	for i := range p.Stages {
		stages = append(stages, stage{Stage: &p.Stages[i]})
		if !e.flown {
			if err := e.readyRunner(&stages[i], program); err != nil {
				return err
			}
		}
	}
	for _, s := range slots {
		r := s.resource
		switch {
		case r.Life == plan.Input && (e.live || !inputs[r.Input].moves):
			err = s.fill(inputs[r.Input].picture)
		case r.Life == plan.List && e.remote == nil:
			err = e.bridge.CL.Write(s.memory, p.Lists[r.Input])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *engine) readyRunner(s *stage, program func(node int) (*compute.Program, error)) (err error) {
	if s.runner == nil {
		s.runner, err = e.bridge.CL.NewRunner(s.Steps, program)
		if err == nil {
			s.runner.Board = e.board
			s.runner.Found = e.found
		}
	}
	return err
}

func (e *engine) drain() error {
	if e.remote != nil {
		return nil
	}
	return e.bridge.Drain()
}

// input returns the texture of an input, or nil if nothing reads it.
func (e *engine) input(n int) *render.Texture {
	for i, r := range e.plan.Resources {
		if r.Life == plan.Input && r.Input == n {
			return e.slots[i].texture
		}
	}
	return nil
}

// free closes the stages, and those of the slots that the engine does not hold.
func (e *engine) free(slots []*slot, stages []stage) {
	for i := range stages {
		if stages[i].runner != nil {
			stages[i].runner.Close()
		}
		stages[i].draw.Close()
	}
	for _, s := range slots {
		if !slices.Contains(e.slots, s) {
			s.close()
		}
	}
}

func (e *engine) unload() {
	_ = e.drain()
	slots := append(slices.Clone(e.slots), e.front)
	stages := e.stages
	e.plan = nil
	e.slots = nil
	e.stages = nil
	e.front = nil
	e.free(slots, stages)
}

// result is the texture that the running or last frame writes.
func (e *engine) result() *render.Texture { return e.slots[e.plan.Result].texture }

// flip makes the finished result the front one, which no frame touches. readyBack must precede the next frame.
func (e *engine) flip() {
	e.front, e.slots[e.plan.Result] = e.slots[e.plan.Result], e.front
	e.schedule.ResultsTaken()
}

func (e *engine) readyBack() (err error) {
	back := &e.slots[e.plan.Result]
	want := e.plan.Resources[e.plan.Result]
	if *back != nil && (*back).resource == want {
		return nil
	}
	if err := e.drain(); err != nil {
		return err
	}
	(*back).close()
	*back, err = e.newSlot(want)
	return err
}
