package compute

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/sys/trace"
)

func (r *Runner) launch(i int, memory []*Memory, values *plan.Values) error {
	step := &r.steps[i]
	kernel, lowered, err := r.kernelFor(i, memory)
	if err != nil {
		return err
	}
	if err := r.setArgs(kernel, lowered, step, memory, values); err != nil {
		return err
	}
	compiles := r.Board != nil && !r.launched[kernel] && r.context.Device.IsPoCL()
	r.launched[kernel] = true
	var done *cl.Event
	if r.context.profiling || compiles {
		done = &r.events[i]
	}
	r.Board.SetClockRunning(true)
	if compiles {
		return r.launchFirst(i, kernel, done)
	}
	return r.queue(i, kernel, done)
}

func (r *Runner) setArgs(kernel cl.Kernel, lowered bool, step *plan.Step, memory []*Memory, values *plan.Values) error {
	for n := range step.Args {
		var err error
		switch arg := &step.Args[n]; arg.Source {
		case plan.FromResource:
			var mem cl.Mem
			m := memory[arg.Index]
			mem, err = m.Handle()
			if err == nil && lowered && m.layout.Storage == plan.Image {
				err = kernel.SetBytes(n, flatImage(r.value[:], m))
			} else if err == nil {
				err = kernel.SetMem(n, mem)
			}
		case plan.FromSampler:
			err = kernel.SetSampler(n, r.samplers[arg.Sampling])
		case plan.FromLocal:
			err = kernel.SetLocal(n, arg.Index)
		case plan.FromBytes:
			err = kernel.SetBytes(n, arg.Bytes)
		default:
			err = kernel.SetBytes(n, values.Encode(arg, r.value[:]))
		}
		if err != nil {
			return fmt.Errorf("argument %d: %w", n+1, err)
		}
	}
	return nil
}

func (r *Runner) queue(i int, kernel cl.Kernel, done *cl.Event) error {
	if r.context.profiling {
		r.queued[i] = trace.Now()
	}
	step := &r.steps[i]
	return r.context.Queue.Launch(kernel, step.Dims, step.Global, step.Local, done)
}

// launchFirst keeps off the board's clock the time that PoCL takes to finish compiling a kernel at its first launch.
func (r *Runner) launchFirst(i int, kernel cl.Kernel, done *cl.Event) error {
	queue := r.context.Queue
	if err := queue.Finish(); err != nil {
		return err
	}
	r.Board.SetClockRunning(false)
	defer r.Board.SetClockRunning(true)
	if err := cmp.Or(r.queue(i, kernel, done), queue.Flush()); err != nil {
		return err
	}
	for done.Waiting() {
		time.Sleep(200 * time.Microsecond)
	}
	return nil
}

// explainLaunch adds the shape to a refusal of it that the device's stated limits did not foretell.
func explainLaunch(step *plan.Step, err error) error {
	const invalidGroupSize, invalidItemSize, invalidGlobalSize = -54, -55, -63
	if e, ok := errors.AsType[*cl.Error](err); ok && (e.Code == invalidGroupSize || e.Code == invalidItemSize || e.Code == invalidGlobalSize) {
		return fmt.Errorf("the driver refuses %dx%d work-items in groups of %dx%d, though they are within its stated limits; try a smaller --local or --global: %w",
			step.Global[0], step.Global[1], step.Local[0], step.Local[1], err)
	}
	return err
}
