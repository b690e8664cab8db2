package compute

import (
	"cmp"
	"slices"
	"time"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
)

const (
	tuningRounds = 3
	// tuningBudget is the device time after which no further trial starts.
	tuningBudget = 60 * time.Millisecond
)

// try returns each shape's best time, or nil if there is no room for the copies.
func (r *Runner) try(shapes []plan.Step, memory []*Memory, values *plan.Values) (times []time.Duration, err error) {
	c := r.context
	step := &shapes[0]
	if c.tuner.queue == (cl.Queue{}) {
		c.tuner.queue, err = c.CL.NewQueue(c.Device, true)
		if err != nil {
			return nil, err
		}
	}
	stand := slices.Clone(memory)
	defer func() {
		for n, m := range stand {
			if m != memory[n] && !Faulted(err) {
				m.Close()
			}
		}
	}()
	for _, arg := range step.Args {
		if arg.Written() && stand[arg.Index] == memory[arg.Index] {
			m, noRoom := c.standIn(memory[arg.Index], memory[arg.Index].layout)
			if noRoom != nil {
				return nil, nil //nolint:nilerr // the launch itself may still fit
			}
			stand[arg.Index] = m
		}
	}
	kernel := r.kernels[kernelName{step.Node, step.Kernel}]
	if err := r.setArgs(kernel, false, step, stand, values); err != nil {
		return nil, err
	}
	times = make([]time.Duration, len(shapes))
	for n, spent := 0, time.Duration(0); n < tuningRounds*len(shapes) && spent < tuningBudget; n++ {
		at := n % len(shapes)
		took, err := r.trial(kernel, &shapes[at], memory, stand, n == 0)
		if outOfMemory(err) { // NVIDIA allocates on first use
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		spent += took
		if took > 0 {
			times[at] = min(cmp.Or(times[at], took), took)
		}
	}
	return times, nil
}

// trial times one launch, from the contents that the real one will find. A shape that the driver refuses takes no time.
func (r *Runner) trial(kernel cl.Kernel, step *plan.Step, memory, stand []*Memory, first bool) (time.Duration, error) {
	c := r.context
	for _, arg := range step.Args {
		if arg.Written() && (first || arg.Type.Pointer) {
			if err := c.copy(memory[arg.Index], stand[arg.Index]); err != nil {
				return 0, err
			}
		}
	}
	if err := c.Queue.Finish(); err != nil {
		return 0, err
	}
	var done cl.Event
	defer done.Close()
	r.Board.SetClockRunning(true)
	c.tuner.trials++
	if refused := c.tuner.queue.Launch(kernel, step.Dims, step.Global, step.Local, &done); refused != nil {
		return 0, nil //nolint:nilerr // if it is the planned shape, the real launch will say so
	}
	if err := c.tuner.queue.Finish(); err != nil {
		return 0, err
	}
	took, _ := done.Duration()
	return took, nil
}
