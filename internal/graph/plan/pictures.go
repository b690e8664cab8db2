package plan

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// passOutput is one picture that a pass makes.
type passOutput struct {
	arg         int // the index of its argument
	written     int // the resource that the kernel writes
	destination int // the resource in which the picture must end up, or none if it can stay where it is
}

// addPictures plans a picture kernel and returns its outputs, each with one reference. The node's last pass writes
// the node's format. If it is also in the final round, it writes the node's own memory.
func (p *nodePlanner) addPictures(pass binding.Pass, inputs []int) ([]int, error) {
	size := p.layouts.passSize(p.node, pass)
	argResources, borrowed := p.readInputs(pass, inputs, size)
	final := p.isLastPass() && p.round.final
	kept := final && p.keepsOutputs()
	var outputs []passOutput
	for i, arg := range pass.Args {
		if !arg.Writes() {
			continue
		}

		param := pass.Kernel.Params[i]
		layout := p.writtenLayout(arg, param, size)
		source := p.source(arg, inputs)
		outputLayout := p.outputLayout(i, len(outputs))
		destination := p.passDestination(i)
		if final {
			destination = p.destination(len(outputs), outputLayout, kept)
		}

		// The kernel may change its first input in place, unless another step or another argument needs that picture.
		inPlace := source == inputs[0] && source != none && p.alloc.exclusive(source) && p.alloc.layout(source) == layout && !slices.Contains(argResources, source)
		toResult := destination != none && p.alloc.resources[destination].Lifetime == Result
		direct := toResult && param.Type.Access == "write_only" && !arg.Format.Integer() && !param.AsksChannelType
		switch {
		case direct && p.Checked:
			argResources[i] = p.alloc.scratch(p.Device.imageLayout(layout.Size, pixel.RGBA32F))
		case direct, destination != none && !toResult && p.alloc.layout(destination) == layout:
			argResources[i] = destination
		case inPlace:
			argResources[i] = p.alloc.retain(source)
		default:
			argResources[i] = p.alloc.scratch(layout)
		}
		p.initializeOutput(pass, param, source, argResources[i])

		if destination == none && outputLayout != layout {
			destination = p.alloc.scratch(outputLayout)
		}
		outputs = append(outputs, passOutput{arg: i, written: argResources[i], destination: destination})
	}

	if err := p.addLaunch(pass, argResources, size, 0); err != nil {
		return nil, err
	}
	defer p.alloc.release(borrowed...)
	return p.finishPass(argResources, outputs), nil
}

// writtenLayout returns the layout in which the current pass writes an output.
func (p *nodePlanner) writtenLayout(arg binding.Arg, param signature.Param, size pixel.Size) Layout {
	format, _ := passFormat(p.node, arg, param)
	if p.isLastPass() {
		format = p.formatOf(p.node)
	}
	return p.layouts.ofArg(p.node, arg, param, size, format)
}

// outputLayout returns the layout in which an output of the current pass goes to its readers. arg is its index among the
// pass's arguments, and port among the pass's outputs.
func (p *nodePlanner) outputLayout(arg, port int) Layout {
	if p.isLastPass() {
		return p.layouts.ofOutput(p.node, port)
	}
	return p.layouts.ofPassOutput(p.node, binding.PassArg{Pass: p.round.pass, Arg: arg})
}

// initializeOutput gives an output the contents that its kernel expects to find: the source picture if there is one,
// or else zeros, unless the kernel is certain to write every pixel.
func (p *nodePlanner) initializeOutput(pass binding.Pass, param signature.Param, source, output int) {
	switch {
	case source == output:
	case source != none:
		p.recorder.addStep(p.converter.convert(source, output))
	case !pass.WritesAll || p.node.Shape.Global.given() || p.node.Shape.Groups.given() || param.Buffered:
		p.recorder.addStep(p.converter.zero(output))
	}
}

// deliver moves each output to its destination, and returns the resources that hold the pictures afterwards.
func (p *nodePlanner) deliver(outputs []passOutput) (resources []int) {
	for _, o := range outputs {
		if o.destination == none || o.destination == o.written {
			resources = append(resources, o.written)
			continue
		}
		p.recorder.addStep(p.converter.convert(o.written, o.destination))
		p.alloc.release(o.written)
		resources = append(resources, o.destination)
	}
	return resources
}

// keepsOutputs decides whether the node's outputs are kept. It decides for all of them at once, because the node's
// task is skipped or run as a whole.
func (p *nodePlanner) keepsOutputs() bool {
	t := p.recorder.task()
	for port := range p.node.Outputs {
		t.Kept = t.Kept || p.shouldKeep(Wire{Node: p.node.index, Index: port}, p.layouts.ofOutput(p.node, port))
	}
	return t.Kept
}

