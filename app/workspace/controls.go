package workspace

import (
	"errors"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/keyframe"
	"example.com/kernelscope/internal/graph/pipelinefile"
)

// A kernel's arguments that the user can set are of two kinds. A control is one or more numbers. An option is a list, a
// table, a sampler, a struct or a picture.

var errNoSuchSetting = errors.New("there is no such control")

// controlIndex returns the index of the named control, or -1.
func (n *Node) controlIndex(name string) int {
	return slices.IndexFunc(n.Kernel.Controls, func(c binding.Control) bool { return c.Name == name })
}

func (n *Node) controlNames() (names []string) {
	if n.Kernel == nil {
		return nil
	}
	for _, c := range n.Kernel.Controls {
		names = append(names, c.Name)
	}
	return names
}

// SetControl gives a control the user's values. The control loses any keyframes or expression.
func (n *Node) SetControl(control int, values []float64) {
	name := n.Kernel.Controls[control].Name
	n.Values[control] = values
	n.chosen[name] = true
	delete(n.tracks, name)
	n.removeExpression(name)
	n.forgetClampedValues(name)
}

// ResetControl gives a control its default, as if the user had never set it.
func (n *Node) ResetControl(control int) {
	c := n.Kernel.Controls[control]
	n.SetControl(control, slices.Clone(c.Default))
	delete(n.chosen, c.Name)
}

// Option returns an option's value, written as for --set.
func (n *Node) Option(option int) string { return n.optionValues[option].Text }

// SetOption gives an option the user's value.
func (n *Node) SetOption(option int, value binding.OptionValue) {
	n.optionValues[option] = value
	n.chosen[n.Kernel.Options[option].Param.Name] = true
	n.followListLengths()
}

// setByName parses a value for a control or an option. A file that the value names is looked for from the folder.
func (n *Node) setByName(name, text, folder string) error {
	if control := n.controlIndex(name); control >= 0 {
		values, err := n.Kernel.Controls[control].Parse(text)
		if err == nil {
			n.SetControl(control, values)
		}
		return err
	}
	for i, option := range n.Kernel.Options {
		if option.Param.Name == name {
			value, err := option.Parse(text, folder)
			if err == nil {
				n.SetOption(i, value)
			}
			return err
		}
	}
	return errNoSuchSetting
}

// followListLengths updates the controls whose default and range come from the length of a list, such as a filter's radius.
func (n *Node) followListLengths() {
	for i := range n.Kernel.Controls {
		c := &n.Kernel.Controls[i]
		if c.ListSize == nil || n.optionValues[c.ListSize.Option].Bytes == nil {
			continue
		}
		c.Default = c.Clamp([]float64{c.ListSize.Of(n.optionValues[c.ListSize.Option])})
		c.Min = 0
		c.Max = c.Default[0]
		if !n.chosen[c.Name] {
			n.Values[i] = slices.Clone(c.Default)
		}
	}
}

// MakeChoicesDefaults writes the user's values into the kernel as its defaults, so that a description of the kernel shows them.
func (n *Node) MakeChoicesDefaults() {
	for i, c := range n.Kernel.Controls {
		if n.chosen[c.Name] {
			n.Kernel.Controls[i] = binding.Control{Default: n.Values[i], Min: c.Min, Max: c.Max, Limit: c.Limit}
		}
	}
	for i, option := range n.Kernel.Options {
		if n.chosen[option.Param.Name] {
			n.Kernel.Options[i].Default = &n.optionValues[i]
		}
	}
}

// isTransition reports whether a control is a transition's progress, which follows the frames unless the user has set it.
func (n *Node) isTransition(control int) bool {
	c := &n.Kernel.Controls[control]
	return c.Progress != binding.NoProgress && !n.chosen[c.Name] && n.tracks[c.Name] == nil && n.Expression(control) == ""
}

// innerTrack returns the keyframes that a sub-pipeline has for one of its published controls, unless the user has set that
// control from outside.
func (n *Node) innerTrack(control int) keyframe.Track {
	name := n.Kernel.Controls[control].Name
	if n.Pipeline == nil || n.chosen[name] {
		return nil
	}
	return n.Pipeline.Published.tracks[name]
}

// HasTransition reports whether any of the node's controls is a transition's progress.
func (n *Node) HasTransition() bool {
	for control := range n.Kernel.Controls {
		if n.isTransition(control) {
			return true
		}
	}
	return false
}

// FollowsClock reports whether a control has keyframes, or is a transition's progress.
func (n *Node) FollowsClock(control int) bool {
	return n.isTransition(control) || n.innerTrack(control) != nil || n.tracks[n.Kernel.Controls[control].Name] != nil
}

// animate sets the controls that follow the clock to their values in a frame.
func (n *Node) animate(frame, transitionLength int) {
	for i := range n.Kernel.Controls {
		c := &n.Kernel.Controls[i]
		switch {
		case n.tracks[c.Name] != nil:
			n.tracks[c.Name].At(frame, n.Values[i])
			c.Clamp(n.Values[i])
		case n.innerTrack(i) != nil:
			n.innerTrack(i).At(frame, n.Values[i])
			c.Clamp(n.Values[i])
		case n.isTransition(i) && transitionLength > 1:
			n.Values[i][0] = c.Progress.At(frame, transitionLength)
		case n.isTransition(i):
			n.Values[i][0] = c.Default[0]
		}
	}
}

// clampedValue records that the window has replaced a stored value by its control's @limit. The warning stays until the
// user sets the control.
type clampedValue struct{ control, warning string }

// The list of clamped values is never changed in place, because the undo history shares it.

func (n *Node) noteClampedValue(place string, past *binding.LimitError) {
	warning := fmt.Sprintf("%s: %v; the window uses %s", place, past, pipelinefile.FormatNumbers(past.Nearest))
	n.clampedValues = append(slices.Clip(n.clampedValues), clampedValue{control: past.Control, warning: warning})
}

func (n *Node) forgetClampedValues(control string) {
	n.clampedValues = slices.DeleteFunc(slices.Clone(n.clampedValues), func(v clampedValue) bool { return v.control == control })
}

// LimitWarnings returns a warning for each stored value that was past the limit of a control which the kernel still has.
func (n *Node) LimitWarnings() (warnings []string) {
	for _, v := range n.clampedValues {
		if n.controlIndex(v.control) >= 0 {
			warnings = append(warnings, v.warning)
		}
	}
	return warnings
}
