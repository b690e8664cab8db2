package plan

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
)

// Dispatch is the step of a shader, which GL runs. Its pictures are textures.
type Dispatch struct {
	Step
	// Starts gives, by argument, the resource whose picture the argument holds before the dispatch. That is the
	// argument's own resource, or another to copy from, or -1.
	Starts []int
	White  int  // the value of white in its integer images; zero for 255
	Clears bool // outputs that start with no picture are zeroed
}

// Groups returns the number of work-groups along each dimension.
func (d *Dispatch) Groups() [2]int {
	return [2]int{d.Global[0] / d.Local[0], d.Global[1] / d.Local[1]}
}

var textureFormats = []pixel.Format{pixel.RGBA8, pixel.RGBA16, pixel.RGBA16F, pixel.RGBA32F}

// addShader is addPictures for a shader. The shader works directly on the memory of the kernels around it, wherever
// GL can share that memory.
func (p *nodePlanner) addShader(pass binding.Pass, inputs []int, final bool) ([]int, error) {
	if p.Checked {
		p.graph.warnings.add(fmt.Sprintf("%s: %s is a shader, and only OpenCL kernels are checked", pass.Kernel.Place, pass.Kernel.Name))
	}

	d := Dispatch{Starts: slices.Repeat([]int{none}, len(pass.Args)), Clears: !pass.WritesAll || p.node.Shape.Global.given() || p.node.Shape.Groups.given()}
	d.White = p.node.white
	argResources := slices.Clone(d.Starts)
	kept := final && p.keepsOutputs()
	for i, arg := range pass.Args {
		if arg.Role == binding.State {
			d.Starts[i] = p.asTexture(p.alloc.named[p.node.stateName(arg)])
		} else if source := p.source(arg, inputs); source != none {
			d.Starts[i] = p.asTexture(source)
		}
		argResources[i] = d.Starts[i]
	}

	var outputs []passOutput
	for i, arg := range pass.Args {
		if arg.Writes() {
			o := p.shaderOutput(pass.Kernel.Params[i].Format, len(outputs), final, kept)
			argResources[i] = o.written
			outputs = append(outputs, o)
		}
	}

	var err error
	d.Step, err = p.builder.build(p.recorder.task(), p.node, pass, argResources, p.node.size)
	if err != nil {
		return nil, err
	}
	p.recorder.addDispatch(d)
	p.alloc.release(d.Starts...)
	return p.deliver(outputs), nil
}

// shaderOutput finds the memory of a shader's output. Between nodes the picture has the format that the shader
// declares, unless the user has chosen a format.
func (p *nodePlanner) shaderOutput(declared pixel.Format, port int, final, kept bool) passOutput {
	outputLayout := p.layouts.ofOutput(p.node, port)
	destination := none
	if p.node.Format == (pixel.Format{}) && p.Format == pixel.RGBA32F && slices.Contains(textureFormats, declared) && slices.Contains(p.Device.Formats, declared) {
		outputLayout = Layout{Size: p.node.size, Format: declared}
	}
	if final {
		destination = p.destination(port, outputLayout, kept)
	}
	switch {
	case destination != none && p.alloc.shareWithShaders(destination):
		return passOutput{destination, destination}
	case isTexture(outputLayout):
		return passOutput{p.alloc.scratchTexture(outputLayout), destination}
	case destination == none:
		destination = p.alloc.scratch(outputLayout)
	}
	return passOutput{p.alloc.scratchTexture(Layout{Size: p.node.size, Format: pixel.RGBA32F}), destination}
}

func isTexture(l Layout) bool {
	return l == Layout{Size: l.Size, Format: l.Format} && slices.Contains(textureFormats, l.Format)
}

// asTexture returns a picture in a form that a shader can read, with one more reference. It converts only if it must.
func (p *nodePlanner) asTexture(source int) int {
	if p.alloc.shareWithShaders(source) {
		return p.alloc.retain(source)
	}
	copied := p.alloc.scratchTexture(Layout{Size: p.alloc.layout(source).Size, Format: pixel.RGBA32F})
	p.recorder.addStep(p.converter.convert(source, copied))
	return copied
}
