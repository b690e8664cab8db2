package binding

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

var bufferTypes = map[string]pixel.Type{
	"uchar": pixel.UNorm8, "ushort": pixel.UNorm16, "half": pixel.Half, "float": pixel.Float,
	"char": pixel.Int8, "short": pixel.Int16, "int": pixel.Int32, "uint": pixel.Uint32,
}

// likelyPixels reports whether a pointer's element type is one that usually holds pixels.
func likelyPixels(t signature.Type) bool {
	return slices.Contains([]string{"uchar", "ushort", "half", "float"}, t.Base)
}

// channelsOf returns the channel count that the user has chosen, or else a guess.
func channelsOf(param signature.Param, arg Arg) (int, error) {
	tag, annotated := param.Notes.Tag("channels")
	n := arg.channels
	var err error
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

// pictureFormat returns the format in which a kernel gets a picture. It refuses a buffer that may not hold pixels.
func pictureFormat(param signature.Param, arg Arg) (pixel.Format, error) {
	t := param.Type
	channels, err := channelsOf(param, arg)
	channel, known := bufferTypes[t.Base]
	if param.Scalar != "" && arg.White == 0 {
		channel = bufferTypes[param.Scalar]
	}
	format := pixel.Format{Channels: channels, Type: channel}
	is32Bit := t.Element() == "uint" || t.Element() == "int"

	switch {
	case err != nil:
		return pixel.Format{}, err
	case t.Access == "read_write":
		return pixel.RGBA32F, nil
	case param.AsksChannelType && param.UsedAsFloats && arg.White == 0:
		return pixel.Format{}, nil
	case t.Image():
		return imageFormat(param.Texel, arg.White), nil
	case t.Element() == "float3":
		return pixel.RGBA32F, nil
	case !known || t.Width == 3 || t.Width > 4:
		return pixel.Format{}, bindError(param, "pixel buffers hold numbers of up to 32 bits, singly or in twos or fours, or float3; "+
			"use --bind %[1]s=state, or give a list with --set %[1]s=@FILE", param.Name)
	case format.Integer() && arg.tag == nil:
		advice := "if it holds pixels of 0 to 255, say so with --bind %[1]s=%[2]s"
		if is32Bit {
			advice = "if it holds pixels of four bytes, say so with --bind %[1]s=%[2]s, or if grey levels with --bind %[1]s=%[2]s,channels=1"
		}
		return pixel.Format{}, bindError(param, advice+"; else use --bind %[1]s=state, or give a list with --set %[1]s=@FILE", param.Name, arg.Role)
	case is32Bit && arg.channels+arg.White == 0 && !param.Notes.Has("channels"):
		return pixel.RGBA8, nil
	}
	return format, nil
}

// readFormat gives an image parameter the format that its @format names, if it has that annotation.
func readFormat(param *signature.Param) error {
	tag, ok := param.Notes.Tag("format")
	if !ok || !param.Type.Image() {
		return nil
	}
	format, err := pixel.ParseFormat(tag.Text)
	if err != nil {
		return tag.Wrap(err)
	}
	param.Format = format
	return nil
}

// imageFormat returns the smallest format for an integer image that can hold white. It returns zero for a float
// image, which takes any format.
func imageFormat(texel string, white int) pixel.Format {
	types := map[string][]pixel.Type{"ui": {pixel.Uint8, pixel.Uint16, pixel.Uint32}, "i": {pixel.Int16, pixel.Int32}}[texel]
	for _, t := range types {
		if f := (pixel.Format{Channels: 4, Type: t}); white <= f.Highest() {
			return f
		}
	}
	return pixel.Format{}
}

func (a Arg) checkWhite(param signature.Param) error {
	switch {
	case a.White == 0:
	case a.Format.Channels == 0 || a.Format.Floating():
		return a.tag.Wrap(fmt.Errorf("only a picture of integers has a white, and %s is kept as floats", param.Name))
	case a.White > a.Format.Highest():
		return a.tag.Wrap(fmt.Errorf("%s holds at most %d, not a white of %d", param.Name, a.Format.Highest(), a.White))
	}
	return nil
}

// whiteLevel returns the value of white in a picture argument.
func (a Arg) whiteLevel() int { return cmp.Or(a.White, a.Format.White()) }
