package compute

import (
	"errors"
	"fmt"
	"time"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/binding"
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/plan"
)

// Runner launches the steps of one stage, frame after frame, without allocating.
type Runner struct {
	context  *Context
	steps    []plan.Step
	kernels  map[kernelName]cl.Kernel // shared by the rounds of a repeated node
	samplers map[pixel.Sampling]cl.Sampler
	events   []cl.Event
	value    [128]byte // room for a double16
}

type kernelName struct {
	node int
	name string
}

// NewRunner readies steps. program returns the program of a step's node.
func (c *Context) NewRunner(steps []plan.Step, program func(node int) (*Program, error)) (*Runner, error) {
	r := &Runner{context: c, steps: steps, kernels: map[kernelName]cl.Kernel{}, samplers: map[pixel.Sampling]cl.Sampler{}, events: make([]cl.Event, len(steps))}
	for _, step := range steps {
		if err := r.ready(step, program); err != nil {
			r.Close()
			return nil, err
		}
	}
	return r, nil
}

func (r *Runner) ready(step plan.Step, program func(node int) (*Program, error)) (err error) {
	for _, arg := range step.Args {
		if _, made := r.samplers[arg.Sampling]; arg.Source == plan.FromSampler && !made {
			if r.samplers[arg.Sampling], err = r.context.CL.NewSamplerFor(arg.Sampling); err != nil {
				return err
			}
		}
	}
	name := kernelName{step.Node, step.Kernel}
	if _, made := r.kernels[name]; made || step.Kernel == "" {
		return nil
	}
	p, err := program(step.Node)
	if err == nil {
		r.kernels[name], err = p.newKernel(step.Kernel)
	}
	return err
}

// Run queues the frame's steps and does not wait. memory is indexed as the plan's resources are.
func (r *Runner) Run(memory []*Memory, values *plan.Values) error {
	for i := range r.steps {
		step := &r.steps[i]
		if !values.Runs(step) {
			r.events[i].Close()
			continue
		}
		if err := r.move(step, memory); err != nil {
			return err
		}
		if step.Kernel == "" {
			continue
		}
		if err := r.launch(i, memory, values); err != nil {
			return fmt.Errorf("kernel %s: %w", step.Kernel, explainLaunch(step, err))
		}
	}
	return nil
}

func (r *Runner) move(step *plan.Step, memory []*Memory) error {
	for _, resource := range step.Clear {
		if err := r.context.Zero(memory[resource]); err != nil {
			return err
		}
	}
	if step.Copy != nil {
		return r.context.copy(memory[step.Copy[0]], memory[step.Copy[1]])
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

func (r *Runner) launch(i int, memory []*Memory, values *plan.Values) error {
	step := &r.steps[i]
	kernel := r.kernels[kernelName{step.Node, step.Kernel}]
	for n := range step.Args {
		var err error
		switch arg := &step.Args[n]; arg.Source {
		case plan.FromResource:
			var mem cl.Mem
			if mem, err = memory[arg.Index].Handle(); err == nil {
				err = kernel.SetMem(n, mem)
			}
		case plan.FromSampler:
			err = kernel.SetSampler(n, r.samplers[arg.Sampling])
		case plan.FromLocal:
			err = kernel.SetLocal(n, arg.Index)
		case plan.FromBytes:
			err = kernel.SetBytes(n, arg.Bytes)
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
	case plan.FromPeriod:
		numbers[0] = values.Period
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

// Close frees the kernels, samplers and events.
func (r *Runner) Close() {
	for _, kernel := range r.kernels {
		kernel.Close()
	}
	for _, sampler := range r.samplers {
		sampler.Close()
	}
	clear(r.kernels)
	clear(r.samplers)
	for i := range r.events {
		r.events[i].Close()
	}
}
