package compute

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/child"
)

// Runner launches the steps of one stage, frame after frame, without allocating.
type Runner struct {
	// Board, if there is one, is told which kernel runs, and its clock is started. That takes a wait between nodes.
	Board *child.StatusPage
	// Found, if set, has the nodes' kernels checked, which is slow and waits for each.
	Found func(kernelcheck.Finding)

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

	borderKernels map[borderKernelKey]cl.Kernel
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
		flat: make([]flatStep, len(steps)), flatKernels: map[flatName]cl.Kernel{}, borderKernels: map[borderKernelKey]cl.Kernel{},
	}
	for i, step := range steps {
		if err := r.ready(step, program); err != nil {
			r.Close()
			return nil, err
		}
		r.flat[i].mayReadBorder = step.Kernel != "" && mayReadBorder(&step, r.programs[step.Node])
	}
	return r, nil
}

func (r *Runner) ready(step plan.Step, program func(node int) (*Program, error)) (err error) {
	for _, arg := range step.Args {
		if _, made := r.samplers[arg.Sampling]; arg.Source == plan.FromSampler && !made {
			r.samplers[arg.Sampling], err = r.context.CL.NewSampler(samplerDesc(arg.Sampling))
			if err != nil {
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
	defer r.Board.SetClockRunning(false)
	start := time.Now()
	known := len(r.launched)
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
	r.Board.SetActivity("kernel " + step.Kernel + " (" + step.Place + ")")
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
	for _, kernel := range r.borderKernels {
		kernel.Close()
	}
	clear(r.borderKernels)
	clear(r.flatKernels)
	clear(r.kernels)
	clear(r.samplers)
	for i := range r.events {
		r.events[i].Close()
	}
}
