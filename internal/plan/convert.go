package plan

import (
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/signature"
)

// floatImage reports whether read_imagef and write_imagef work on the layout.
func (l Layout) floatImage() bool { return l.Storage == Image && !l.Format.Integer() }

// family names a layout in the converter's kernels, which are to_FAMILY and from_FAMILY.
func (l Layout) family() string {
	switch {
	case l.Storage == Buffer && l.Format.Type == pixel.Float:
		return "floats"
	case l.Storage == Buffer:
		return "bytes"
	case l.Format.Type == pixel.Uint8:
		return "uints"
	}
	return "ints"
}

// convert copies a picture between any two layouts. Every conversion has a float image on one side.
func (p *planner) convert(from, to int) {
	a, b := p.layout(from), p.layout(to)
	switch {
	case a.floatImage() && b.floatImage():
		p.addConversion("recode", from, to, 4)
	case a.floatImage():
		p.addConversion("to_"+b.family(), from, to, b.Format.Channels)
	case b.floatImage():
		p.addConversion("from_"+a.family(), from, to, a.Format.Channels)
	default:
		between := p.scratch(Layout{Size: a.Size, Format: pixel.RGBA32F})
		p.convert(from, between)
		p.convert(between, to)
		p.done(between)
	}
}

func (p *planner) addConversion(kernel string, from, to, channels int) {
	size, integer := p.layout(to).Size, signature.Type{Base: "int", Width: 1}
	step := Step{Node: Converter, Kernel: kernel, Dims: 2, Global: [2]int{size.W, size.H}, Args: []Arg{
		{FromResource, from, signature.Type{Const: true}},
		{FromResource, to, signature.Type{}},
		{FromConstant, size.W, integer},
		{FromConstant, size.H, integer},
		{FromConstant, channels, integer},
	}}
	if p.Device.GPU {
		step.fit(gpuGroup)
	}
	p.stage().Steps = append(p.stage().Steps, step)
}
