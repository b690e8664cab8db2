package app

import (
	"cmp"
	"slices"
	"time"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/image/pixel"
)

// Box is an input or a node, as a drawing of the graph needs it.
type Box struct {
	Name      string
	Node      *Node // nil for an input
	Input     int
	Ins, Outs []Pin
	Size      pixel.Size // of an input
	Took      time.Duration
	Fused     bool // it shares a launch, whose last node has the time of all
	Bypassed  bool
	Broken    bool
	Viewed    bool
	Output    bool
}

// Pin is a picture that a box reads or writes. An input that nothing feeds has no Ref.Name.
type Pin struct {
	Name string
	Ref  pipelinefile.Ref
}

// Graph lists the inputs, and then each node after those that it reads in the same frame.
func (v *Viewer) Graph() (boxes []Box) {
	w := v.workspace
	if !w.explicit {
		return nil
	}
	for i, name := range w.names {
		boxes = append(boxes, Box{Name: name, Input: i, Size: w.Inputs[i].picture.Size, Outs: []Pin{{Ref: *refTo(name)}}})
	}
	fused := v.device.fusedLabels()
	for _, n := range w.Nodes {
		box := Box{Name: n.spec.Name, Node: n, Bypassed: n.spec.Bypass, Broken: v.reloadOf(n).problem != nil}
		box.Ins, box.Outs = n.pins()
		box.Took = v.player.took[box.Name]
		box.Fused = slices.ContainsFunc(fused, func(labels []string) bool { return slices.Contains(labels, box.Name) })
		boxes = append(boxes, box)
	}
	for i := range boxes {
		boxes[i].Viewed, boxes[i].Output = boxes[i].Name == w.viewed().Name, boxes[i].Name == w.outputs[0].Name
	}
	return boxes
}

func (n *Node) pins() (ins, outs []Pin) {
	for _, ref := range n.wired() {
		ref.Name = cmp.Or(ref.Name, n.spec.Name)
		ins = append(ins, Pin{"size", ref})
	}
	if n.Kernel == nil {
		return ins, []Pin{{Ref: n.output(0)}}
	}
	for i := range n.Kernel.Inputs() {
		if i == len(ins) {
			ins = append(ins, Pin{})
		}
		ins[i].Name = cmp.Or(n.Kernel.InputName(i), "seed")
	}
	if n.spec.Seed != nil {
		ins = append(ins, Pin{"seed", *n.spec.Seed})
	}
	for port, name := range n.Kernel.Outputs {
		outs = append(outs, Pin{name, n.output(port)})
	}
	return ins, outs
}
