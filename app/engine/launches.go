package engine

import (
	"fmt"
	"slices"

	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
)

// Launch is one launch of a node's kernel in the loaded plan. It is valid until the next Prepare.
type Launch struct {
	Node   int // The index in Chain.
	Number int // It counts the node's launches from 1.
	Kernel string
	IsInit bool // It runs only in the frames in which the node's state starts.
	// Size is the picture or the grid that the launch covers.
	Size       pixel.Size
	IsGeometry bool
	Arguments  []LaunchArgument

	id     kerneldebug.LaunchID
	source *source.Source
}

// LaunchArgument is an argument that is a buffer or an image.
type LaunchArgument struct {
	Index              int // The index of the kernel's parameter.
	Name               string
	Role               binding.Role
	Written, IsPicture bool
	Size               pixel.Size
	// From is the file or the output of a node from which a picture comes, or nil. If an earlier launch of the same node has made
	// the picture, FromLaunch is that launch's Number instead.
	From       *plan.Wire
	FromLaunch int
}

// Launches lists the launches of the node with an index in Chain, in the order in which they run.
func (e *Engine) Launches(node int) ([]Launch, error) {
	name := e.Labels[node]
	src := e.sources[node]
	switch {
	case e.IsFused(node):
		return nil, fmt.Errorf("%s is fused with other nodes, so it has no launch of its own", name)
	case src.Language == source.GLSL:
		return nil, fmt.Errorf("%s cannot be debugged: %s", name, e.Chain[node].Shader.WhyNotInspected())
	case src.Module != nil:
		return nil, fmt.Errorf("%s is SPIR-V, and only kernels in OpenCL C can be debugged", name)
	}

	var launches []Launch
	origins := map[int]pictureOrigin{}
	for s, stage := range e.Plan.Stages {
		for i := range stage.Steps {
			step := &stage.Steps[i]
			number := 0
			if step.Node == node && step.Kernel != "" {
				number = len(launches) + 1
				launches = append(launches, e.describeLaunch(kerneldebug.LaunchID{Stage: s, Step: i}, number, origins))
			}
			e.followStep(step, number, origins)
		}
		followGLWork(&stage, origins)
	}
	if launches == nil {
		return nil, fmt.Errorf("%s does not run, because the picture does not need it", name)
	}
	return launches, nil
}

func (e *Engine) stepOf(l Launch) *plan.Step { return &e.Plan.Stages[l.id.Stage].Steps[l.id.Step] }

func (e *Engine) describeLaunch(id kerneldebug.LaunchID, number int, origins map[int]pictureOrigin) Launch {
	step := &e.Plan.Stages[id.Stage].Steps[id.Step]
	l := Launch{Node: step.Node, Number: number, Kernel: step.Kernel, IsInit: step.Every != 0, Size: step.Domain, id: id, source: e.sources[step.Node]}
	pass := e.kernels[step.Node].Passes[step.Pass]
	if l.IsInit {
		pass = *e.kernels[step.Node].Init
	}
	l.IsGeometry = pass.Scene != nil

	for i := range step.Args {
		arg := &step.Args[i]
		if arg.Source != plan.FromResource {
			continue
		}
		layout := e.Plan.Resources[arg.Index].Layout
		described := LaunchArgument{
			Index: i, Name: arg.Name, Role: pass.Args[i].Role, Written: arg.Written(), Size: layout.Size,
			IsPicture: layout.Format != pixel.Format{} && !layout.Size.IsVolume(),
		}
		from, known := e.originOf(arg.Index, origins)
		switch {
		case !known || !described.IsPicture || arg.Uninitialized:
		case from.launch > 0:
			described.FromLaunch = from.launch
		default:
			described.From = &from.wire
		}
		l.Arguments = append(l.Arguments, described)
	}
	return l
}

// pictureOrigin is what has made the picture that a resource holds. launch is 0 unless that is a launch of the node in question.
type pictureOrigin struct {
	wire   plan.Wire
	launch int
}

// originOf looks a resource up in the origins of the steps so far.
func (e *Engine) originOf(resource int, origins map[int]pictureOrigin) (pictureOrigin, bool) {
	if r := e.Plan.Resources[resource]; r.Lifetime == plan.Input {
		return pictureOrigin{wire: plan.Wire{Node: plan.FromFile, Index: r.Input}}, true
	}
	from, known := origins[resource]
	return from, known
}

// followStep updates the origins after a step. A copy or a conversion passes on the origin of its source. The steps that seed
// feedback are left out, so a picture of the previous frame has no origin.
func (e *Engine) followStep(step *plan.Step, launch int, origins map[int]pictureOrigin) {
	passOn := func(from, to int) {
		delete(origins, to)
		if source, known := e.originOf(from, origins); known {
			origins[to] = source
		}
	}
	if step.Every != 0 {
		return
	}
	for _, resource := range step.Clear {
		delete(origins, resource)
	}
	if step.Copy != nil {
		passOn(step.Copy[0], step.Copy[1])
	}

	port := 0
	for i := range step.Args {
		arg := &step.Args[i]
		switch {
		case !arg.Written():
		case step.Node <= plan.Converter:
			passOn(step.Args[0].Index, arg.Index)
		case e.Plan.Resources[arg.Index].Layout.Format != pixel.Format{} && e.Plan.Resources[arg.Index].Lifetime != plan.Input:
			origins[arg.Index] = pictureOrigin{plan.Wire{Node: step.Node, Index: min(port, len(e.kernels[step.Node].Outputs)-1)}, launch}
			port++
		}
	}
}

// followGLWork updates the origins after a stage's draw and shaders.
func followGLWork(stage *plan.Stage, origins map[int]pictureOrigin) {
	if stage.Draw != nil {
		origins[stage.Draw.Target] = pictureOrigin{wire: plan.Wire{Node: stage.Steps[len(stage.Steps)-1].Node}}
	}
	for _, dispatch := range stage.Shaders {
		for _, arg := range dispatch.Args {
			if arg.Written() {
				origins[arg.Index] = pictureOrigin{wire: plan.Wire{Node: dispatch.Node}}
			}
		}
	}
}

// LaunchOfLine returns the last of a node's launches whose kernel reaches a line. If none does it returns the last of all, of
// which a question about the line will get the reason. It may run clang, and is safe on any goroutine.
func (e *Engine) LaunchOfLine(launches []Launch, path string, line int) (Launch, error) {
	last := launches[len(launches)-1]
	if !slices.ContainsFunc(launches, func(l Launch) bool { return l.Kernel != last.Kernel }) {
		return last, nil
	}
	kernels, err := e.Bridge.CL.KernelsWithLine(last.source, path, line)
	for _, l := range slices.Backward(launches) {
		if slices.Contains(kernels, l.Kernel) {
			return l, nil
		}
	}
	return last, err
}
