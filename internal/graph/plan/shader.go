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
	Starts []int // by argument, the resource whose picture it holds beforehand: its own, or one to copy; else -1
	White  int   // of its integer images, if that is not 255
	Clears bool  // outputs that start with no picture are zeroed
}

// Groups is how many work-groups it has along each side.
func (d *Dispatch) Groups() [2]int {
	return [2]int{d.Global[0] / d.Local[0], d.Global[1] / d.Local[1]}
}

var textureFormats = []pixel.Format{pixel.RGBA8, pixel.RGBA16, pixel.RGBA16F, pixel.RGBA32F}

// addShader is addPictures for a shader. It works on the very memory of the kernels around it, wherever GL can share that.
func (p *planner) addShader(v *vertex, pass binding.Pass, inputs []int, final bool) ([]int, error) {
	if p.Checked {
		p.warn(fmt.Sprintf("%s: %s is a shader, and only OpenCL kernels are checked", pass.Kernel.Place, pass.Kernel.Name))
	}
	d := Dispatch{Starts: slices.Repeat([]int{none}, len(pass.Args)), Clears: !pass.WritesAll || v.Shape.Global.given() || v.Shape.Groups.given()}
	d.White = v.white
	memory := slices.Clone(d.Starts)
	kept := final && p.keepsOutputs(v)
	for i, arg := range pass.Args {
		if arg.Role == binding.State {
			d.Starts[i] = p.asTexture(p.state[v.stateName(arg)])
		} else if source := p.source(v, arg, inputs); source != none {
			d.Starts[i] = p.asTexture(source)
		}
		memory[i] = d.Starts[i]
	}
	var outputs []output
	for i, arg := range pass.Args {
		if arg.Writes() {
			o := p.shaderOutput(v, pass.Kernel.Params[i].Format, len(outputs), final, kept)
			memory[i] = o.written
			outputs = append(outputs, o)
		}
	}
	var err error
	d.Step, err = p.step(v, pass, memory, v.size)
	if err != nil {
		return nil, err
	}
	p.addDispatch(d)
	p.drop(d.Starts...)
	return p.deliver(outputs), nil
}

// shaderOutput finds the memory of an output. Between nodes it has the format that the shader declares, unless the user has chosen one.
func (p *planner) shaderOutput(v *vertex, declared pixel.Format, port int, final, kept bool) output {
	handed := p.portLayout(v, port)
	home := none
	if v.Format == (pixel.Format{}) && p.Format == pixel.RGBA32F && slices.Contains(textureFormats, declared) && slices.Contains(p.Device.Formats, declared) {
		handed = Layout{Size: v.size, Format: declared}
	}
	if final {
		home = p.home(v, port, handed, kept)
	}
	switch {
	case home != none && p.share(home):
		return output{home, home}
	case isTexture(handed):
		return output{p.texture(handed), home}
	case home == none:
		home = p.scratch(handed)
	}
	return output{p.texture(Layout{Size: v.size, Format: pixel.RGBA32F}), home}
}

func isTexture(l Layout) bool {
	return l == Layout{Size: l.Size, Format: l.Format} && slices.Contains(textureFormats, l.Format)
}

// share lets shaders use a resource, if they can. Feedback is OpenCL's alone, since only there does it trade places.
func (p *planner) share(resource int) bool {
	r := &p.plan.Resources[resource]
	if !isTexture(r.Layout) || slices.ContainsFunc(p.plan.Swaps, func(pair [2]int) bool { return slices.Contains(pair[:], resource) }) {
		return false
	}
	r.GL = true
	r.Shaded = true
	return true
}

// asTexture returns a picture as a shader can read it, held once more, and converted only if need be.
func (p *planner) asTexture(source int) int {
	if p.share(source) {
		return p.hold(source)
	}
	copied := p.texture(Layout{Size: p.layout(source).Size, Format: pixel.RGBA32F})
	p.addStep(p.conversion(source, copied))
	return copied
}

// texture is scratch for shaders.
func (p *planner) texture(layout Layout) int {
	for _, resource := range p.textures {
		if p.holders[resource] == 0 && p.layout(resource) == layout {
			return p.hold(resource)
		}
	}
	resource := p.add(Resource{Name: "a shader's picture", Layout: layout, GL: true, Shaded: true})
	p.textures = append(p.textures, resource)
	return resource
}

// addDispatch ends the stage, since GL needs the textures back. Shaders that follow each other take no handover.
func (p *planner) addDispatch(d Dispatch) {
	if len(p.stage().Steps) > 0 || len(p.plan.Stages) == 1 {
		p.plan.Stages = append(p.plan.Stages, Stage{})
	}
	ended := &p.plan.Stages[len(p.plan.Stages)-2]
	d.Task = len(p.plan.Tasks) - 1
	ended.Shaders = append(ended.Shaders, d)
	p.steps++
}
