package app

import (
	"cmp"
	"slices"

	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

func hasScene(chain []*Node) bool {
	return slices.ContainsFunc(chain, func(n *Node) bool {
		return n.runs() && slices.ContainsFunc(n.Kernel.Passes, func(p binding.Pass) bool { return p.Scene != nil })
	})
}

// viewedNode is the node whose picture the window shows, or nil for an input.
func (w *Workspace) viewedNode() *Node {
	if !w.explicit {
		return nil
	}
	ref, _ := w.pastBypasses(w.viewed())
	return w.node(ref.Name)
}

// showsScene reports whether the picture depends on the camera.
func (w *Workspace) showsScene() bool {
	n := w.viewedNode()
	return n != nil && hasScene(w.upstream(n))
}

// outdate follows a change to the workspace that the plan must follow.
func (v *Viewer) outdate() {
	v.player.outdated = true
	v.retry(nothing)
	v.redraw()
}

// replan needs the device idle. If it fails, the old plan stays, and must not run.
func (v *Viewer) replan() error {
	w := v.workspace
	d := v.device
	p := &v.player
	work := newDrawing
	if p.outdated {
		work = sameFrame
	}
	if err := w.mend(); err != nil {
		return err
	}
	w.FPS = cmp.Or(w.rate, w.clipRate(), renderFPS)
	size := w.size
	follows := w.showsScene() && w.size == pixel.Size{}
	format := pixel.RGBA32F
	if follows {
		size = pixel.Size{W: v.pane().Dx(), H: v.pane().Dy()}
	}
	if n := w.viewedNode(); n != nil && hasScene([]*Node{n}) && w.transfer == plan.FileTransfer {
		format = pixel.RGBA8 // GL draws straight into it
	}
	d.found = nil
	d.lazy = !p.checking
	if p.checking {
		d.found = func(f kernelcheck.Finding) { p.found = kernelcheck.Add(p.found, f) }
	}
	v.console.sweep(w)
	w.followClamping()
	if err := d.prepare(w, w.Inputs, size, format); err != nil {
		return err
	}
	if follows {
		v.view.zoom = 0
		v.view.offset = [2]float64{}
	}
	v.view.follows = follows
	v.view.resized = false
	p.outdated = false
	v.want(work)
	return nil
}
