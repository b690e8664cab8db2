package headless

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/graph/binding"
)

// passArgument is a picture or a buffer of one pass, as that pass leaves it. Later passes may reuse the memory, so it is read
// from a snapshot.
type passArgument struct {
	node      *workspace.Node
	result    workspace.ResultFormat
	kernel    string
	number    string // The number of the kernel's launch, or empty for its last launch.
	name      string
	index     int
	isPicture bool

	launch engine.Launch
}

// argumentsOf lists the pictures and buffers of each pass of the node at a place in the chain.
func argumentsOf(n *workspace.Node, place int) (arguments []*passArgument) {
	if n.RunsOnGL() {
		return nil
	}
	for _, pass := range n.EffectiveKernel().AllPasses() {
		for i, arg := range pass.Args {
			if arg.Role.Picture() || arg.Role.Geometry() || arg.Role == binding.Scratch || arg.Role == binding.List {
				arguments = append(arguments, &passArgument{
					node: n, result: resultOfNode(place), kernel: pass.Kernel.Name,
					name: pass.Kernel.Params[i].Name, index: i, isPicture: arg.Role.Picture(),
				})
			}
		}
	}
	return arguments
}

// fullName returns the name by which --buffer finds the argument in any pipeline.
func (a *passArgument) fullName() string {
	if len(a.node.EffectiveKernel().AllPasses()) == 1 {
		return a.node.Label() + "." + a.name
	}
	return a.node.Label() + "." + a.kernel + "." + a.name
}

// findArguments returns what a name of the form [NODE.][PASS.]ARG may mean, at most one argument for each node.
func findArguments(w *workspace.Workspace, name string) []*passArgument {
	qualifier, argument := cutAtLastDot(name)
	node, pass := cutAtLastDot(qualifier)
	readings := []struct{ node, pass string }{{node, pass}, {qualifier, ""}}
	if node == "" && isNumber(pass) { // A number on its own counts nodes.
		readings = readings[1:]
	}

	for _, reading := range readings {
		var found []*passArgument
		for _, place := range nodesNamed(w, reading.node) {
			if a := findArgument(w.Chain()[place], place, reading.pass, argument); a != nil {
				found = append(found, a)
			}
		}
		if found != nil {
			return found
		}
	}
	return nil
}

// findArgument returns the named argument of a pass, or of the last pass that has it if pass is empty. It may return nil.
// Only a plan numbers the launches, so chooseLaunch checks a pass that is a number.
func findArgument(n *workspace.Node, place int, pass, name string) *passArgument {
	for _, a := range slices.Backward(argumentsOf(n, place)) {
		switch {
		case a.name != name:
		case pass == "" || pass == a.kernel:
			return a
		case isNumber(pass):
			a.number = pass
			return a
		}
	}
	return nil
}

func cutAtLastDot(name string) (before, after string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], name[dot+1:]
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func (a *passArgument) planned() workspace.ResultFormat { return a.result }

func (a *passArgument) chooseLaunch(e *engine.Engine) (engine.Launch, error) {
	launches, err := e.Launches(e.Graph.IndexOfPlace(a.result.Buffer.Node))
	if err != nil {
		return engine.Launch{}, workspace.UsageError{Err: err}
	}
	a.launch, err = findPass(launches, cmp.Or(a.number, a.kernel))
	if err != nil {
		return engine.Launch{}, fmt.Errorf("--buffer: %w", err)
	}

	var names []string
	for _, argument := range a.launch.Arguments {
		if argument.Name == a.name && argument.IsPicture == a.isPicture {
			a.index = argument.Index
			return a.launch, nil
		}
		if argument.Name == a.name && argument.Size.IsVolume() {
			return engine.Launch{}, usageErrorf("--buffer: %s is a volume, which cannot be read from a pass; write a node's volume with -o FILE.npy", a.name)
		}
		names = append(names, argument.Name)
	}
	const message = "--buffer: pass %d (%s) has no %s; it has %s"
	return engine.Launch{}, usageErrorf(message, a.launch.Number, a.launch.Kernel, a.name, strings.Join(names, ", "))
}

func (a *passArgument) read(e *engine.Engine, _ int) (*outputNumbers, error) {
	values, err := e.Snapshot(a.launch).Values(kerneldebug.ValuesRequest{Kind: kerneldebug.ArgumentContents, Argument: a.index})
	if err != nil {
		return nil, err
	}
	if a.isPicture {
		return &outputNumbers{picture: pictureOf(values), notes: values.Notes}, nil
	}
	table := &numberTable{columns: values.Components, samples: samplesOfScalars[values.Scalar], data: values.Data}
	return &outputNumbers{table: table, notes: values.Notes}, nil
}
