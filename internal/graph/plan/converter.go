package plan

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// Conversion is a kernel that is assembled from the parts in kernels/support/convert.cl. From and To name the part
// that reads a pixel and the part that writes it. Only the conversions that a plan needs are built.
type Conversion struct {
	From, To string
	Color    ColorChange
	// FromVolume and ToVolume say which of the two sides has a depth.
	FromVolume, ToVolume bool
}

// ColorChange is the function through which a conversion passes each colour.
type ColorChange string

// The colour changes. The zero value changes nothing.
const (
	Decoded   ColorChange = "decoded"   // from sRGB's curve to linear light
	Encoded   ColorChange = "encoded"   // from linear light to sRGB's curve
	Recolored ColorChange = "recolored" // by the code in colorspace.ShaderSource, whose parameters are an extra argument
)

func (c Conversion) kernel() string {
	if c.Color != "" {
		return fmt.Sprintf("%s_to_%s_%s", c.From, c.Color, c.To)
	}
	return c.From + "_to_" + c.To
}

// Macros returns the lines of OpenCL C that go before the parts.
func (c Conversion) Macros() (text string) {
	if c.FromVolume {
		text += "#define FROM_VOLUME\n"
	}
	if c.ToVolume {
		text += "#define TO_VOLUME\n"
	}
	return text
}

// Text returns the line of OpenCL C that defines the conversion's kernel. It goes after the parts.
func (c Conversion) Text() string {
	return fmt.Sprintf("CONVERSION(%s, %s, %s, %s)\n", c.kernel(), c.From, c.To, cmp.Or(c.Color, "unchanged"))
}

var bufferFamilies = map[pixel.Type]string{
	pixel.UNorm8: "bytes", pixel.UNorm16: "ushorts", pixel.Half: "halves", pixel.Float: "floats",
	pixel.Int8: "chars", pixel.Int16: "shorts", pixel.Int32: "words", pixel.Uint32: "uwords",
}

func (l Layout) white() int { return cmp.Or(l.White, l.Format.White()) }

// family returns the name of the parts in convert.cl that read and write this layout.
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

func (l Layout) channels() int { return cmp.Or(l.UsedChannels, l.Format.Channels) }

func intArg(n int) Arg {
	return Arg{Source: FromConstant, Index: n, Type: signature.Type{Base: "int", Width: 1}}
}

func uintArg(n int) Arg {
	return Arg{Source: FromConstant, Index: n, Type: signature.Type{Base: "uint", Width: 1}}
}

func readOnlyArg(resource int) Arg { return Arg{Index: resource, Type: signature.Type{Const: true}} }

// converter builds the steps that copy, convert, fill and clear resources, and lists the conversion kernels that
// those steps need.
type converter struct {
	alloc       *allocator
	gpu         bool // the device is a GPU
	conversions []Conversion
}

// convert returns the step that copies a picture between any two layouts.
func (c *converter) convert(from, to int) Step {
	source := c.alloc.layout(from)
	target := c.alloc.layout(to)
	conv := Conversion{From: source.family(), To: target.family()}
	switch {
	case source == target && !c.alloc.resources[from].GL && !c.alloc.resources[to].GL:
		return Step{Copy: &[2]int{from, to}}
	case source.Storage == Image && source.Format.Integer() && conv.From == conv.To && source.white() == target.white():
		conv.From = "exact_" + conv.From
		conv.To = "exact_" + conv.To
	}
	return c.kernelStep(conv, readOnlyArg(from), source, to, target)
}

// convertSharedCopies replans the plain copies of RGBA8 images that a later shader has caused to be shared with GL.
// OpenCL may see a shared image as BGRA, and it copies only between images of the same format.
func (c *converter) convertSharedCopies(stages []Stage) {
	for _, stage := range stages {
		for i, old := range stage.Steps {
			if old.Copy != nil && isTexture(c.alloc.layout(old.Copy[0])) && c.alloc.layout(old.Copy[0]).Format == pixel.RGBA8 {
				stage.Steps[i] = c.convert(old.Copy[0], old.Copy[1])
				stage.Steps[i].Task = old.Task
				stage.Steps[i].Every = old.Every
			}
		}
	}
}

