package compute

import (
	"cmp"
	"slices"
	"time"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
)

const (
	// tuningRounds is how often each shape is timed, if the budget allows.
	tuningRounds = 3
	// tuningBudget is the device time after which no further trial starts.
	tuningBudget = 60 * time.Millisecond
)

// timeShapes returns the best time of each shape, or nil if there is no room for scratch copies of the step's outputs.
func (r *Runner) timeShapes(i int, shapes []plan.Step, memory []*Memory, values *plan.Values) (times []time.Duration, err error) {
	c := r.context
	step := &shapes[0]
	if c.tuner.queue == (cl.Queue{}) {
		c.tuner.queue, err = c.CL.NewQueue(c.Device, true)
		if err != nil {
			return nil, err
		}
	}

	scratch := slices.Clone(memory)
	defer func() {
		for n, m := range scratch {
			if m != memory[n] && !Faulted(err) {
				m.Close()
			}
		}
	}()
	for _, arg := range step.Args {
		if arg.Written() && scratch[arg.Index] == memory[arg.Index] {
			m, noRoom := c.allocateLike(memory[arg.Index], memory[arg.Index].layout)
			if noRoom != nil {
				return nil, nil //nolint:nilerr // the launch itself may still fit
			}
			scratch[arg.Index] = m
		}
	}

	kernel := r.kernels[kernelKey{step.Node, step.Kernel}]
	if err := cmp.Or(r.setArgs(kernel, false, step, scratch, values), r.setGuardArgs(i, kernel, false, scratch)); err != nil {
		return nil, err
	}
	times = make([]time.Duration, len(shapes))
	var spent time.Duration
	for n := 0; n < tuningRounds*len(shapes) && spent < tuningBudget; n++ {
		at := n % len(shapes)
		took, err := r.timeLaunch(kernel, &shapes[at], memory, scratch, n == 0)
		if outOfMemory(err) { // NVIDIA allocates memory only on its first use
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		spent += took
		if took > 0 {
			times[at] = min(cmp.Or(times[at], took), took)
		}
	}
	return times, nil
}

// timeLaunch times one launch on scratch memory, which starts with the contents that the real launch will find.
// It returns zero for a shape that the driver refuses.
func (r *Runner) timeLaunch(kernel cl.Kernel, step *plan.Step, memory, scratch []*Memory, first bool) (time.Duration, error) {
	c := r.context
	for _, arg := range step.Args {
		if arg.Written() && (first || arg.Type.Pointer) {
			if err := c.copy(memory[arg.Index], scratch[arg.Index]); err != nil {
				return 0, err
			}
		}
	}
	if err := c.Queue.Finish(); err != nil {
		return 0, err
	}

	var done cl.Event
	defer done.Close()
	r.Status.SetClockRunning(true)
	c.tuner.trials++
	if refused := c.tuner.queue.LaunchAt(kernel, step.Dims, [3]int{}, step.Global, step.Local, &done); refused != nil {
		return 0, nil //nolint:nilerr // if it is the planned shape, the real launch will say so
	}
	if err := c.tuner.queue.Finish(); err != nil {
		return 0, err
	}
	took, _ := done.Duration()
	return took, nil
}
