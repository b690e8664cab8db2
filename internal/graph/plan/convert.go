package plan

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// Conversion is a kernel made of the parts in kernels/support/convert.cl. Only those that a plan needs are built.
type Conversion struct {
	From, To string
	Color    ColorChange
}

// ColorChange is the function through which a conversion passes each colour.
type ColorChange string

// The changes. The zero value is none.
const (
	Decoded   ColorChange = "decoded"   // from sRGB's curve to linear light
	Encoded   ColorChange = "encoded"   // and back
	Recolored ColorChange = "recolored" // by colorspace.Source, whose parameters are a further argument
)

func (c Conversion) kernel() string {
	if c.Color != "" {
		return fmt.Sprintf("%s_to_%s_%s", c.From, c.Color, c.To)
	}
	return c.From + "_to_" + c.To
}

// Text is the line that follows the parts.
func (c Conversion) Text() string {
	return fmt.Sprintf("CONVERSION(%s, %s, %s, %s)\n", c.kernel(), c.From, c.To, cmp.Or(c.Color, "unchanged"))
}

var bufferFamilies = map[pixel.Type]string{
	pixel.UNorm8: "bytes", pixel.UNorm16: "ushorts", pixel.Half: "halves", pixel.Float: "floats",
	pixel.Int8: "chars", pixel.Int16: "shorts", pixel.Int32: "words", pixel.Uint32: "uwords",
}

func (l Layout) white() int { return cmp.Or(l.White, l.Format.White()) }

func (l Layout) family() string {
	switch {
	case l.Storage == Buffered:
		return "buffered"
	case l.Triples:
		return "triples"
	case l.Storage == Buffer:
		return bufferFamilies[l.Format.Type]
	}
	return map[string]string{"f": "image", "ui": "uints", "i": "ints"}[l.Format.Texel()]
}

func (l Layout) channels() int { return cmp.Or(l.Narrow, l.Format.Channels) }

func constant(n int) Arg {
	return Arg{Source: FromConstant, Index: n, Type: signature.Type{Base: "int", Width: 1}}
}

func unsigned(n int) Arg {
	return Arg{Source: FromConstant, Index: n, Type: signature.Type{Base: "uint", Width: 1}}
}

func readOnly(resource int) Arg { return Arg{Index: resource, Type: signature.Type{Const: true}} }

// conversion copies a picture between any two layouts.
func (p *planner) conversion(from, to int) Step {
	a := p.layout(from)
	b := p.layout(to)
	c := Conversion{From: a.family(), To: b.family()}
	switch {
	case a == b && !p.plan.Resources[from].GL && !p.plan.Resources[to].GL:
		return Step{Copy: &[2]int{from, to}}
	case a.Storage == Image && a.Format.Integer() && c.From == c.To && a.white() == b.white():
		c.From = "exact_" + c.From
		c.To = "exact_" + c.To
	}
	return p.converting(c, readOnly(from), a, to, b)
}

// convertSharedCopies plans again the copies of RGBA8 images that a later shader has made GL's.
// OpenCL may see those as BGRA, and copies only between images of one format.
func (p *planner) convertSharedCopies() {
	for _, stage := range p.plan.Stages {
		for i, old := range stage.Steps {
			if old.Copy != nil && isTexture(p.layout(old.Copy[0])) && p.layout(old.Copy[0]).Format == pixel.RGBA8 {
				stage.Steps[i] = p.conversion(old.Copy[0], old.Copy[1])
				stage.Steps[i].Task, stage.Steps[i].Every = old.Task, old.Every
			}
		}
	}
}

// filling writes a resource from one of the sources that read nothing. Geometry counts as floats.
func (p *planner) filling(source string, resource int) Step {
	layout := p.layout(resource)
	if layout.Format == (pixel.Format{}) {
		layout.Format = pixel.Format{Channels: layout.Element / 4, Type: pixel.Float}
	}
	if layout.Format.Channels > 4 {
		layout.Size.H = layout.Size.H * layout.Format.Channels / 4
		layout.Format.Channels = 4
	}
	have := layout
	have.Narrow = 0
	return p.converting(Conversion{From: source, To: layout.family()}, constant(resource), have, resource, layout)
}

// clearing zeroes a resource.
func (p *planner) clearing(resource int) Step {
	if layout := p.layout(resource); layout.Storage == Buffered || layout.Narrow > 0 {
		return p.filling("zero", resource)
	}
	return Step{Clear: []int{resource}}
}

func (p *planner) converting(c Conversion, source Arg, from Layout, target int, to Layout) Step {
	if !slices.Contains(p.plan.Conversions, c) {
		p.plan.Conversions = append(p.plan.Conversions, c)
	}
	step := Step{
		Node: Converter - slices.Index(p.plan.Conversions, c), Kernel: c.kernel(), Dims: 2, Global: [2]int{to.Size.W, to.Size.H},
		Args: []Arg{
			source, {Index: target}, constant(to.Size.W), constant(to.Size.H), constant(from.Size.W), constant(from.Size.H),
			constant(to.Border.W), constant(to.Border.H), constant(from.channels()), constant(to.channels()), unsigned(from.white()), unsigned(to.white()),
		},
	}
	if p.Device.GPU {
		step.Tuning = Tuning{Items: step.Global, RoundsUp: true}
		step.fit(gpuGroup)
	}
	return step
}
