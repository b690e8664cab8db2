package workspace

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/keyframe"
)

// previousSettings is what a node remembers from its earlier builds. While the user retypes an argument's name, the kernel
// builds under many spellings, and the argument's value must come back with its name.
// The undo history shares the maps, so they are replaced and never changed.
type previousSettings struct {
	ref         string                     // The node's Ref when the settings were saved.
	settings    map[string]previousSetting // By controlKey or optionKey.
	outputPorts map[string]int             // The index that each named output had.
}

// previousSetting has values or keyframes for a control, or a value for an option.
type previousSetting struct {
	values []float64
	track  keyframe.Track
	option *binding.OptionValue
}

func controlKey(c binding.Control) string { return fmt.Sprint(c.Name, " ", c.Type) }

func optionKey(o binding.Option) string {
	return fmt.Sprint(o.Param.Name, " ", o.Role, " ", o.Param.Type, " ", o.Param.Bytes)
}

// saveSettings returns the previous settings, updated with what the user has set for the present kernel.
func (n *Node) saveSettings() previousSettings {
	saved := previousSettings{ref: n.Ref, settings: map[string]previousSetting{}, outputPorts: map[string]int{}}
	maps.Copy(saved.settings, n.previous.settings)
	maps.Copy(saved.outputPorts, n.previous.outputPorts)

	for i, option := range n.Kernel.Options {
		delete(saved.settings, optionKey(option))
		if n.chosen[option.Param.Name] {
			saved.settings[optionKey(option)] = previousSetting{option: new(n.optionValues[i])}
		}
	}
	for i, c := range n.Kernel.Controls {
		setting := previousSetting{track: n.tracks[c.Name]}
		if n.chosen[c.Name] && (c.Progress != binding.NoProgress || !slices.Equal(n.Values[i], c.Default)) {
			setting.values = slices.Clone(n.Values[i])
		}
		delete(saved.settings, controlKey(c))
		if setting.values != nil || setting.track != nil {
			saved.settings[controlKey(c)] = setting
		}
	}
	for port, name := range n.Kernel.Outputs {
		saved.outputPorts[name] = port
	}
	return saved
}

// setKernel gives the node a kernel. For a new build of the same kernel, a value that the user has changed applies whenever
// the kernel has a control or an option of that name and type.
func (n *Node) setKernel(kernel *binding.Node) {
	if n.Kernel != nil && (n.Kernel.Name == kernel.Name || n.previous.ref == n.Ref) {
		n.previous = n.saveSettings()
	} else {
		n.previous = previousSettings{ref: n.Ref}
	}

	n.Kernel = kernel.WithMesh(n.mesh)
	n.Values = nil
	n.optionValues = nil
	n.chosen = map[string]bool{}
	n.tracks = map[string]keyframe.Track{}
	for _, option := range kernel.Options {
		n.optionValues = append(n.optionValues, n.restoreOption(option))
	}
	for _, c := range kernel.Controls {
		n.Values = append(n.Values, n.restoreControl(c))
	}
	n.followListLengths()
}

func (n *Node) restoreOption(option binding.Option) binding.OptionValue {
	if previous := n.previous.settings[optionKey(option)].option; previous != nil {
		n.chosen[option.Param.Name] = true
		return *previous
	}
	if option.Default != nil {
		return *option.Default
	}
	return binding.OptionValue{}
}

func (n *Node) restoreControl(c binding.Control) []float64 {
	values := c.Default
	previous := n.previous.settings[controlKey(c)]
	if previous.track != nil {
		n.tracks[c.Name] = previous.track
	}
	if previous.values != nil {
		values = previous.values
		n.chosen[c.Name] = true
	}

	n.forgetClampedValues(c.Name)
	if past, ok := errors.AsType[*binding.LimitError](c.CheckLimit(values)); ok {
		values = past.Nearest
		n.noteClampedValue(n.Kernel.Name, past)
	}
	return slices.Clone(values)
}

// currentPortName returns the present name of an output that may have been renamed. For an output that is gone it returns
// an empty name, which means the first output.
func (n *Node) currentPortName(name string) string {
	if slices.Contains(n.Kernel.Outputs, name) {
		return name
	}
	if port := n.previous.outputPorts[name]; port > 0 && port < len(n.Kernel.Outputs) {
		return n.Kernel.Outputs[port]
	}
	return ""
}
