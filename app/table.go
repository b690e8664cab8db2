package app

import (
	"slices"

	"example.com/kernelscope/compute/worker"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/lang/signature"
)

// Array is a buffer of geometry or state.
type Array struct {
	Name    string // NODE.PARAMETER
	Type    signature.Type
	Element int // bytes
	Count   int
	VBO     bool

	resource int
}

// Excerpt is a range of an array's elements.
type Excerpt struct {
	Array    string
	From, To int
}

// table reads an excerpt between frames.
type table struct {
	wanted, read Excerpt
	serial       int
	data         []byte
}

// Arrays lists those of the running graph.
func (v *Viewer) Arrays() (arrays []Array) {
	d := v.device
	for place, n := range d.chain {
		for _, pass := range n.Kernel.All() {
			for i, arg := range pass.Args {
				if !arg.Role.Geometry() {
					continue
				}
				name := plan.MemoryName(n.Kernel.Name, n.id, arg.Buffer)
				param := pass.Kernel.Params[i]
				r := slices.IndexFunc(d.plan.Resources, func(r plan.Resource) bool { return r.Name == name && r.Layout.Storage == plan.Buffer })
				if r >= 0 && !slices.ContainsFunc(arrays, func(a Array) bool { return a.resource == r }) {
					layout := d.plan.Resources[r].Layout
					arrays = append(arrays, Array{d.labels[place] + "." + param.Name, param.Type, layout.Stride(), layout.Size.Pixels(), d.plan.Resources[r].GL, r})
				}
			}
		}
	}
	return arrays
}

// Elements asks for an excerpt, for this draw, and returns the last that was read.
func (v *Viewer) Elements(wanted Excerpt) (Excerpt, []byte) {
	v.table.wanted = wanted
	return v.table.read, v.table.data
}

// readTable needs the device idle.
func (v *Viewer) readTable() {
	t := &v.table
	d := v.device
	last := v.player.last
	if t.wanted.To <= t.wanted.From || t.wanted == t.read && t.serial == last.serial || last.plan != d.plan {
		return
	}
	arrays := v.Arrays()
	i := slices.IndexFunc(arrays, func(a Array) bool { return a.Name == t.wanted.Array })
	if i < 0 || t.wanted.To > arrays[i].Count {
		return
	}
	a := arrays[i]
	from := t.wanted.From * a.Element
	to := t.wanted.To * a.Element
	var err error
	s := d.slots[a.resource]
	switch {
	case s.buffer != nil || d.remote == nil:
		t.data, err = d.readSlot(s, from, to)
	case d.remote.loaded == d.plan:
		t.data, err = d.remote.worker.Read(worker.Excerpt{Resource: a.resource, From: from, To: to})
	default:
		t.data = nil
	}
	t.read = t.wanted
	t.serial = last.serial
	if err != nil { // the worker has died, which the frame reports
		t.data = nil
	}
	v.drawOnce()
}
