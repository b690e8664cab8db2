package app

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/pipelinefile"
)

// clampedValue is a stored value that the window has replaced by its control's @limit. The warning stays until the control is set.
type clampedValue struct{ control, warning string }

func (n *Node) noteClampedValue(place string, past *binding.LimitError) {
	warning := fmt.Sprintf("%s: %v; the window uses %s", place, past, pipelinefile.Numbers(past.Nearest))
	n.clampedValues = append(slices.Clip(n.clampedValues), clampedValue{control: past.Control, warning: warning})
}

// forgetClampedValues makes a new list, since the history shares the old one.
func (n *Node) forgetClampedValues(control string) {
	n.clampedValues = slices.DeleteFunc(slices.Clone(n.clampedValues), func(p clampedValue) bool { return p.control == control })
}

func (n *Node) limitWarnings() (warnings []string) {
	for _, p := range n.clampedValues {
		if n.controlIndex(p.control) >= 0 {
			warnings = append(warnings, p.warning)
		}
	}
	return warnings
}
