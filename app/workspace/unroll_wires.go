package workspace

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/graph/plan"
)

// pictureSource is an output of a kernel's instance, or an input file.
type pictureSource struct {
	maker    *NodeInstance // nil for a file
	index    int           // Which output, or which file.
	previous bool
}

func (p pictureSource) wire() plan.Wire {
	wire := plan.Wire{Node: plan.FromFile, Index: p.index, Previous: p.previous}
	if p.maker != nil {
		wire.Node = p.maker.index
	}
	return wire
}

// pictureSearch follows one wire through bypassed nodes, rounds and sub-pipelines, to the kernel or the file at its start.
type pictureSearch struct {
	scope  *pipelineScope
	reader *NodeInstance // The instance whose wire is followed, or nil for an output of the scope's pipeline.
	ref    pipelinefile.Ref
}

// find returns the picture that the search's ref names.
func (s pictureSearch) find() (pictureSource, error) {
	place := s.ref.Place
	previous := false
	for range 4 * maxInstances {
		previous = previous || s.ref.Previous
		found, done, err := s.step()
		if done || err != nil {
			found.previous = previous
			return found, err
		}
	}
	return pictureSource{}, AtPlace(place, fmt.Errorf("%v only leads back to itself, so no kernel makes it", s.ref))
}

// step either finds the picture, or moves the search one wire nearer to it.
func (s *pictureSearch) step() (found pictureSource, done bool, err error) {
	maker := s.maker()
	if maker == nil {
		return s.stepToInput()
	}

	n := maker.Node
	if !n.Runs() {
		through, ok := n.passThrough(s.ref)
		if !ok {
			return found, true, AtPlace(n.Spec.Places["bypass"], fmt.Errorf("%s does not run, and has no input to pass on in its place", n.Label()))
		}
		*s = pictureSearch{scope: s.scope, reader: maker, ref: through}
		return found, false, nil
	}

	port := 0
	if s.ref.Port != "" {
		port = slices.Index(n.Kernel.Outputs, s.ref.Port)
	}
	switch {
	case port < 0:
		return found, true, noSuchOutput(s.ref, n)
	case n.Pipeline != nil:
		*s = pictureSearch{scope: maker.calls[len(maker.calls)-1], ref: n.Pipeline.outputs[port]}
		return found, false, nil
	}
	return pictureSource{maker: maker, index: port}, true, nil
}

func noSuchOutput(ref pipelinefile.Ref, n *Node) error {
	return fmt.Errorf("%s: %s has no output %q; it has %s", ref.Place, n.Kernel.Name, ref.Port, strings.Join(n.Kernel.Outputs, ", "))
}

// maker returns the instance that the search's ref names, or nil if the ref names no node. If the reader's group carries
// another picture in place of that one, it changes the ref.
func (s *pictureSearch) maker() *NodeInstance {
	if s.ref.Name == "" {
		return s.reader
	}
	if s.reader != nil && !s.ref.Previous {
		if by, step := s.scope.pipeline.carried(s.reader.Node, s.ref); step != 0 {
			rounds := s.scope.instances[by.Name]
			if round := s.reader.round + step; round >= 0 && round < len(rounds) {
				s.ref = by
				return rounds[round]
			}
		}
	}
	return s.scope.instanceFor(s.reader, s.ref.Name)
}

// instanceFor returns the instance of the named node that a reader sees, or nil. Within a group that is the reader's own
// round. From outside it is the round that ends last.
func (s *pipelineScope) instanceFor(reader *NodeInstance, name string) *NodeInstance {
	rounds := s.instances[name]
	switch {
	case rounds == nil:
		return nil
	case reader != nil && len(rounds) > 1 && reader.Node.Spec.Group == rounds[0].Node.Spec.Group:
		return rounds[reader.round]
	case len(rounds) == 1 || s.pipeline.followsNextRound(rounds[0].Node):
		return rounds[0]
	}
	return rounds[len(rounds)-1]
}

// stepToInput is step for a ref that names an input of the scope's pipeline. In a sub-pipeline that repeats, each output
// becomes the next round's input of the same number.
func (s *pictureSearch) stepToInput() (found pictureSource, done bool, err error) {
	pipeline := s.scope.pipeline
	input := slices.Index(pipeline.InputNames, s.ref.Name)
	caller := s.scope.caller
	switch {
	case input < 0:
		return found, true, fmt.Errorf("%s: it needs the node %q", s.ref.Place, s.ref.Name)
	case caller == nil:
		return pictureSource{index: input}, true, nil
	case s.scope.call > 0 && input < len(pipeline.outputs):
		*s = pictureSearch{scope: caller.calls[s.scope.call-1], ref: pipeline.outputs[input]}
	case input >= len(caller.Node.Spec.Inputs):
		const message = "%s needs picture %d for %s; add it to the node's inputs, or give it with -i FILE"
		return found, true, AtPlace(caller.Node.Spec.Place, fmt.Errorf(message, caller.Node.Kernel.Name, input+1, s.ref.Name))
	default:
		*s = pictureSearch{scope: caller.scope, reader: caller, ref: caller.Node.Spec.Inputs[input]}
	}
	return found, false, nil
}

