package app

import (
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/keyframe"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/lang/source"
)

// Node is a link of the chain.
type Node struct {
	Ref    string        // what the user chose; Kernel lags behind while that does not build
	Kernel *binding.Node // the last that built; nil before the first
	Values [][]float64   // by control

	id     int
	source *source.Source
	entry  string            // the kernel that Ref names, if it names one
	title  string            // the kernel that was found for it at first
	spec   pipelinefile.Node // from a pipeline file, with the launch flags on top
	wishes []binding.Wish
	tables []pipelinefile.Entry
	data   []binding.Datum           // by option
	chosen map[string]bool           // the controls and options that the user has set
	tracks map[string]keyframe.Track // by control
	shelf  shelf

	clampedValues []clampedValue
}

func (n *Node) measureLists() {
	for i := range n.Kernel.Controls {
		c := &n.Kernel.Controls[i]
		if c.Follows == nil || n.data[c.Follows.Option].Bytes == nil {
			continue
		}
		c.Default = c.Clamp([]float64{c.Follows.Of(n.data[c.Follows.Option])})
		c.Min = 0
		c.Max = c.Default[0]
		if !n.chosen[c.Name] {
			n.Values[i] = slices.Clone(c.Default)
		}
	}
}

func (n *Node) setControl(control int, values []float64) {
	name := n.Kernel.Controls[control].Name
	n.Values[control] = values
	n.chosen[name] = true
	delete(n.tracks, name)
	n.forgetClampedValues(name)
}

// controlIndex is the place of the named control, or -1.
func (n *Node) controlIndex(name string) int {
	return slices.IndexFunc(n.Kernel.Controls, func(c binding.Control) bool { return c.Name == name })
}

var errNoSetting = errors.New("there is no such control")

// set gives a control or an option its value. Files are looked for from the folder.
func (n *Node) set(name, text, folder string) error {
	for i, c := range n.Kernel.Controls {
		if c.Name == name {
			values, err := c.Parse(text)
			if err == nil {
				n.setControl(i, values)
			}
			return err
		}
	}
	for i, o := range n.Kernel.Options {
		if o.Param.Name == name {
			value, err := o.Parse(text, folder)
			if err == nil {
				n.data[i] = value
				n.chosen[name] = true
				n.measureLists()
			}
			return err
		}
	}
	return errNoSetting
}

func (n *Node) fades(control int) bool {
	c := &n.Kernel.Controls[control]
	return c.Fades && !n.chosen[c.Name] && n.tracks[c.Name] == nil
}

func (n *Node) fading() bool {
	for i := range n.Kernel.Controls {
		if n.fades(i) {
			return true
		}
	}
	return false
}

// animate brings the controls that follow the clock to a frame.
func (n *Node) animate(frame, length int) {
	for i := range n.Kernel.Controls {
		c := &n.Kernel.Controls[i]
		switch {
		case n.tracks[c.Name] != nil:
			n.tracks[c.Name].At(frame, n.Values[i])
			c.Clamp(n.Values[i])
		case n.fades(i) && length > 1:
			n.Values[i][0] = max(1-float64(frame)/float64(length), 0)
		case n.fades(i):
			n.Values[i][0] = c.Default[0]
		}
	}
}

// remembers reports whether one of its frames may depend on those before.
func (n *Node) remembers() bool {
	for _, pass := range n.Kernel.Passes {
		if slices.ContainsFunc(pass.Args, func(a binding.Arg) bool { return a.Past != nil || a.Role.Geometry() }) {
			return true
		}
	}
	return slices.ContainsFunc(n.spec.Inputs, func(ref pipelinefile.Ref) bool { return ref.Previous })
}

// answersTo takes the node's place from 1, its name, its kernel's, or its file's with or without the ending.
func (n *Node) answersTo(name string, place int) bool {
	file := filepath.Base(n.source.Name())
	return slices.Contains([]string{strconv.Itoa(place + 1), n.spec.Name, n.title, file, strings.TrimSuffix(file, filepath.Ext(file))}, name)
}

// running is the kernel, or its shortcut if that suits controls which the clock leaves alone, in a launch that the user does.
func (n *Node) running() *binding.Node {
	if len(n.tracks) > 0 || n.fading() || n.spec.Shape.Chosen() {
		return n.Kernel
	}
	return n.Kernel.For(n.Values)
}

// scales reports whether the node fits all of its input into its own size, where most kernels crop it.
func (n *Node) scales() bool {
	return n.runs() && (n.Kernel.Resizes || n.builtIn() && n.Kernel.Name == "copy")
}

func (n *Node) builtIn() bool {
	file, _ := splitRef(n.Ref)
	return file == ""
}

func (n *Node) runs() bool { return n.Kernel != nil && !n.spec.Bypass }