// fill returns the step that writes a resource from a part of convert.cl that reads nothing, "zero" or "random".
// Geometry is treated as floats.
func (c *converter) fill(source string, resource int) Step {
	layout := c.alloc.layout(resource)
	if layout.Format == (pixel.Format{}) {
		layout.Format = pixel.Format{Channels: layout.Element / 4, Type: pixel.Float}
	}
	if layout.Format.Channels > 4 {
		layout.Size.H = layout.Size.H * layout.Format.Channels / 4
		layout.Format.Channels = 4
	}
	have := layout
	have.UsedChannels = 0
	return c.kernelStep(Conversion{From: source, To: layout.family()}, intArg(resource), have, resource, layout)
}

// zero returns the step that clears a resource.
func (c *converter) zero(resource int) Step {
	if layout := c.alloc.layout(resource); layout.Storage == Buffered || layout.UsedChannels > 0 {
		return c.fill("zero", resource)
	}
	return Step{Clear: []int{resource}}
}

// kernelStep returns the launch of a conversion kernel, and adds the kernel to the list of those to build.
func (c *converter) kernelStep(conv Conversion, source Arg, from Layout, target int, to Layout) Step {
	conv.FromVolume = from.Size.IsVolume()
	conv.ToVolume = to.Size.IsVolume()
	if !slices.Contains(c.conversions, conv) {
		c.conversions = append(c.conversions, conv)
	}
	step := Step{
		Node: Converter - slices.Index(c.conversions, conv), Kernel: conv.kernel(), Dims: 2, Global: Extent{to.Size.W, to.Size.H, to.Size.D},
		Args: []Arg{
			source, {Index: target}, intArg(to.Size.W), intArg(to.Size.H), intArg(from.Size.W), intArg(from.Size.H),
			intArg(to.Border.W), intArg(to.Border.H), intArg(from.channels()), intArg(to.channels()), uintArg(from.white()), uintArg(to.white()),
		},
	}
	if conv.FromVolume {
		step.Args = append(step.Args, intArg(from.Size.D))
	}
	if conv.ToVolume {
		step.Dims = 3
	}
	if c.gpu {
		step.Tuning = Tuning{Items: step.Global, RoundsUp: true}
		step.setGroup(gpuGroup)
	}
	if conv.ToVolume { // The kernel does not test its slice, so no deeper work-group may be tried.
		step.Tuning = Tuning{}
	}
	return step
}

// recolor is like convert, but also converts the colours on the way.
func (c *converter) recolor(from, to int, color colorspace.Conversion) Step {
	if !color.Changes() {
		return c.convert(from, to)
	}
	source := c.alloc.layout(from)
	target := c.alloc.layout(to)
	conv := Conversion{From: source.family(), To: target.family(), Color: Recolored}
	switch {
	case color.ChangesOnlyCurve(colorspace.SRGB, colorspace.Linear):
		conv.Color = Decoded
	case color.ChangesOnlyCurve(colorspace.Linear, colorspace.SRGB):
		conv.Color = Encoded
	}
	step := c.kernelStep(conv, readOnlyArg(from), source, to, target)
	if conv.Color == Recolored {
		step.Args = append(step.Args, readOnlyArg(c.addParameters(color)))
	}
	return step
}

// addParameters makes the list from which a conversion's kernel reads its curves and its matrix, and returns the
// list's resource.
func (c *converter) addParameters(color colorspace.Conversion) (resource int) {
	list, _ := binary.Append(nil, binary.NativeEndian, color.Parameters())
	return c.alloc.addList("a colour conversion's parameters", BytesLayout(len(list)), list)
}
