package compute

import (
	"cmp"
	"slices"

	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

// snapshot is a copy of all that one launch depends on, so that the launch can run again without the frame.
type snapshot struct {
	step        plan.Step
	values      plan.Values
	source      *source.Source
	kernel      signature.Kernel
	widenedTest string // as in checkedProgramKey

	// These hold memory by resource. before has every argument. after and work have the arguments that the kernel writes: as the
	// real launch has left them, and for the debugger's launches to write.
	before, after, work memoryCopies
	// ended means that the real launch has run too, so it is known to have no endless loop.
	ended bool
}

// memoryCopies is memory that its holder owns, by resource.
type memoryCopies map[int]*Memory

// allocate makes sure that there is memory like the original for a resource.
func (m memoryCopies) allocate(c *Context, resource int, original *Memory) error {
	if m[resource] != nil {
		return nil
	}
	made, err := c.allocateLike(original, original.layout)
	if err == nil {
		m[resource] = made
	}
	return err
}

// take queues a copy of a resource.
func (m memoryCopies) take(c *Context, resource int, original *Memory) error {
	if err := m.allocate(c, resource, original); err != nil {
		return err
	}
	return c.copy(original, m[resource])
}

func (m memoryCopies) close() {
	for _, memory := range m {
		memory.Close()
	}
	clear(m)
}

// replacing returns memory by resource in which the copies take the place of their originals.
func (m memoryCopies) replacing(memory []*Memory) []*Memory {
	memory = slices.Clone(memory)
	for resource, copied := range m {
		memory[resource] = copied
	}
	return memory
}

func (s *snapshot) close() {
	s.before.close()
	s.after.close()
	s.work.close()
}

// captures reports whether the frame is to keep a snapshot of step i.
func (r *Runner) captures(i int) bool {
	return slices.Contains(r.Capture.Launches, kerneldebug.LaunchID{Stage: r.Stage, Step: i})
}

// stopsInStage reports whether the frame ends at a launch of this runner's.
func (r *Runner) stopsInStage() bool {
	return r.Capture.Mode != kerneldebug.InFrame && r.Capture.Launches[0].Stage == r.Stage
}

// runOnCopies is Run for the stage in which the frame stops. It waits for the steps, because it then frees the copies.
func (r *Runner) runOnCopies(memory []*Memory, values *plan.Values) error {
	copies := memoryCopies{}
	defer copies.close()
	var err error
	for _, resource := range r.Capture.Protected {
		err = cmp.Or(err, copies.take(r.context, resource, memory[resource]))
	}
	if err == nil {
		err = r.runSteps(r.Capture.Launches[0].Step+1, copies.replacing(memory), values)
	}
	return cmp.Or(err, r.context.Queue.Finish())
}

// launchCaptured takes a snapshot of step i's arguments, and launches the step unless the frame stops before it.
func (r *Runner) launchCaptured(i int, memory []*Memory, values *plan.Values) error {
	s, err := r.takeSnapshot(i, memory, values)
	if err != nil || r.Capture.Mode == kerneldebug.StopBefore {
		return err
	}
	if err := r.launchStep(i, memory, values); err != nil {
		return err
	}

	s.step = r.steps[i] // The launch may have tuned its work-group.
	for _, arg := range s.step.Args {
		if arg.Written() {
			err = cmp.Or(err, s.after.take(r.context, arg.Index, memory[arg.Index]))
		}
	}
	s.ended = err == nil
	return err
}

// takeSnapshot replaces the snapshot of step i, and uses its memory again.
func (r *Runner) takeSnapshot(i int, memory []*Memory, values *plan.Values) (*snapshot, error) {
	id := kerneldebug.LaunchID{Stage: r.Stage, Step: i}
	d := r.Debugger
	s := d.snapshots[id]
	if s == nil {
		s = &snapshot{before: memoryCopies{}, after: memoryCopies{}, work: memoryCopies{}}
		d.snapshots[id] = s
	}

	s.step = r.steps[i]
	s.values = values.Clone()
	program := r.programs[s.step.Node]
	s.source = program.Source
	s.kernel = program.signatureOf(s.step.Kernel)
	s.ended = false
	if r.states[i].mayReadBorder && readsWidened(&s.step, memory) {
		s.widenedTest = widenedTest(&s.step, memory)
	}

	for _, arg := range s.step.Args {
		if arg.Source != plan.FromResource {
			continue
		}
		if err := s.before.take(r.context, arg.Index, memory[arg.Index]); err != nil {
			s.close()
			delete(d.snapshots, id)
			return nil, err
		}
	}
	return s, nil
}

// freshMemory returns the memory for one of the debugger's launches, by resource, in the state from before the real launch.
func (s *snapshot) freshMemory(c *Context) (memory []*Memory, err error) {
	for _, arg := range s.step.Args {
		if arg.Source != plan.FromResource {
			continue
		}
		memory = append(memory, make([]*Memory, max(arg.Index+1-len(memory), 0))...)
		memory[arg.Index] = s.before[arg.Index]
		switch {
		case arg.Type.Access == "write_only": // Nothing can read what it holds.
			err = cmp.Or(err, s.work.allocate(c, arg.Index, memory[arg.Index]))
		case arg.Written():
			err = cmp.Or(err, s.work.take(c, arg.Index, memory[arg.Index]))
		}
	}
	return s.work.replacing(memory), err
}

// layoutOf returns the layout of a memory argument.
func (s *snapshot) layoutOf(arg *plan.Arg) plan.Layout {
	return s.before[arg.Index].layout
}
