package compute

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/audit"
	"example.com/kernelscope/internal/child"
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/plan"
	"example.com/kernelscope/internal/trace"
)

// Runner launches the steps of one stage, frame after frame, without allocating.
type Runner struct {
	// Board, if there is one, is told which kernel runs, and its clock is started. That takes a wait between nodes.
	Board *child.Board
	// Found, if set, has the nodes' kernels checked, which is slow and waits for each.
	Found func(audit.Finding)

	entered  kernelName
	launched map[cl.Kernel]bool
	context  *Context
	steps    []plan.Step
	kernels  map[kernelName]cl.Kernel // shared by the rounds of a repeated node
	programs map[int]*Program         // by Step.Node
	samplers map[pixel.Sampling]cl.Sampler
	events   []cl.Event
	queued   []time.Duration // by step, on the host's clock
	tuned    []bool          // by step
	value    [128]byte       // room for a double16

	flat        []flatStep // by step
	flatKernels map[flatName]cl.Kernel
	spent       time.Duration // in runs that compiled nothing
}

type kernelName struct {
	node int
	name string
}

// NewRunner readies steps. program returns the program of a step's node.
func (c *Context) NewRunner(steps []plan.Step, program func(node int) (*Program, error)) (*Runner, error) {
	r := &Runner{
		context: c, steps: slices.Clone(steps), tuned: make([]bool, len(steps)), events: make([]cl.Event, len(steps)), queued: make([]time.Duration, len(steps)),
		kernels: map[kernelName]cl.Kernel{}, programs: map[int]*Program{}, launched: map[cl.Kernel]bool{}, samplers: map[pixel.Sampling]cl.Sampler{},
		flat: make([]flatStep, len(steps)), flatKernels: map[flatName]cl.Kernel{},
	}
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
		r.programs[step.Node] = p
		r.kernels[name], err = p.newKernel(step.Kernel)
	}
	return err
}

// Run queues the frame's steps and does not wait. memory is indexed as the plan's resources are.
func (r *Runner) Run(memory []*Memory, values *plan.Values) error {
	r.entered = kernelName{}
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
		if err := r.enter(step); err != nil {
			return err
		}
		if err := r.tune(i, memory, values); err != nil {
			return fmt.Errorf("trying work-groups for %s: %w", step.Kernel, err)
		}
		launch := (*Runner).launch
		if r.Found != nil && step.Node > plan.Converter {
			launch = (*Runner).launchChecked
		}
		if err := launch(r, i, memory, values); err != nil {
			return fmt.Errorf("kernel %s: %w", step.Kernel, explainLaunch(step, err))
		}
	}
	return nil
}

// RunToEnd is Run and a wait, after which the board's clock stands and all that kernels have printed is out.
func (r *Runner) RunToEnd(memory []*Memory, values *plan.Values) error {
	defer cl.FlushPrints()
	defer r.Board.Clock(false)
	start, known := time.Now(), len(r.launched)
	// After a fault NVIDIA's clWaitForEvents would never return.
	err := cmp.Or(r.Run(memory, values), r.context.Queue.Finish())
	if len(r.launched) == known {
		r.spent += time.Since(start)
	}
	return err
}

// enter waits for the kernel before, so that the board names the one to blame. On a GPU a node's passes count as one.
func (r *Runner) enter(step *plan.Step) error {
	name := kernelName{step.Node, step.Kernel}
	if r.Board == nil || step.Node <= plan.Converter || name == r.entered {
		return nil
	}
	if r.entered != (kernelName{}) {
		if r.context.Device.GPU && r.entered.node == step.Node {
			return nil
		}
		if err := r.context.Queue.Finish(); err != nil {
			return err
		}
	}
	r.entered = name
	r.Board.Post("kernel " + step.Kernel + " (" + step.Place + ")")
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
	r.Board.Clock(true)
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
			if mem, err = m.Handle(); err == nil && lowered && m.layout.Storage == plan.Image {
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
	r.Board.Clock(false)
	defer r.Board.Clock(true)
	if err := cmp.Or(r.queue(i, kernel, done), queue.Flush()); err != nil {
		return err
	}
	for done.Waiting() {
		time.Sleep(200 * time.Microsecond)
	}
	return nil
}

// Close frees the kernels, samplers and events.
func (r *Runner) Close() {
	for _, kernel := range r.kernels {
		kernel.Close()
	}
	for _, sampler := range r.samplers {
		sampler.Close()
	}
	for _, kernel := range r.flatKernels {
		kernel.Close()
	}
	clear(r.flatKernels)
	clear(r.kernels)
	clear(r.samplers)
	for i := range r.events {
		r.events[i].Close()
	}
}
