package app

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/plan"
)

func (in Input) colorless() bool { return in.data || in.picture == nil || in.picture.Origin.Data }

// colored leaves out the inputs that are data.
func colored(inputs []Input) []Input {
	return slices.DeleteFunc(slices.Clone(inputs), Input.colorless)
}

// ledBy moves an input to the front, since an output takes after the first.
func ledBy(inputs []Input, lead int) []Input {
	if lead == 0 {
		return inputs
	}
	return slices.Concat(inputs[lead:lead+1], inputs[:lead], inputs[lead+1:])
}

// inputTransfer is what happens to an input before the kernels.
func (w *Workspace) inputTransfer(in Input) plan.Transfer {
	if w.linear && !in.picture.Format.Floating() && !in.colorless() {
		return plan.Decoded
	}
	return plan.Unchanged
}

// resultTransfer is what happens after them. Integer formats are sRGB and floats linear; the kernels' values are of
// the first input's kind, and with no such input of no kind, so that they stay as they are.
func (w *Workspace) resultTransfer(inputs []Input, result pixel.Format) plan.Transfer {
	inputs = colored(inputs)
	switch linear := w.linear || len(inputs) > 0 && inputs[0].picture.Format.Floating(); {
	case linear && !result.Floating():
		return plan.Encoded
	case !linear && len(inputs) > 0 && result.Floating():
		return plan.Decoded
	}
	return plan.Unchanged
}

// linearResult reports whether the kernels' values, in a result that takes after that input, are linear light.
func (w *Workspace) linearResult(lead int) bool {
	return w.resultTransfer(ledBy(w.Inputs, lead), pixel.RGBA8) == plan.Encoded
}

func (w *Workspace) colorWarnings() []string {
	inputs := colored(w.Inputs)
	floats := slices.IndexFunc(inputs, func(in Input) bool { return in.picture.Format.Floating() })
	integers := slices.IndexFunc(inputs, func(in Input) bool { return !in.picture.Format.Floating() })
	if w.linear || floats < 0 || integers < 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s is linear and %s is sRGB, and kernels get each as it is; add --linear to match them, or --data for one that is not colours",
		inputs[floats].Name, inputs[integers].Name)}
}

// leading is the inputs that the output takes after: the colours, or if there are none the data.
func leading(inputs []Input) []Input {
	if colors := colored(inputs); len(colors) > 0 {
		return colors
	}
	return inputs
}

// depth is the format, of the first input's kind, that keeps all of the inputs' bits.
func depth(inputs []Input) pixel.Format {
	inputs = leading(inputs)
	narrow, wide := pixel.RGBA8, pixel.RGBA16
	if len(inputs) > 0 && inputs[0].picture.Format.Floating() {
		narrow, wide = pixel.RGBA16F, pixel.RGBA32F
	}
	if slices.ContainsFunc(inputs, func(in Input) bool { return in.picture.Format != narrow && in.picture.Format != pixel.RGBA8 }) {
		return wide
	}
	return narrow
}

// integerDepth is depth for what holds only integers: a window or a video.
func integerDepth(have pixel.Format) pixel.Format {
	if have == pixel.RGBA8 {
		return have
	}
	return pixel.RGBA16
}

// origin is what an output inherits. A profile describes the input's values, so it goes where they are converted.
func origin(inputs []Input, result pixel.Format) pixel.Origin {
	if inputs = leading(inputs); len(inputs) == 0 {
		return pixel.Origin{}
	}
	o := inputs[0].picture.Origin
	if inputs[0].picture.Format.Floating() != result.Floating() && !o.Data {
		o.ICC = nil
	}
	o.Half = !slices.ContainsFunc(inputs, func(in Input) bool { return !in.picture.Origin.Half })
	return o
}
