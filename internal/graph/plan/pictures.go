package plan

import (
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// output is one picture of a pass: what the kernel writes, and where that must end up.
type output struct{ written, home int }

// addPictures plans a picture kernel and returns its outputs, each held once.
// The node's last pass writes the node's format, and in the final round the node's own memory.
func (p *planner) addPictures(v *vertex, pass binding.Pass, inputs []int, last, final bool) ([]int, error) {
	size := p.passSize(v, pass)
	memory, borrowed := p.readInputs(v, pass, inputs, size)
	kept := final && p.keepsOutputs(v)
	var outputs []output
	for i, arg := range pass.Args {
		if !arg.Writes() {
			continue
		}
		// between passes, whatever the format between nodes
		param := pass.Kernel.Params[i]
		format := pixel.RGBA32F
		if last {
			format = p.formatOf(v)
		}
		layout := p.argLayout(v, arg, param, size, format)
		source := p.source(v, arg, inputs)
		handed := layout
		home := none
		if last {
			handed = p.portLayout(v, len(outputs))
		}
		if final {
			home = p.home(v, len(outputs), handed, kept)
		}
		direct := home != none && p.plan.Resources[home].Life == Result && param.Type.Access == "write_only" && !arg.Format.Integer()
		switch {
		case direct && p.Checked:
			memory[i] = p.scratch(p.image(v.size, pixel.RGBA32F))
		case direct, home != none && p.layout(home) == layout && p.plan.Resources[home].Life != Result:
			memory[i] = home
		case source == inputs[0] && source != none && p.holders[source] == 1 && p.reusable(source) && p.layout(source) == layout && !slices.Contains(memory, source):
			memory[i] = p.hold(source)
		default:
			memory[i] = p.scratch(layout)
		}
		switch {
		case source == memory[i]:
		case source != none:
			p.addStep(p.conversion(source, memory[i]))
		case !pass.WritesAll || v.Shape.Global != Extent{} || v.Shape.Groups != Extent{} || param.Buffered:
			p.addStep(p.clearing(memory[i]))
		}
		if home == none && handed != layout {
			home = p.scratch(handed)
		}
		outputs = append(outputs, output{memory[i], home})
	}
	if err := p.launch(v, pass, memory, size, 0); err != nil {
		return nil, err
	}
	p.handOn(v, memory)
	p.drop(borrowed...)
	return p.deliver(outputs), nil
}

func (p *planner) deliver(outputs []output) (resources []int) {
	for _, o := range outputs {
		if o.home == none || o.home == o.written {
			resources = append(resources, o.written)
			continue
		}
		p.addStep(p.conversion(o.written, o.home))
		p.drop(o.written)
		resources = append(resources, o.home)
	}
	return resources
}

// keepsOutputs decides for all of a node's outputs at once, since its task is skipped or run as a whole.
func (p *planner) keepsOutputs(v *vertex) bool {
	t := p.task()
	for port := range v.Outputs {
		t.Kept = t.Kept || p.keeps(Wire{Node: v.index, Index: port}, p.portLayout(v, port))
	}
	return t.Kept
}

// home returns the memory of its own that a node's output has, held once, or none.
func (p *planner) home(v *vertex, port int, layout Layout, kept bool) int {
	w := Wire{Node: v.index, Index: port}
	if pasts := p.pastsOf(w); len(pasts) > 0 && v.varies {
		p.task().Clocked = true // the memory changes with each frame
		return p.hold(pasts[0].latest)
	}
	if target := p.onlyTarget(w); target != none && v.Format == (pixel.Format{}) {
		return p.result(target)
	}
	if kept {
		return p.room(layout, true)
	}
	return none
}

// source is the picture that an argument starts out with, or none.
func (p *planner) source(v *vertex, arg binding.Arg, inputs []int) int {
	switch {
	case arg.Reads():
		return inputs[arg.Index]
	case arg.Earlier != nil:
		return v.relay.pictures[[2]int{arg.Earlier.Pass, arg.Earlier.Arg}]
	case arg.Past != nil && arg.Role.Picture():
		return v.pastOfArg(arg.Past).current
	}
	return none
}

// readInputs returns the resource of each argument that the pass does not write, and the holds to drop after its launch.
func (p *planner) readInputs(v *vertex, pass binding.Pass, inputs []int, size pixel.Size) (memory, borrowed []int) {
	memory = slices.Repeat([]int{none}, len(pass.Args))
	for i, arg := range pass.Args {
		switch {
		case arg.Role.Geometry():
			memory[i] = p.state[v.stateName(arg)]
		case arg.Role == binding.Scratch:
			memory[i] = p.scratchBuffer(v, arg.Buffer)
		case arg.Role == binding.Input:
			memory[i] = p.readable(v, p.source(v, arg, inputs), arg, pass.Kernel.Params[i], size)
			borrowed = append(borrowed, memory[i])
		}
	}
	return memory, borrowed
}

// readable returns source as a kernel wants to read it, held once more, and converted only if need be.
// Images keep their own size; buffers have the output's, since that is all their kernel is told.
func (p *planner) readable(v *vertex, source int, arg binding.Arg, param signature.Param, size pixel.Size) int {
	have := p.layout(source)
	if param.Type.Image() {
		size = have.Size
	}
	want := p.argLayout(v, arg, param, bordered(size, arg.Border), pixel.RGBA32F)
	want.Border = arg.Border
	// A kernel may scribble on an input that is not const, which must not reach its other readers.
	private := param.Type.Const || param.Type.Access == "read_only" || p.holders[source] == 1 && p.reusable(source)
	if private && (have == want || have.Storage == Image && want.Storage == Image && have.Format.Texel() == want.Format.Texel() && have.White == want.White) {
		return p.hold(source)
	}
	copied := p.scratch(want)
	p.addStep(p.conversion(source, copied))
	return copied
}

func bordered(size, border pixel.Size) pixel.Size {
	return pixel.Size{W: size.W + 2*border.W, H: size.H + 2*border.H}
}
