package app

import (
	"slices"
	"sync"

	"example.com/kernelscope/assets"
	"example.com/kernelscope/internal/binding"
	"example.com/kernelscope/internal/imagefile"
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/internal/plan"
)

var sample = sync.OnceValues(func() (*pixel.Image, error) { return imagefile.Decode(assets.Sample) })

func hasScene(chain []*Node) bool {
	return slices.ContainsFunc(chain, func(n *Node) bool {
		return slices.ContainsFunc(n.Kernel.Passes, func(p binding.Pass) bool { return p.Scene != nil })
	})
}

// inputs returns as many of the pictures as the chain reads. The sample stands in if it needs one and none was given.
func (v *Viewer) inputs(chain []*Node) ([]Input, error) {
	inputs, reads := v.workspace.Inputs, max(len(v.workspace.names), 1)
	for _, n := range chain {
		for _, pass := range n.Kernel.Passes {
			reads = max(reads, pass.Inputs())
		}
	}
	if len(inputs) == 0 && chain[0].spec.Inputs == nil && chain[0].Kernel.Passes[0].Inputs() > 0 {
		picture, err := sample()
		return []Input{{Name: "the sample picture", picture: picture}}, err
	}
	return inputs[:min(reads, len(inputs))], nil
}

// replan follows a change of the chain or its size. If it fails, the old plan stays. No frame may be running.
func (v *Viewer) replan() error {
	w, chain := v.workspace, v.workspace.chain()
	work := sameFrame
	if v.view.resized {
		work, v.view.resized = newDrawing, false
	}
	inputs, err := v.inputs(chain)
	if err != nil {
		return err
	}
	size, follows := w.size, hasScene(chain) && w.size == pixel.Size{}
	if follows {
		size = pixel.Size{W: v.view.port.Dx(), H: v.view.port.Dy()}
	}
	if err := v.device.prepare(w, inputs, size, integerDepth(depth(inputs))); err != nil {
		return err
	}
	if follows {
		v.view.zoom, v.view.offset = 0, [2]float64{}
	}
	v.view.follows = follows
	v.want(work)
	return nil
}

// change edits the workspace between frames, and undoes the edit if the result cannot be planned.
func (v *Viewer) change(edit func() (undo func()), failed func(error)) {
	v.draws = max(v.draws, settleDraws)
	v.player.whenIdle = append(v.player.whenIdle, func() {
		undo := edit()
		if undo == nil {
			return
		}
		if err := v.replan(); err != nil {
			undo()
			failed(err)
			return
		}
		v.player.inspect = true
		v.retry(sameFrame)
	})
}

// Pick gives a node another kernel, once that has built.
func (v *Viewer) Pick(n *Node, ref string) {
	if ref != n.Ref { // they were about another kernel
		n.wishes, n.spec.Shape = nil, plan.Shape{}
	}
	n.Ref = ref
	v.rebuild(n)
}

// Add puts a kernel at the end of the chain.
func (v *Viewer) Add(ref string) { v.rebuild(v.workspace.addNode(ref)) }

// Remove takes a node out of the chain, unless no other would be left to run.
func (v *Viewer) Remove(n *Node) {
	w := v.workspace
	v.change(func() func() {
		before := w.Nodes
		if w.Nodes = slices.DeleteFunc(slices.Clone(before), func(other *Node) bool { return other == n }); len(w.chain()) == 0 {
			w.Nodes = before
			return nil
		}
		return func() { w.Nodes = before }
	}, v.report)
}

// Promote makes a picture the first input.
func (v *Viewer) Promote(input int) {
	w := v.workspace
	v.change(func() func() {
		swap := func() { w.Inputs[0], w.Inputs[input] = w.Inputs[input], w.Inputs[0] }
		swap()
		return swap
	}, v.report)
}
