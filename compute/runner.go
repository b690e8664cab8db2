package compute

import (
	"fmt"
	"time"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/binding"
	"example.com/kernelscope/internal/plan"
)

// Runner launches the steps of one stage, frame after frame, without allocating.
type Runner struct {
	context *Context
	steps   []plan.Step
	kernels []cl.Kernel
	events  []cl.Event
	value   [128]byte // room for a double16
}

// NewRunner readies steps. program returns the program of a step's node.
func (c *Context) NewRunner(steps []plan.Step, program func(node int) (*Program, error)) (*Runner, error) {
	r := &Runner{context: c, steps: steps, kernels: make([]cl.Kernel, len(steps)), events: make([]cl.Event, len(steps))}
	for i, step := range steps {
		p, err := program(step.Node)
		if err == nil {
			r.kernels[i], err = p.CL.NewKernel(step.Kernel)
		}
		if err != nil {
			r.Close()
			return nil, err
		}
	}
	return r, nil
}

// Run queues the steps and does not wait. memory is indexed as the plan's resources are.
func (r *Runner) Run(memory []*Memory, values *plan.Values) error {
	for i := range r.steps {
		if err := r.launch(i, memory, values); err != nil {
			return fmt.Errorf("kernel %s: %w", r.steps[i].Kernel, err)
		}
	}
	return nil
}

func (r *Runner) launch(i int, memory []*Memory, values *plan.Values) error {
	step, kernel := &r.steps[i], r.kernels[i]
	for _, resource := range step.Clear {
		if err := r.context.Zero(memory[resource]); err != nil {
			return err
		}
	}
	for n := range step.Args {
		var err error
		switch arg := &step.Args[n]; arg.Source {
		case plan.FromResource:
			var mem cl.Mem
			if mem, err = memory[arg.Index].Handle(); err == nil {
				err = kernel.SetMem(n, mem)
			}
		case plan.FromSampler:
			err = kernel.SetSampler(n, r.context.sampler)
		default:
			err = kernel.SetBytes(n, r.encode(step.Node, arg, values))
		}
		if err != nil {
			return fmt.Errorf("argument %d: %w", n+1, err)
		}
	}
	var done *cl.Event
	if r.context.profiling {
		done = &r.events[i]
	}
	return r.context.Queue.Launch(kernel, step.Dims, step.Global, step.Local, done)
}

func (r *Runner) encode(node int, arg *plan.Arg, values *plan.Values) []byte {
	numbers := []float64{float64(arg.Index)}
	switch arg.Source {
	case plan.FromControl:
		numbers = values.Controls[node][arg.Index]
	case plan.FromFrame:
		numbers[0] = float64(values.Frame)
	case plan.FromTime:
		numbers[0] = values.Time
	case plan.FromDT:
		numbers[0] = values.DT
	case plan.FromMouse:
		numbers = values.Mouse[:]
	default:
	}
	bytes := r.value[:arg.Type.Bytes()]
	binding.Encode(bytes, arg.Type, numbers)
	return bytes
}

// Duration is the device's time for a step of the last finished run, on a profiling context.
func (r *Runner) Duration(step int) (time.Duration, bool) { return r.events[step].Duration() }

// Close frees the kernels and events.
func (r *Runner) Close() {
	for i := range r.steps {
		r.kernels[i].Close()
		r.events[i].Close()
	}
}
