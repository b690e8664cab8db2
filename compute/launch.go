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

// launch chooses the kernel for step i, sets its arguments, and queues it.
func (r *Runner) launch(i int, memory []*Memory, values *plan.Values) error {
	step := &r.steps[i]
	kernel, lowered, err := r.kernelFor(i, memory)
	if err != nil {
		return err
	}
	if table := r.guardsOf(i, lowered); table != nil && r.isProven(i, table, lowered, values) && r.lightRunner(i) != nil {
		return r.light.launch(i, memory, values)
	}
	if err := cmp.Or(r.setArgs(kernel, lowered, step, memory, values), r.setGuardArgs(i, kernel, lowered, memory)); err != nil {
		return err
	}
	r.warnIfUnguarded(i)
	return r.enqueue(i, kernel, launchBatch{global: step.Global})
}

// enqueue queues a part of step i's launch, or all of it, with a kernel whose arguments are set.
func (r *Runner) enqueue(i int, kernel cl.Kernel, b launchBatch) error {
	compiles := r.Status != nil && !r.launched[kernel] && r.context.Device.IsPoCL()
	r.launched[kernel] = true
	var done *cl.Event
	if r.context.profiling || compiles {
		done = &r.events[i]
	}
	r.Status.SetClockRunning(true)
	if compiles {
		return r.launchFirst(i, kernel, b, done)
	}
	return r.submit(i, kernel, b, done)
}

// setArgs sets all of a kernel's arguments. A lowered kernel takes each 2D image as a struct.
func (r *Runner) setArgs(kernel cl.Kernel, lowered bool, step *plan.Step, memory []*Memory, values *plan.Values) error {
	for n := range step.Args {
		var err error
		arg := &step.Args[n]
		switch arg.Source {
		case plan.FromResource:
			var mem cl.Mem
			m := memory[arg.Index]
			mem, err = m.Handle()
			if err == nil && lowered && isLowerable(m.layout) {
				err = kernel.SetBytes(n, encodeLoweredImage(r.value, m))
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
			err = kernel.SetBytes(n, values.Encode(arg, r.value))
		}
		if err != nil {
			return fmt.Errorf("argument %d: %w", n+1, err)
		}
	}
	return nil
}

func (r *Runner) submit(i int, kernel cl.Kernel, b launchBatch, done *cl.Event) error {
	if r.context.profiling {
		r.queued[i] = trace.Now()
	}
	step := &r.steps[i]
	return r.context.Queue.LaunchAt(kernel, step.Dims, b.offset, b.global, step.Local, done)
}

// launchFirst makes the first launch of a kernel on PoCL, which finishes compiling the kernel only then. It stops the
// status page's clock until the kernel has started, so that compiling does not count towards the timeout.
func (r *Runner) launchFirst(i int, kernel cl.Kernel, b launchBatch, done *cl.Event) error {
	queue := r.context.Queue
	if err := queue.Finish(); err != nil {
		return err
	}
	r.Status.SetClockRunning(false)
	defer r.Status.SetClockRunning(true)
	if err := cmp.Or(r.submit(i, kernel, b, done), queue.Flush()); err != nil {
		return err
	}
	for done.Waiting() {
		time.Sleep(200 * time.Microsecond)
	}
	return nil
}

// explainLaunch adds the global and local sizes to an error by which the driver refuses them. The planner has already
// checked those sizes against the limits that the device states.
func explainLaunch(step *plan.Step, err error) error {
	const (
		invalidGroupSize  = -54
		invalidItemSize   = -55
		invalidGlobalSize = -63
	)
	e, ok := errors.AsType[*cl.Error](err)
	if ok && (e.Code == invalidGroupSize || e.Code == invalidItemSize || e.Code == invalidGlobalSize) {
		return fmt.Errorf("the driver refuses %v work-items in groups of %v, though they are within its stated limits; try a smaller --local or --global: %w",
			step.Global, step.Local, err)
	}
	return err
}