// find returns the picture that a ref of the instance's node names.
func (i *NodeInstance) find(ref pipelinefile.Ref) (pictureSource, error) {
	return pictureSearch{scope: i.scope, reader: i, ref: ref}.find()
}

// runsKernel reports whether the instance becomes a node of the plan.
func (i *NodeInstance) runsKernel() bool {
	return i.Node.Runs() && i.Node.Pipeline == nil && i != i.scope.published
}

// connect finds the pictures that the instances of an explicit graph read, sorts the instances, and makes the request's
// nodes. It returns the wires of the viewed picture, or else of the outputs.
func (u *UnrolledGraph) connect() (outputs []plan.Wire, err error) {
	kernels := slices.DeleteFunc(slices.Clone(u.all), func(i *NodeInstance) bool { return !i.runsKernel() })
	for _, instance := range kernels {
		if err := instance.findPictures(); err != nil {
			return nil, err
		}
	}
	for _, instance := range kernels {
		if err := u.addInOrder(instance); err != nil {
			return nil, err
		}
	}
	for _, instance := range u.Instances {
		u.Request.Nodes = append(u.Request.Nodes, instance.wiredPlanNode())
	}

	refs := u.workspace.outputs
	if viewed := u.workspace.viewed; viewed != nil {
		refs = []pipelinefile.Ref{*viewed}
	}
	for _, ref := range refs {
		output, err := pictureSearch{scope: u.root, ref: ref}.find()
		if err != nil {
			return nil, err
		}
		outputs = append(outputs, output.wire())
	}
	return outputs, nil
}

func (i *NodeInstance) findPictures() error {
	spec := &i.Node.Spec
	for _, ref := range i.Node.usedInputs() {
		input, err := i.find(ref)
		if err != nil {
			return err
		}
		i.inputs = append(i.inputs, input)
	}

	var seedErr, sizeErr error
	if spec.Seed != nil {
		i.seed = new(pictureSource)
		*i.seed, seedErr = i.find(*spec.Seed)
	}
	if spec.Relative.Of.Name != "" {
		i.sizeOf = new(pictureSource)
		*i.sizeOf, sizeErr = i.find(spec.Relative.Of)
	}
	return cmp.Or(seedErr, sizeErr)
}

// beingSorted is the index of an instance while addInOrder adds the instances that it reads.
const beingSorted = -2

// addInOrder appends an instance to Instances, after all that it reads in the same frame.
func (u *UnrolledGraph) addInOrder(instance *NodeInstance) error {
	switch {
	case instance.index == beingSorted:
		n := instance.Node
		return AtPlace(n.Spec.Place, fmt.Errorf("%s needs its own picture, through the rounds of a group; a node that the rounds "+
			"both feed and read must be in the group, and a picture must not be carried both ways", n.Label()))
	case instance.index >= 0:
		return nil
	}

	instance.index = beingSorted
	reads := slices.DeleteFunc(slices.Clone(instance.inputs), func(p pictureSource) bool { return p.previous })
	for _, optional := range []*pictureSource{instance.seed, instance.sizeOf} {
		if optional != nil {
			reads = append(reads, *optional)
		}
	}
	for _, read := range reads {
		if read.maker == nil {
			continue
		}
		if err := u.addInOrder(read.maker); err != nil {
			return err
		}
	}
	instance.index = len(u.Instances)
	u.Instances = append(u.Instances, instance)
	return nil
}

func (i *NodeInstance) wiredPlanNode() plan.Node {
	node := i.planNode()
	node.Wires = []plan.Wire{}
	for _, input := range i.inputs {
		node.Wires = append(node.Wires, input.wire())
	}
	if i.seed != nil {
		node.Seed = new(i.seed.wire())
	}
	if i.sizeOf != nil {
		node.SizeOf = new(i.sizeOf.wire())
	}
	return node
}

// connectImplicitly is connect for a graph that is not explicit, which has one instance of each node.
func (u *UnrolledGraph) connectImplicitly() ([]plan.Wire, error) {
	wirings, outputs, err := u.workspace.implicitWires()
	if err != nil {
		return nil, err
	}
	u.Instances = u.all[1:] // The first instance is that of the published controls.
	for i, instance := range u.Instances {
		instance.index = i
		node := instance.planNode()
		node.Wires = wirings[i].inputs
		node.Seed = wirings[i].seed
		u.Request.Nodes = append(u.Request.Nodes, node)
	}
	return outputs, nil
}
