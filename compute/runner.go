package compute

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/child"
)

// Runner launches the steps of one stage, frame after frame, without allocating.
type Runner struct {
	// Status, if not nil, is told which kernel is running, and has its clock started. That costs a wait between nodes.
	Status *child.StatusPage
	// Check turns on the checking of the nodes' kernels, which waits for every kernel.
	Check bool
	// KeepCheckedResults is for tests of the rewriting. It keeps a GPU from running a checked kernel again as usual.
	KeepCheckedResults bool
	// GuardsOnlyWarn makes a write out of bounds a warning, and no GuardError.
	GuardsOnlyWarn bool
	// LightGuards says when guards that an earlier launch has made needless are dropped.
	LightGuards LightBuildPolicy
	// OnFinding, if not nil, is called with each finding of the check, and with each warning of the guards.
	OnFinding func(kernelcheck.Finding)
	// Capture says of which launches Debugger gets a snapshot. Stage is the place of the runner's steps in their plan.
	Capture  kerneldebug.CaptureRequest
	Debugger *Debugger
	Stage    int

	context  *Context
	steps    []plan.Step
	programs map[int]*Program // by Step.Node
	samplers map[pixel.Sampling]cl.Sampler

	// The three builds that a kernel may have. The rounds of a repeated node share their kernels.
	kernels        map[kernelKey]cl.Kernel
	loweredKernels map[loweredKernelKey]cl.Kernel
	borderKernels  map[borderKernelKey]cl.Kernel

	guards          []*guardReport
	light           *Runner // launches the steps whose repeatable accesses have been proven; nil until there is one
	checkedPrograms map[checkedProgramKey]*checkedProgram
	scratch         checkScratch

	// These have one element for each step.
	events []cl.Event
	queued []time.Duration // when the step was queued, on the host's clock
	tuned  []bool
	states []stepState

	announced kernelKey          // the kernel that Status names
	launched  map[cl.Kernel]bool // the kernels that have been launched at least once
	runTime   time.Duration      // the total time of the runs that compiled nothing
	value     []byte             // scratch space for encoding any one argument
}

type kernelKey struct {
	node int
	name string
}

// NewRunner makes the kernels and samplers that the steps need. program returns the program of a step's node.
func (c *Context) NewRunner(steps []plan.Step, program func(node int) (*Program, error)) (*Runner, error) {
	r := c.newRunner(slices.Clone(steps))
	for i, step := range steps {
		if err := r.prepareStep(step, program); err != nil {
			r.Close()
			return nil, err
		}
		r.states[i].mayReadBorder = step.Kernel != "" && mayReadBorder(&step, r.programs[step.Node])
	}
	return r, nil
}

func (c *Context) newRunner(steps []plan.Step) *Runner {
	return &Runner{
		context:         c,
		steps:           steps,
		programs:        map[int]*Program{},
		samplers:        map[pixel.Sampling]cl.Sampler{},
		kernels:         map[kernelKey]cl.Kernel{},
		loweredKernels:  map[loweredKernelKey]cl.Kernel{},
		borderKernels:   map[borderKernelKey]cl.Kernel{},
		checkedPrograms: map[checkedProgramKey]*checkedProgram{},
		events:          make([]cl.Event, len(steps)),
		queued:          make([]time.Duration, len(steps)),
		tuned:           make([]bool, len(steps)),
		states:          make([]stepState, len(steps)),
		launched:        map[cl.Kernel]bool{},
		value:           make([]byte, largestValue(steps)),
	}
}

// largestValue returns the bytes that suffice to encode any argument of the steps.
func largestValue(steps []plan.Step) int {
	bytes := 128 // This holds a double16, and each value that the runner adds itself.
	for i := range steps {
		for _, arg := range steps[i].Args {
			bytes = max(bytes, arg.Type.Bytes())
		}
	}
	return bytes
}

