package plan

import (
	"cmp"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// layouts chooses the memory layout of each picture in a graph.
type layouts struct{ *graph }

// imageLayout returns the layout of an image in the nearest format that the device supports.
func (d Device) imageLayout(size pixel.Size, f pixel.Format) Layout {
	widest := map[string]pixel.Type{"f": pixel.Float, "ui": pixel.Uint32, "i": pixel.Int32}[f.Texel()]
	layout := Layout{Size: size, Format: pixel.Format{Channels: 4, Type: widest}}
	for _, candidate := range []pixel.Format{{Channels: 4, Type: f.Type}, f} {
		if slices.Contains(d.Formats, candidate) {
			layout.Format = candidate
		}
	}
	if layout.Format.Channels != f.Channels {
		layout.UsedChannels = f.Channels
	}
	return layout
}

// ofArg returns the layout that a kernel reads or writes for an argument. An image gets the preferred format if the
// kernel can access that format.
func (l layouts) ofArg(node *resolvedNode, arg binding.Arg, param signature.Param, size pixel.Size, preferred pixel.Format) Layout {
	size = sizeForArg(size, arg, param)
	white := arg.White
	format := l.formatOf(node)
	switch {
	case param.Buffered:
		return Layout{Size: size, Format: arg.Format, Storage: Buffered}
	case param.Type.Pointer:
		// Allocate four channels even if fewer were guessed, so that a wrong guess spoils a picture and not memory.
		element := pixel.Format{Channels: 4, Type: arg.Format.Type}.Bytes()
		return Layout{Size: size, Format: arg.Format, Storage: Buffer, Element: element, White: arg.White, Triples: param.Type.Width == 3}
	case followsFormat(arg, param, format):
		preferred = format
		if format.Integer() {
			white = node.white
		}
	case node.white > 0 && arg.White == 0 && format.Texel() == arg.Format.Texel():
		white = node.white
		if preferred != format {
			preferred = pixel.Format{Channels: 4, Type: format.Type}
		}
	case preferred.Texel() == arg.Format.Texel() && arg.White == 0:
	case arg.Format.Integer():
		preferred = arg.Format
	default:
		preferred = pixel.RGBA32F
	}
	layout := l.Device.imageLayout(size, preferred)
	layout.White = white
	layout.UsedChannels = 0 // the kernel may write any channel
	return layout
}

// followsFormat reports whether an image must have exactly the format that the user has asked for. That is so if its
// kernel asks for its channel type, and has a way to use that format.
func followsFormat(arg binding.Arg, param signature.Param, format pixel.Format) bool {
	return param.AsksChannelType && arg.White == 0 && (param.UsedAsFloats || arg.Format.Texel() == format.Texel())
}

// formatOf returns the format that the user has asked for, for this node or else for all nodes.
func (r *Request) formatOf(node *resolvedNode) pixel.Format { return cmp.Or(node.Format, r.Format) }

// ofOutput returns the layout in which a node's output is passed to its readers. The format for all nodes leaves
// buffers and integer images as they are; only a node's own format converts them.
func (l layouts) ofOutput(node *resolvedNode, port int) Layout {
	pass := node.Passes[len(node.Passes)-1]
	format := l.formatOf(node)
	if pass.Scene != nil {
		if node.Format == (pixel.Format{}) {
			format = pixel.RGBA32F
		}
		return l.Device.imageLayout(node.size, format)
	}

	i := pass.Kernel.Index(node.Outputs[port])
	arg := pass.Args[i]
	param := pass.Kernel.Params[i]
	if node.Format == (pixel.Format{}) && (param.Type.Pointer || format == pixel.RGBA32F || arg.Format.Integer() && !format.Integer() || arg.White > 0) {
		return l.ofArg(node, arg, param, node.size, format)
	}
	layout := l.Device.imageLayout(node.outputSize(port), format)
	if format.Integer() && arg.White <= format.Highest() {
		layout.White = cmp.Or(arg.White, node.white)
	}
	return layout
}

// passFormat returns the format that suits an output of a pass before the last. Such a picture is floats, whatever the
// format between nodes, unless its parameter declares a format. It reports whether that is so.
func passFormat(node *resolvedNode, arg binding.Arg, param signature.Param) (format pixel.Format, declared bool) {
	declared = param.Format != pixel.Format{} && param.Format.Texel() == arg.Format.Texel()
	if !declared || node.isShader() && !slices.Contains(textureFormats, param.Format) { // GL applies any other format itself.
		return pixel.RGBA32F, false
	}
	return param.Format, true
}

// ofPassOutput returns the layout in which an output of a pass before the last is passed to its readers.
func (l layouts) ofPassOutput(node *resolvedNode, output binding.PassArg) Layout {
	pass := node.Passes[output.Pass]
	arg := pass.Args[output.Arg]
	param := pass.Kernel.Params[output.Arg]
	format, declared := passFormat(node, arg, param)
	written := l.ofArg(node, arg, param, l.passSize(node, pass), format)
	if !declared {
		return written
	}
	layout := l.Device.imageLayout(written.Size, format)
	layout.White = written.White
	return layout
}

func (l layouts) ofFeedback(node *resolvedNode, fb *feedback) Layout {
	if fb.passOutput != nil {
		return l.ofPassOutput(node, *fb.passOutput)
	}
	return l.ofWire(fb.wire)
}

// ofFile returns the layout in which kernels get a file. Decoding to linear light makes it floats.
func (l layouts) ofFile(file int) Layout {
	layout := l.Files[file].Layout
	if l.decoding(file).Changes() {
		layout.Format = pixel.RGBA32F
	}
	return layout
}

func (l layouts) ofWire(w Wire) Layout {
	if w.Node == FromFile {
		return l.ofFile(w.Index)
	}
	return l.ofOutput(l.nodes[w.Node], w.Index)
}

// passSize returns the size of a picture kernel's outputs and of its launch.
func (l layouts) passSize(node *resolvedNode, pass binding.Pass) pixel.Size {
	input := node.size
	if len(node.Wires) > 0 && (pass.Sides[0].Input || pass.Sides[1].Input) {
		input = l.ofWire(node.Wires[0]).Size
	}
	size := node.PassSize(pass, input, node.size, node.Values)
	if hasDepth(pass) {
		size.D = node.depth
	}
	return size
}
