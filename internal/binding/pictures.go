package binding

import (
	"errors"
	"fmt"

	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/signature"
)

// bindPictures numbers the inputs and settles each picture's format.
func (p *Pass) bindPictures() (err error) {
	inputs, outputs, elements, channels := 0, 0, 1, 4
	var firstOutput signature.Param
	for i, param := range p.Kernel.Params {
		arg := &p.Args[i]
		if arg.Role == Stride {
			arg.Index = elements
		}
		if arg.Role == Channels {
			arg.Index = channels
		}
		if !arg.Role.Picture() {
			continue
		}
		if arg.Format, err = pictureFormat(param); err != nil {
			return err
		}
		if param.Type.Pointer {
			elements, channels = arg.Format.Channels/param.Type.Width, arg.Format.Channels
		}
		if arg.Role != Output {
			arg.Index = inputs
			inputs++
		}
		if arg.Role != Input {
			if outputs++; outputs == 1 {
				firstOutput = param
			}
		}
	}
	switch {
	case outputs == 0:
		return fmt.Errorf("%s: kernel %s has no output; give it a write_only image2d_t, or mark a pointer with \"// @bind output\"",
			p.Kernel.Place, p.Kernel.Name)
	case outputs > 1 && inputs == 0 && firstOutput.Type.Pointer && !firstOutput.Notes.Has("bind") && !hasWord(firstOutput.Name, outputWords...):
		return refuse(firstOutput, "it could be an input or an output; mark it with \"// @bind input\" or \"// @bind output\"")
	}
	return nil
}

func pictureFormat(param signature.Param) (pixel.Format, error) {
	t := param.Type
	if t.Image() {
		return map[string]pixel.Format{"ui": {Channels: 4, Type: pixel.Uint8}, "i": {Channels: 4, Type: pixel.Int16}}[param.Texel], nil
	}
	channel, known := map[string]pixel.Type{"uchar": pixel.UNorm8, "float": pixel.Float}[t.Base]
	if tag, ok := param.Notes.Tag("channels"); ok {
		if param.Factor = map[string]int{"1": 1, "4": 4}[tag.Text]; param.Factor < t.Width {
			return pixel.Format{}, tag.Wrap(errors.New("a pixel buffer has 4 channels, or 1 if its elements are scalars"))
		}
	}
	switch {
	case !known || t.Width != 1 && t.Width != 4:
		return pixel.Format{}, refuse(param, "pixel buffers hold uchar, uchar4, float or float4; for geometry write \"// @bind positions\"")
	case t.Width == 4 || param.Factor == 4:
		return pixel.Format{Channels: 4, Type: channel}, nil
	case param.Factor == 3:
		return pixel.Format{}, refuse(param, "its index suggests three channels, and pixel buffers have four or one; step by 4, or if it has one write \"// @channels 1\"")
	}
	return pixel.Format{Channels: 1, Type: channel}, nil
}
