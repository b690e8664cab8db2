package plan

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// Dispatch is the step of a shader, which GL runs. Its images are textures, and its pointers are storage buffers.
// A fragment shader has no Local, and its Global is the size of its outputs.
type Dispatch struct {
	Step
	// Starts gives, by argument, the resource whose picture the argument holds before the dispatch. That is the
	// argument's own resource, or another to copy from, or -1. A storage buffer always starts from its own resource.
	Starts []int
	White  int  // the value of white in its integer images; zero for 255
	Clears bool // outputs that start with no picture are zeroed
}

// Groups returns the number of work-groups along each dimension. For a fragment shader it returns the number of pixels.
func (d *Dispatch) Groups() [2]int {
	return [2]int{d.Global[0] / max(d.Local[0], 1), d.Global[1] / max(d.Local[1], 1)}
}

var textureFormats = []pixel.Format{pixel.RGBA8, pixel.RGBA16, pixel.RGBA16F, pixel.RGBA32F}

// addShader is addPictures for a shader. The shader works directly on the memory of the kernels around it, wherever
// GL can share that memory.
func (p *nodePlanner) addShader(pass binding.Pass, inputs []int) ([]int, error) {
	if p.Checked {
		p.graph.warnings.add(fmt.Sprintf("%s: %s is a shader, and only OpenCL kernels are checked", p.node.Passes[0].Kernel.Place, p.node.Name))
	}

	size := p.layouts.passSize(p.node, pass)
	argResources := make([]int, len(pass.Args))
	for i, arg := range pass.Args {
		argResources[i] = p.shaderInput(arg, pass.Kernel.Params[i], inputs, size)
	}
	borrowed := slices.Clone(argResources)

	kept := p.isLastPass() && p.round.final && p.keepsOutputs()
	var outputs []passOutput
	for i, arg := range pass.Args {
		if !arg.Writes() {
			continue
		}
		param := pass.Kernel.Params[i]
		o := p.shaderOutput(pass, i, len(outputs), kept)
		if param.Type.Pointer {
			p.initializeOutput(pass, param, p.source(arg, inputs), o.written)
		}
		argResources[i] = o.written
		outputs = append(outputs, o)
	}

	step, err := p.builder.build(p.recorder.task(), p.node, pass, argResources, size)
	if err != nil {
		return nil, err
	}
	step.Pass = p.round.pass
	d := Dispatch{Step: step, Starts: slices.Clone(borrowed), White: p.node.white}
	d.Clears = !pass.WritesAll || p.node.Shape.Global.given() || p.node.Shape.Groups.given()
	for i, arg := range d.Args {
		if arg.Type.Pointer {
			p.alloc.shareWithShaders(arg.Index)
			d.Starts[i] = arg.Index
		}
	}
	p.recorder.addDispatch(d)

	defer p.alloc.release(borrowed...)
	return p.finishPass(argResources, outputs), nil
}

// shaderInput returns the resource that an argument starts from, with one more reference. It returns none for a number,
// a list, a buffer that is an output, and an image that starts empty.
func (p *nodePlanner) shaderInput(arg binding.Arg, param signature.Param, inputs []int, size pixel.Size) int {
	source := p.source(arg, inputs)
	if arg.Role == binding.State {
		source = p.alloc.named[p.node.stateName(arg)]
	}
	if arg.Role == binding.Scratch {
		source = p.scratchBuffer(arg.Buffer)
	}

	switch {
	case source == none || param.Type.Pointer && arg.Writes():
		return none
	case param.Type.Image():
		return p.asTexture(source)
	case arg.Role == binding.Input:
		return p.readable(source, arg, param, size)
	}
	return p.alloc.retain(source)
}

// shaderOutput finds the memory of argument i, which is the pass's output with the number port. Between nodes the
// picture has the format that the shader declares, unless the user has chosen a format.
func (p *nodePlanner) shaderOutput(pass binding.Pass, i, port int, kept bool) passOutput {
	param := pass.Kernel.Params[i]
	outputLayout := p.outputLayout(i, port)
	formatIsFree := p.node.Format == (pixel.Format{}) && p.Format == pixel.RGBA32F
	if formatIsFree && slices.Contains(textureFormats, param.Format) && slices.Contains(p.Device.Formats, param.Format) {
		outputLayout = Layout{Size: outputLayout.Size, Format: param.Format}
	}
	o := passOutput{arg: i, destination: none}
	if p.isLastPass() && p.round.final {
		o.destination = p.destination(port, outputLayout, kept)
	}

	// A shader can write any texture, but only a storage buffer of its own layout.
	layout := Layout{Size: outputLayout.Size, Format: pixel.RGBA32F}
	canWrite := isTexture
	if param.Type.Pointer {
		layout = p.writtenLayout(pass.Args[i], param, outputLayout.Size)
		canWrite = func(l Layout) bool { return l == layout }
	}

	switch {
	case o.destination != none && canWrite(p.alloc.layout(o.destination)) && p.alloc.shareWithShaders(o.destination):
		o.written = o.destination
	case canWrite(outputLayout):
		o.written = p.scratch(outputLayout)
	default:
		o.written = p.scratch(layout)
		if o.destination == none {
			o.destination = p.alloc.scratch(outputLayout)
		}
	}
	return o
}

func isTexture(l Layout) bool {
	return l == Layout{Size: l.Size, Format: l.Format} && slices.Contains(textureFormats, l.Format)
}

// asTexture returns a picture in a form that a shader can read, with one more reference. It converts only if it must.
func (p *nodePlanner) asTexture(source int) int {
	if copied, made := p.round.textures[source]; made {
		return p.alloc.retain(copied)
	}
	if isTexture(p.alloc.layout(source)) && p.alloc.shareWithShaders(source) {
		return p.alloc.retain(source)
	}
	copied := p.scratch(Layout{Size: p.alloc.layout(source).Size, Format: pixel.RGBA32F})
	p.recorder.addStep(p.converter.convert(source, copied))
	return copied
}

// copyInputsToTextures makes a texture of each previous frame and each input after the first that the round's passes
// read as an image. So each is copied at most once, and no handover comes between the passes.
func (p *nodePlanner) copyInputsToTextures(inputs []int) {
	for _, pass := range p.node.Passes {
		for i, arg := range pass.Args {
			lastsTheRound := arg.Previous != nil && arg.Role.Picture() || arg.Reads() && arg.Index > 0
			if !lastsTheRound || !pass.Kernel.Params[i].Type.Image() {
				continue
			}
			source := p.source(arg, inputs)
			if _, made := p.round.textures[source]; !made {
				p.round.textures[source] = p.asTexture(source)
			}
		}
	}
}
