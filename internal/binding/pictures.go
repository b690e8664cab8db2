package binding

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/signature"
)

var bufferTypes = map[string]pixel.Type{"uchar": pixel.UNorm8, "float": pixel.Float}

// bindPictures numbers the inputs and settles each picture's format.
func (p *Pass) bindPictures() (err error) {
	next, elements, channels, border := 0, 1, 4, 0
	for i, param := range p.Kernel.Params {
		arg := &p.Args[i]
		switch {
		case arg.Role == Stride:
			arg.Index, arg.Border = elements, border
		case (arg.Role == Width || arg.Role == Height) && hasWord(param.Name, inputWords...):
			arg.Border = p.Args[max(slices.IndexFunc(p.Args, func(a Arg) bool { return a.Role == Input }), 0)].Border
		case arg.Border > 0 && !param.Type.Pointer:
			return arg.tag.Wrap(fmt.Errorf("only a buffer has a border, and %s is an image", param.Name))
		case arg.Role == Channels:
			arg.Index = channels
		case arg.Role.Picture(), arg.Role == State && (arg.Seed > 0 || param.Type.Image()):
			if arg.Format, err = pictureFormat(param, *arg); err != nil {
				return err
			}
			if param.Type.Pointer {
				elements, channels, border = arg.Format.Bytes()/param.Type.Bytes(), arg.Format.Channels, arg.Border
			}
		}
		if arg.Reads() && !arg.numbered {
			for slices.ContainsFunc(p.Args, func(a Arg) bool { return a.numbered && a.Index == next }) {
				next++
			}
			arg.Index = next
			next++
		}
	}
	return nil
}

// checkOutputs refuses a picture kernel that has none, or whose pointers could go either way.
func (p *Pass) checkOutputs() error {
	first := slices.IndexFunc(p.Args, Arg.Writes)
	if first < 0 {
		return fmt.Errorf("%s: kernel %s has no output; give it a write_only image2d_t, or name a pointer with --bind ARG=output or \"// @bind output\"",
			p.Kernel.Place, p.Kernel.Name)
	}
	param := p.Kernel.Params[first]
	if slices.ContainsFunc(p.Args[first+1:], Arg.Writes) && !slices.ContainsFunc(p.Args, func(a Arg) bool { return a.Role == Input }) &&
		param.Type.Pointer && p.Args[first].tag == nil && !hasWord(param.Name, outputWords...) {
		return refuse(param, "it could be an input or an output; say which with --bind %[1]s=input or --bind %[1]s=output, or \"// @bind input\"", param.Name)
	}
	return nil
}

// channelsOf is the user's count of channels, or else the guess.
func channelsOf(param signature.Param, arg Arg) (int, error) {
	tag, annotated := param.Notes.Tag("channels")
	n, err := arg.channels, error(nil)
	switch {
	case n > 0:
		tag = *arg.tag
	case annotated:
		n, err = parseChannels(tag.Text)
	case param.Type.Width > 1:
		return param.Type.Width, nil
	default:
		return max(param.Factor, 1), nil
	}
	if err == nil && (n%param.Type.Width != 0 || !param.Type.Pointer) {
		err = fmt.Errorf("%s (%v) cannot have %d channel(s)", param.Name, param.Type, n)
	}
	if err != nil {
		return 0, tag.Wrap(err)
	}
	return n, nil
}

func pictureFormat(param signature.Param, arg Arg) (pixel.Format, error) {
	t := param.Type
	channels, err := channelsOf(param, arg)
	channel, plain := bufferTypes[t.Base]
	switch {
	case err != nil:
		return pixel.Format{}, err
	case param.Buffered:
		return pixel.RGBA32F, nil
	case t.Image():
		return map[string]pixel.Format{"ui": {Channels: 4, Type: pixel.Uint8}, "i": {Channels: 4, Type: pixel.Int16}}[param.Texel], nil
	case plain && t.Width != 3 && t.Width <= 4:
		return pixel.Format{Channels: channels, Type: channel}, nil
	case !t.Floating() && t.Bytes() == 4 && t.Width == 1 && arg.tag != nil:
		return pixel.RGBA8, nil
	case t.Element() == "uint" || t.Element() == "int":
		return pixel.Format{}, refuse(param, "if it holds pixels of four bytes, say so with --bind %[1]s=%[2]s; else use --bind %[1]s=state, or give a list with --set %[1]s=@FILE",
			param.Name, arg.Role)
	}
	return pixel.Format{}, refuse(param, "pixel buffers hold uchar or float, or vectors of 2 or 4; use --bind %[1]s=positions or --bind %[1]s=state, or give a list with --set %[1]s=@FILE",
		param.Name)
}

// resolvePast finds the picture whose previous frame each such argument reads.
func (n *Node) resolvePast(p Pass) error {
	for i, arg := range p.Args {
		past := arg.Past
		if past == nil || !arg.Role.Picture() {
			continue
		}
		if past.Of == "" && arg.Role == InPlace && slices.Contains(n.Outputs, p.Kernel.Params[i].Name) {
			past.Of = p.Kernel.Params[i].Name
		}
		past.Of = cmp.Or(past.Of, n.Outputs[0])
		if past.Index = slices.Index(n.Outputs, past.Of); past.Index >= 0 {
			past.Output = true
			continue
		}
		other := slices.IndexFunc(p.Kernel.Params, func(param signature.Param) bool { return param.Name == past.Of })
		if other < 0 || !p.Args[other].Reads() {
			return arg.tag.Wrap(fmt.Errorf("%q is neither an input of %s nor one of the outputs %v", past.Of, p.Kernel.Name, n.Outputs))
		}
		past.Index = p.Args[other].Index
	}
	return nil
}