// destination returns the memory of its own that a node's output has, with one reference, or none. That is a feedback
// buffer, a result, or memory that is kept between frames.
func (p *nodePlanner) destination(port int, layout Layout, kept bool) int {
	w := Wire{Node: p.node.index, Index: port}
	if uses := p.graph.feedbackOf(w); len(uses) > 0 && p.node.varies {
		p.recorder.task().UsesClock = true // The buffers swap with each frame.
		return p.alloc.retain(uses[0].thisFrame)
	}
	if p.Interactive && p.node.hasState {
		return p.alloc.add(Resource{Name: p.node.memoryName(fmt.Sprint("output ", port+1)), Lifetime: StateOutput, Layout: layout})
	}
	if target := p.graph.directTarget(w); target != none {
		return p.addResult(target)
	}
	if kept {
		return p.alloc.allocate(layout, true)
	}
	return none
}

// source returns the picture that an argument holds before the launch, or none.
func (p *nodePlanner) source(arg binding.Arg, inputs []int) int {
	switch {
	case arg.Reads():
		return inputs[arg.Index]
	case arg.Earlier != nil:
		return p.round.pictures[arg.Earlier.PassArg]
	case arg.Previous != nil && arg.Role.Picture():
		return p.node.feedbackOfArg(arg.Previous).roundInput
	case arg.Role == binding.PictureFile:
		return p.pictureOption(arg.Index)
	}
	return none
}

// pictureOption returns the constant image of one of the node's options. Without a file it is one transparent pixel.
func (p *nodePlanner) pictureOption(option int) int {
	name := p.node.memoryName(p.node.Options[option].Param.Name)
	if _, made := p.alloc.named[name]; !made {
		picture := p.node.Data[option].Picture
		if picture == nil {
			picture = pixel.NewImage(pixel.Size{W: 1, H: 1}, pixel.RGBA8)
		}
		p.alloc.named[name] = p.alloc.addList(name, Layout{Size: picture.Size, Format: picture.Format}, picture.Pix)
	}
	return p.alloc.named[name]
}

// readInputs returns the resource of each argument that the pass does not write, and the references to release after
// the launch.
func (p *nodePlanner) readInputs(pass binding.Pass, inputs []int, size pixel.Size) (argResources, borrowed []int) {
	argResources = slices.Repeat([]int{none}, len(pass.Args))
	for i, arg := range pass.Args {
		switch {
		case arg.Role.Geometry():
			argResources[i] = p.alloc.named[p.node.stateName(arg)]
		case arg.Role == binding.Scratch:
			argResources[i] = p.scratchBuffer(arg.Buffer)
		case arg.Role == binding.Input || arg.Role == binding.PictureFile:
			argResources[i] = p.readable(p.source(arg, inputs), arg, pass.Kernel.Params[i], size)
			borrowed = append(borrowed, argResources[i])
		}
	}
	return argResources, borrowed
}

// readable returns source in the layout that a kernel reads, with one more reference. It converts only if it must.
// An image keeps its own size. A buffer gets the output's size, because that is the only size its kernel is told.
func (p *nodePlanner) readable(source int, arg binding.Arg, param signature.Param, size pixel.Size) int {
	have := p.alloc.layout(source)
	switch {
	case param.Type.Image(), arg.Volume && p.node.Passes[p.round.pass].TakesSizeOf(param.Name):
		size = have.Size
	case arg.Volume:
		size.D = p.node.depth
	}
	want := p.layouts.ofArg(p.node, arg, param, bordered(size, arg.Border), pixel.RGBA32F)
	want.Border = arg.Border

	// A kernel may overwrite an input that is not const, and the picture's other readers must not see that.
	private := param.Type.Const || param.Type.Access == "read_only" || p.alloc.exclusive(source)
	compatibleImages := have.Storage == Image && want.Storage == Image && have.Size == want.Size &&
		have.Format.Texel() == want.Format.Texel() && have.White == want.White && !followsFormat(arg, param, p.formatOf(p.node))
	if private && (have == want || compatibleImages) && (!p.node.isShader() || p.alloc.shareWithShaders(source)) {
		return p.alloc.retain(source)
	}
	copied := p.scratch(want)
	p.recorder.addStep(p.converter.convert(source, copied))
	return copied
}

func bordered(size, border pixel.Size) pixel.Size {
	return pixel.Size{W: size.W + 2*border.W, H: size.H + 2*border.H, D: size.D}
}
