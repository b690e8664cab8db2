package plan

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/binding"
	"example.com/kernelscope/internal/pixel"
)

// Request is a chain and the device that will run it.
type Request struct {
	Inputs []Layout
	Nodes  []Node
	Size   pixel.Size
	Format pixel.Format // between nodes
	Result pixel.Format
	Device Device
}

// Node is a bound node with an identity that outlasts reloads.
type Node struct {
	*binding.Node
	ID int
}

// Device is what the planner must know of an OpenCL device.
type Device struct {
	Name     string
	GPU      bool
	Formats  []pixel.Format
	MaxImage pixel.Size
	MaxBytes int // of one allocation
}

// none is the index of no resource.
const none = -1

type planner struct {
	Request
	plan    Plan
	inputs  map[int]int // input number to resource
	free    []int       // scratch resources whose contents nothing needs any more
	picture int         // the chain's picture so far
}

// Make plans a frame. The request has at least one node.
func Make(r Request) (*Plan, error) {
	p := planner{Request: r, inputs: map[int]int{}, picture: none}
	p.plan.Stages = []Stage{{}}
	for n, node := range r.Nodes {
		for i, pass := range node.Passes {
			last := i == len(node.Passes)-1
			to := target{format: pixel.RGBA32F} // between passes, whatever the format between nodes
			if last {
				to = target{r.Format, n == len(r.Nodes)-1}
			}
			add := p.addPictures
			if pass.Scene != nil {
				add = p.addScene
			}
			if err := add(n, pass, to); err != nil {
				return nil, err
			}
		}
	}
	if err := p.checkInputsUsed(); err != nil {
		return nil, err
	}
	p.plan.Result = p.picture
	p.plan.Stages = slices.DeleteFunc(p.plan.Stages, func(s Stage) bool { return len(s.Steps) == 0 })
	p.markUses()
	return &p.plan, p.checkLimits()
}

// target is where a pass should leave its picture.
type target struct {
	format pixel.Format
	result bool
}

func (p *planner) add(r Resource) int {
	p.plan.Resources = append(p.plan.Resources, r)
	return len(p.plan.Resources) - 1
}

func (p *planner) layout(resource int) Layout { return p.plan.Resources[resource].Layout }

func (p *planner) stage() *Stage { return &p.plan.Stages[len(p.plan.Stages)-1] }

// scratch returns memory for an intermediate picture, used again where it can be.
func (p *planner) scratch(layout Layout) int {
	for i, resource := range p.free {
		if p.layout(resource) == layout {
			p.free = slices.Delete(p.free, i, i+1)
			return resource
		}
	}
	return p.add(Resource{Name: "an intermediate picture", Layout: layout})
}

// done gives a resource's memory to later steps. GL's own targets are kept apart, so that they alone are shared.
func (p *planner) done(resources ...int) {
	for _, resource := range resources {
		if resource == none || slices.Contains(p.free, resource) {
			continue
		}
		if r := p.plan.Resources[resource]; r.Life == Scratch && !r.GL {
			p.free = append(p.free, resource)
		}
	}
}

func (p *planner) result() int {
	return p.add(Resource{Name: "the output", Life: Result, GL: true, Layout: Layout{Size: p.Size, Format: p.Result}})
}

// input returns a pass's nth input: the picture so far, then the further files.
func (p *planner) input(n int) int {
	if n == 0 && p.picture != none {
		return p.picture
	}
	if n >= len(p.Inputs) {
		return none
	}
	if _, ok := p.inputs[n]; !ok {
		p.inputs[n] = p.add(Resource{Name: fmt.Sprintf("input %d", n+1), Life: Input, Input: n, GL: true, Layout: p.Inputs[n]})
	}
	return p.inputs[n]
}

// checkInputsUsed refuses a further input that would be ignored. The first may be there for its size alone.
func (p *planner) checkInputsUsed() error {
	for n := 1; n < len(p.Inputs); n++ {
		if _, used := p.inputs[n]; !used {
			return fmt.Errorf("%d pictures were given, but no kernel reads picture %d; drop it, or use a kernel with more inputs", len(p.Inputs), n+1)
		}
	}
	return nil
}

func (p *planner) markUses() {
	for s := range p.plan.Stages {
		stage := &p.plan.Stages[s]
		for _, step := range stage.Steps {
			for _, arg := range step.Args {
				if arg.Source != FromResource {
					continue
				}
				r := &p.plan.Resources[arg.Index]
				r.CL = true
				r.Writes = r.Writes || !arg.Type.Const && arg.Type.Access != "read_only" || r.Life == State
				if r.GL && !slices.Contains(stage.Shared, arg.Index) {
					stage.Shared = append(stage.Shared, arg.Index)
				}
			}
		}
	}
}

func (p *planner) checkLimits() error {
	d := p.Device
	for _, r := range p.plan.Resources {
		size := r.Layout.Size
		switch {
		case !r.CL:
		case r.Layout.Storage == Image && (size.W > d.MaxImage.W || size.H > d.MaxImage.H):
			return fmt.Errorf("%s is %v, and the largest image on %s is %v; use a smaller picture or --size", r.Name, size, d.Name, d.MaxImage)
		case r.Layout.Bytes() > d.MaxBytes:
			return fmt.Errorf("%s takes %d MiB, and the largest allocation on %s is %d MiB; use a smaller --size or --format",
				r.Name, r.Layout.Bytes()>>20, d.Name, d.MaxBytes>>20)
		}
	}
	return nil
}

// addStep appends a launch. memory has the resource of each picture or geometry argument.
func (p *planner) addStep(node int, pass binding.Pass, memory []int, domain pixel.Size, unwritten []int) error {
	step := Step{Node: node, Kernel: pass.Kernel.Name, Clear: unwritten}
	if err := step.shape(pass, domain, p.Device); err != nil {
		return err
	}
	for i, arg := range pass.Args {
		constants := map[binding.Role]int{
			binding.Width: domain.W, binding.Height: domain.H, binding.Count: domain.Pixels(), binding.Stride: domain.W * arg.Index,
		}
		a := Arg{Source: sources[arg.Role], Index: memory[i], Type: pass.Kernel.Params[i].Type}
		if a.Source != FromResource {
			a.Index = cmp.Or(constants[arg.Role], arg.Index)
		}
		p.plan.Animated = p.plan.Animated || a.Source == FromFrame || a.Source == FromTime
		p.plan.Pointed = p.plan.Pointed || a.Source == FromMouse
		step.Args = append(step.Args, a)
	}
	p.stage().Steps = append(p.stage().Steps, step)
	return nil
}

// sources omits the roles that take memory: FromResource is zero.
var sources = map[binding.Role]Source{
	binding.Width: FromConstant, binding.Height: FromConstant, binding.Count: FromConstant, binding.Stride: FromConstant,
	binding.Channels: FromConstant,
	binding.Setting:  FromControl, binding.Sampler: FromSampler,
	binding.Frame: FromFrame, binding.Time: FromTime, binding.DT: FromDT, binding.Mouse: FromMouse,
}
