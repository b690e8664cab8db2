package app

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/colorspace"
)

func (in Input) colorless() bool { return in.data || in.picture == nil || in.picture.SourceInfo.Data }

// colored leaves out the inputs that are data.
func colored(inputs []Input) []Input {
	return slices.DeleteFunc(slices.Clone(inputs), Input.colorless)
}

// space is the resolved colour space of the input's own values, or zero if they are not colours.
func (in Input) space() colorspace.Space {
	if in.colorless() {
		return colorspace.Space{}
	}
	return in.picture.SourceInfo.Space.Resolved(in.picture.Samples().Floating())
}

func (in Input) planFile() plan.File {
	return plan.File{
		Name: in.Name, Layout: plan.Layout{Size: in.picture.Size, Format: in.picture.Format}, Moves: in.moves,
		Space: in.space(), Tagged: in.picture.SourceInfo.Space.Tagged(), Samples: in.picture.Samples(), Whole: in.picture.SourceInfo.Whole,
		Translucent: in.translucent,
	}
}

// kernelTransfer returns the transfer of the kernels' values. A file that is data by its nature, such as an array,
// has no curve to decode, so a result that comes from such files alone has none to encode either.
func (w *Workspace) kernelTransfer(inputs []Input) plan.Transfer {
	chosen := slices.ContainsFunc(inputs, func(in Input) bool { return in.data || !in.colorless() })
	if chosen || len(inputs) == 0 {
		return w.transfer
	}
	return plan.FileTransfer
}

// colorWarnings tells of an untagged input whose kind of values differs from the first's. The planner converts one that is tagged.
func (w *Workspace) colorWarnings() []string {
	inputs := colored(w.Inputs)
	if w.transfer == plan.LinearTransfer || len(inputs) < 2 {
		return nil
	}
	isLinear := func(in Input) bool { return in.space().Transfer == colorspace.Linear }
	for _, other := range inputs[1:] {
		if other.picture.SourceInfo.Space.Tagged() || isLinear(other) == isLinear(inputs[0]) {
			continue
		}
		linear := inputs[0]
		encoded := other
		if isLinear(other) {
			linear = other
			encoded = inputs[0]
		}
		return []string{fmt.Sprintf("%s is linear and %s is sRGB, and kernels get each as it is; add --linear to match them, or --data for one that is not colours",
			linear.Name, encoded.Name)}
	}
	return nil
}