// prepareStep makes the step's samplers and kernel, unless an earlier step has the same ones.
func (r *Runner) prepareStep(step plan.Step, program func(node int) (*Program, error)) error {
	if err := r.prepareSamplers(&step); err != nil {
		return err
	}

	name := kernelKey{step.Node, step.Kernel}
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

func (r *Runner) prepareSamplers(step *plan.Step) (err error) {
	for _, arg := range step.Args {
		if _, made := r.samplers[arg.Sampling]; arg.Source == plan.FromSampler && !made {
			r.samplers[arg.Sampling], err = r.context.CL.NewSampler(samplerDesc(arg.Sampling))
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// Run queues the frame's steps, and does not wait for them to finish. memory is indexed like the plan's resources.
func (r *Runner) Run(memory []*Memory, values *plan.Values) error {
	r.announced = kernelKey{}
	if r.stopsInStage() {
		return r.runOnCopies(memory, values)
	}
	return r.runSteps(len(r.steps), memory, values)
}

// runSteps queues the steps before end.
func (r *Runner) runSteps(end int, memory []*Memory, values *plan.Values) error {
	for i := range end {
		step := &r.steps[i]
		if !values.Runs(step) {
			r.events[i].Close()
			continue
		}

		if err := r.clearAndCopy(step, memory); err != nil {
			return err
		}
		if step.Kernel == "" {
			continue
		}

		if err := r.announce(step); err != nil {
			return err
		}
		launch := (*Runner).launchStep
		if r.captures(i) {
			launch = (*Runner).launchCaptured
		}
		if err := launch(r, i, memory, values); err != nil {
			return err
		}
	}
	return nil
}

// launchStep tunes and launches step i, with checks if they are on.
func (r *Runner) launchStep(i int, memory []*Memory, values *plan.Values) error {
	step := &r.steps[i]
	if err := r.tune(i, memory, values); err != nil {
		return fmt.Errorf("trying work-groups for %s: %w", step.Kernel, err)
	}
	launch := (*Runner).launch
	if r.Check && step.Node > plan.Converter {
		launch = (*Runner).launchChecked
	}
	if err := launch(r, i, memory, values); err != nil {
		return fmt.Errorf("kernel %s: %w", step.Kernel, explainLaunch(step, err))
	}
	return nil
}

// RunToEnd calls Run, waits for the steps, and reads the reports of the guards. Afterwards the status page's clock is stopped, and everything that the
// kernels printed has been flushed.
func (r *Runner) RunToEnd(memory []*Memory, values *plan.Values) error {
	defer cl.FlushPrints()
	defer r.Status.SetClockRunning(false)
	start := time.Now()
	known := len(r.launched)
	// The wait is a clFinish, because after a fault NVIDIA's clWaitForEvents would never return.
	err := cmp.Or(r.Run(memory, values), r.context.Queue.Finish())
	if len(r.launched) == known {
		r.runTime += time.Since(start)
	}
	if err != nil {
		return err
	}
	return r.readGuards()
}

// announce names the step's kernel on the status page. It first waits for the previous kernel, so that a crash is blamed
// on the right one. On a GPU, all the passes of a node count as one kernel.
func (r *Runner) announce(step *plan.Step) error {
	name := kernelKey{step.Node, step.Kernel}
	if r.Status == nil || step.Node <= plan.Converter || name == r.announced {
		return nil
	}
	if r.announced != (kernelKey{}) {
		if r.context.Device.GPU && r.announced.node == step.Node {
			return nil
		}
		if err := r.context.Queue.Finish(); err != nil {
			return err
		}
	}
	r.announced = name
	r.Status.SetActivity("kernel " + step.Kernel + " (" + step.Place + ")")
	return nil
}

// clearAndCopy queues the clears and the copy that come before the step's kernel.
func (r *Runner) clearAndCopy(step *plan.Step, memory []*Memory) error {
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
	for _, kernel := range r.loweredKernels {
		kernel.Close()
	}
	for _, kernel := range r.borderKernels {
		kernel.Close()
	}
	for _, guard := range r.guards {
		guard.memory.Close()
	}
	for _, p := range r.checkedPrograms {
		p.close()
	}
	r.scratch.close()
	r.closeLight()
	r.guards = nil
	clear(r.checkedPrograms)
	clear(r.borderKernels)
	clear(r.loweredKernels)
	clear(r.kernels)
	clear(r.samplers)
	for i := range r.events {
		r.events[i].Close()
	}
}
