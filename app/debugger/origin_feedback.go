package debugger

import (
	"fmt"
	"slices"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/pipelinefile"
)

// feedbackOrigin returns the origin of an argument that holds a picture of the previous frame. In a frame in which feedback
// starts, the argument holds the seed instead, and has no such origin.
func (s *Session) feedbackOrigin(argument engine.LaunchArgument) (origin PictureOrigin, found bool) {
	doc := s.deps.Document
	launch, known := s.target.Launch()
	if !known || s.node == nil || !s.node.Runs() || launch.IsInit {
		return origin, false
	}
	if s.node.RestartsAt(doc.Frame) {
		return origin, false
	}

	ref, found := previousPicture(s.node, launch, argument)
	if !found {
		return origin, false
	}
	origin = PictureOrigin{Name: ref.Name, InPreviousFrame: true, view: ref, node: doc.NodeNamed(ref.Name)}
	if origin.node != nil {
		origin.Name = origin.node.Label()
		origin.output = ref.Port
	}
	origin.Name += fmt.Sprint(" in frame ", doc.Frame-1)
	return origin, true
}

// previousPicture names the picture whose previous frame an argument holds, through @bind previous or through a wire.
func previousPicture(node *workspace.Node, launch engine.Launch, argument engine.LaunchArgument) (ref pipelinefile.Ref, found bool) {
	pass, found := passOf(node, launch)
	if !found || argument.Index >= len(pass.Args) {
		return ref, false
	}

	inputs := node.Spec.Inputs
	switch arg := pass.Args[argument.Index]; {
	case !arg.Role.Picture(), arg.Previous != nil && arg.Previous.PassOutput != nil: // No wire names a picture between passes.
		return ref, false
	case arg.Previous != nil && arg.Previous.Output:
		ref = node.Output(arg.Previous.Index)
	case arg.Previous != nil && arg.Previous.Index < len(inputs):
		ref = inputs[arg.Previous.Index]
	case arg.Reads() && arg.Index < len(inputs) && inputs[arg.Index].Previous:
		ref = inputs[arg.Index]
	default:
		return ref, false
	}

	ref.Previous = false
	if ref.Name == "" {
		ref.Name = node.Spec.Name
	}
	return ref, true
}

// passOf returns the first of a node's passes that has a launch's kernel.
func passOf(node *workspace.Node, launch engine.Launch) (pass binding.Pass, found bool) {
	passes := node.Kernel.AllPasses()
	i := slices.IndexFunc(passes, func(p binding.Pass) bool { return p.Kernel.Name == launch.Kernel })
	if i < 0 {
		return pass, false
	}
	return passes[i], true
}
