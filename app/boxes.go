package app

import (
	"slices"
	"time"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/image/pixel"
)

// Box is an input or a node, with all that a drawing of the graph shows of it.
type Box struct {
	Name      string
	Ins, Outs []workspace.Pin
	Viewed    bool
	Output    bool

	// For an input, Node is nil.
	Input int
	Size  pixel.Size

	Node     *workspace.Node
	Time     time.Duration // How long the node took when it last ran.
	Fused    bool          // The node shares a launch with others. The last node of the launch has the time of all.
	Rounds   int           // How often the node runs in a frame.
	Bypassed bool
	Broken   bool // The node's last build has failed.
}

// Boxes lists the inputs, and then each node after the nodes that it reads in the same frame.
func (v *Viewer) Boxes() (boxes []Box) {
	doc := v.Document
	if !doc.Bound() {
		return nil
	}
	for i, name := range doc.InputNames {
		out := workspace.Pin{Ref: pipelinefile.Ref{Name: name}}
		boxes = append(boxes, Box{Name: name, Input: i, Size: doc.Inputs[i].Picture.Size, Outs: []workspace.Pin{out}})
	}

	fused := slices.Concat(v.engine.FusedNodes()...)
	for _, n := range doc.Nodes {
		box := Box{
			Name:     n.Name(),
			Node:     n,
			Time:     v.Player.NodeTime(n.Name()),
			Fused:    slices.Contains(fused, n.Name()),
			Bypassed: n.Bypassed(),
			Broken:   v.Reloader.Problem(n) != nil,
		}
		box.Rounds = v.engine.Graph.Rounds(n)
		box.Ins, box.Outs = doc.PinsOf(n)
		if n.Pipeline != nil {
			for _, inner := range n.Pipeline.Chain() {
				box.Time += v.Player.NodeTime(inner.Label())
			}
		}
		boxes = append(boxes, box)
	}

	for i := range boxes {
		boxes[i].Viewed = boxes[i].Name == doc.Viewed().Name
		boxes[i].Output = doc.IsOutput(boxes[i].Name)
	}
	return boxes
}
