package workspace

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/colorspace"
)

// HasColors reports whether the input's values are colours, and not data by the user's choice or by the file's nature.
func (in Input) HasColors() bool {
	return !in.IsData && in.Picture != nil && !in.Picture.SourceInfo.Data
}

// ColorInputs returns the inputs whose values are colours.
func (w *Workspace) ColorInputs() []Input {
	return slices.DeleteFunc(slices.Clone(w.Inputs), func(in Input) bool { return !in.HasColors() })
}

// Space returns the resolved colour space of the input's values, or zero if they are not colours.
func (in Input) Space() colorspace.Space {
	if !in.HasColors() {
		return colorspace.Space{}
	}
	return in.Picture.SourceInfo.Space.Resolved(in.Picture.Samples().Floating())
}

// PlanFile describes the input to the planner. A change in the description calls for a new plan.
func (in Input) PlanFile() plan.File {
	return plan.File{
		Name:        in.Name,
		Layout:      plan.Layout{Size: in.Picture.Size, Format: in.Picture.Format},
		Animated:    in.Moves,
		Space:       in.Space(),
		Tagged:      in.Picture.SourceInfo.Space.Tagged(),
		Samples:     in.Picture.Samples(),
		RawIntegers: in.Picture.SourceInfo.Whole,
		Translucent: in.Translucent,
	}
}

// kernelTransfer returns the transfer function of the kernels' values. A file that is data by its nature, such as an array,
// has no curve to decode. So a result that comes only from such files has no curve to encode either, even under --linear.
func (w *Workspace) kernelTransfer() plan.Transfer {
	hasCurve := slices.ContainsFunc(w.Inputs, func(in Input) bool { return in.IsData || in.HasColors() })
	if hasCurve || len(w.Inputs) == 0 {
		return w.transfer
	}
	return plan.FileTransfer
}

// colorWarnings warns when linear and sRGB inputs are mixed. Only an untagged input matters, since the planner converts a
// tagged input to the first input's space.
func (w *Workspace) colorWarnings() []string {
	inputs := w.ColorInputs()
	if w.transfer == plan.LinearTransfer || len(inputs) < 2 {
		return nil
	}

	isLinear := func(in Input) bool { return in.Space().Transfer == colorspace.Linear }
	for _, other := range inputs[1:] {
		if other.Picture.SourceInfo.Space.Tagged() || isLinear(other) == isLinear(inputs[0]) {
			continue
		}
		linear := inputs[0]
		encoded := other
		if isLinear(other) {
			linear, encoded = encoded, linear
		}
		const advice = "add --linear to match them, or --data for one that is not colours"
		return []string{fmt.Sprintf("%s is linear and %s is sRGB, and kernels get each as it is; %s", linear.Name, encoded.Name, advice)}
	}
	return nil
}
