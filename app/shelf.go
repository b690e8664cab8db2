package app

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/keyframe"
)

// shelf is what a node knows of its earlier builds, since a name that is being typed builds under many spellings.
// Snapshots share its maps, so they are replaced and never changed.
type shelf struct {
	ref      string
	settings map[string]shelved // by name and type
	ports    map[string]int     // the places of outputs
}

type shelved struct {
	values []float64
	datum  *binding.Datum
	track  keyframe.Track
}

func controlKey(c binding.Control) string { return fmt.Sprint(c.Name, " ", c.Type) }

func optionKey(o binding.Option) string {
	return fmt.Sprint(o.Param.Name, " ", o.Role, " ", o.Param.Type, " ", o.Param.Bytes)
}

// shelve adds what the user has set for the present kernel.
func (n *Node) shelve() shelf {
	s := shelf{n.Ref, map[string]shelved{}, map[string]int{}}
	maps.Copy(s.settings, n.shelf.settings)
	maps.Copy(s.ports, n.shelf.ports)
	for i, o := range n.Kernel.Options {
		delete(s.settings, optionKey(o))
		if n.chosen[o.Param.Name] {
			s.settings[optionKey(o)] = shelved{datum: new(n.data[i])}
		}
	}
	for i, c := range n.Kernel.Controls {
		kept := shelved{track: n.tracks[c.Name]}
		if n.chosen[c.Name] && (c.Fades || !slices.Equal(n.Values[i], c.Default)) {
			kept.values = slices.Clone(n.Values[i])
		}
		delete(s.settings, controlKey(c))
		if kept.values != nil || kept.track != nil {
			s.settings[controlKey(c)] = kept
		}
	}
	for place, name := range n.Kernel.Outputs {
		s.ports[name] = place
	}
	return s
}

// bind gives the node a kernel. A value that the user has changed is there whenever its control or option is.
func (n *Node) bind(kernel *binding.Node) {
	if n.Kernel != nil && (n.Kernel.Name == kernel.Name || n.shelf.ref == n.Ref) {
		n.shelf = n.shelve()
	} else {
		n.shelf = shelf{ref: n.Ref}
	}
	n.Kernel = kernel
	n.Values = nil
	n.data = nil
	n.chosen = map[string]bool{}
	n.tracks = map[string]keyframe.Track{}
	for _, o := range kernel.Options {
		var value binding.Datum
		if kept := n.shelf.settings[optionKey(o)]; kept.datum != nil {
			value = *kept.datum
			n.chosen[o.Param.Name] = true
		} else if o.Default != nil {
			value = *o.Default
		}
		n.data = append(n.data, value)
	}
	for _, c := range kernel.Controls {
		values := c.Default
		kept := n.shelf.settings[controlKey(c)]
		if kept.track != nil {
			n.tracks[c.Name] = kept.track
		}
		if kept.values != nil {
			values = kept.values
			n.chosen[c.Name] = true
		}
		n.forgetClampedValues(c.Name)
		if past, ok := errors.AsType[*binding.LimitError](c.CheckLimit(values)); ok {
			values = past.Nearest
			n.noteClampedValue(kernel.Name, past)
		}
		n.Values = append(n.Values, slices.Clone(values))
	}
	n.measureLists()
}

// port follows an output that has been renamed. One that has gone gives way to the first.
func (n *Node) port(name string) string {
	if slices.Contains(n.Kernel.Outputs, name) {
		return name
	}
	if place := n.shelf.ports[name]; place > 0 && place < len(n.Kernel.Outputs) {
		return n.Kernel.Outputs[place]
	}
	return ""
}
