package plan

import (
	"cmp"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// image is the layout of the nearest format that the device has.
func (p *planner) image(size pixel.Size, f pixel.Format) Layout {
	widest := map[string]pixel.Type{"f": pixel.Float, "ui": pixel.Uint32, "i": pixel.Int32}[f.Texel()]
	layout := Layout{Size: size, Format: pixel.Format{Channels: 4, Type: widest}}
	for _, candidate := range []pixel.Format{{Channels: 4, Type: f.Type}, f} {
		if slices.Contains(p.Device.Formats, candidate) {
			layout.Format = candidate
		}
	}
	if layout.Format.Channels != f.Channels {
		layout.Narrow = f.Channels
	}
	return layout
}

// argLayout is what a kernel reads or writes for an argument, with the image format that is wished for if that suits it.
func (p *planner) argLayout(v *vertex, arg binding.Arg, param signature.Param, size pixel.Size, wish pixel.Format) Layout {
	white := arg.White
	format := p.formatOf(v)
	switch {
	case param.Buffered:
		return Layout{Size: size, Format: arg.Format, Storage: Buffered}
	case param.Type.Pointer:
		// Room for four channels even if one was guessed, so that a wrong guess spoils a picture and not memory.
		element := pixel.Format{Channels: 4, Type: arg.Format.Type}.Bytes()
		return Layout{Size: size, Format: arg.Format, Storage: Buffer, Element: element, White: arg.White, Triples: param.Type.Width == 3}
	case v.white > 0 && arg.White == 0 && format.Texel() == arg.Format.Texel():
		white = v.white
		if wish != format {
			wish = pixel.Format{Channels: 4, Type: format.Type}
		}
	case wish.Texel() == arg.Format.Texel() && arg.White == 0:
	case arg.Format.Integer():
		wish = arg.Format
	default:
		wish = pixel.RGBA32F
	}
	layout := p.image(size, wish)
	layout.White = white
	layout.Narrow = 0 // the kernel may write any channel
	return layout
}

func (p *planner) formatOf(v *vertex) pixel.Format { return cmp.Or(v.Format, p.Format) }

// portLayout is how a node's output is handed on. The format for all nodes leaves buffers and integers as they are.
func (p *planner) portLayout(v *vertex, port int) Layout {
	pass := v.Passes[len(v.Passes)-1]
	format := p.formatOf(v)
	if pass.Scene != nil {
		if v.Format == (pixel.Format{}) {
			format = pixel.RGBA32F
		}
		return p.image(v.size, format)
	}
	i := pass.Kernel.Index(v.Outputs[port])
	arg := pass.Args[i]
	param := pass.Kernel.Params[i]
	if v.Format == (pixel.Format{}) && (param.Type.Pointer || format == pixel.RGBA32F || arg.Format.Integer() && !format.Integer() || arg.White > 0) {
		return p.argLayout(v, arg, param, v.size, format)
	}
	layout := p.image(v.size, format)
	if format.Integer() && arg.White <= format.Highest() {
		layout.White = cmp.Or(arg.White, v.white)
	}
	return layout
}

func (p *planner) fileLayout(file int) Layout {
	layout := p.Files[file].Layout
	if p.decoding(file).Changes() {
		layout.Format = pixel.RGBA32F
	}
	return layout
}

func (p *planner) wireLayout(w Wire) Layout {
	if w.Node == FromFile {
		return p.fileLayout(w.Index)
	}
	return p.portLayout(p.vertices[w.Node], w.Index)
}
