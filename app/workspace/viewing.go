package workspace

import (
	"slices"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

// Output returns the pipeline's first output. The graph must be explicit.
func (w *Workspace) Output() pipelinefile.Ref { return w.outputs[0] }

// Viewed returns the picture that the window shows, which is the output unless the user has chosen another.
func (w *Workspace) Viewed() pipelinefile.Ref {
	if w.viewed != nil {
		return *w.viewed
	}
	return w.Output()
}

// View chooses the picture that the window shows, and reports whether that is a change.
func (w *Workspace) View(ref pipelinefile.Ref) (changed bool) {
	if !w.explicit || ref.String() == w.Viewed().String() {
		return false
	}
	w.viewed = &ref
	if ref.String() == w.Output().String() {
		w.ViewOutput()
	}
	return true
}

// ViewOutput makes the window show whichever picture is the output.
func (w *Workspace) ViewOutput() { w.viewed = nil }

// viewedNode returns the node that makes the viewed picture, or nil if the picture is an input.
func (w *Workspace) viewedNode() *Node {
	if !w.explicit {
		return nil
	}
	ref, _ := w.skipBypassed(w.Viewed())
	return w.nodeNamed(ref.Name)
}

// ViewIgnores reports whether the viewed picture comes from nodes of which none reads the named input.
func (w *Workspace) ViewIgnores(input string) bool {
	reads := func(n *Node) bool {
		takesPictures := n.Kernel == nil || n.Kernel.Inputs() > 0
		return takesPictures && slices.ContainsFunc(n.usedInputs(), func(ref pipelinefile.Ref) bool { return ref.Name == input })
	}
	viewed := w.viewedNode()
	return viewed != nil && !slices.ContainsFunc(w.upstream(viewed), reads)
}

// HasScene reports whether any node draws geometry.
func (w *Workspace) HasScene() bool { return slices.ContainsFunc(w.Nodes, (*Node).drawsGeometry) }

// ShowsScene reports whether the viewed picture depends on the camera.
func (w *Workspace) ShowsScene() bool {
	viewed := w.viewedNode()
	return viewed != nil && slices.ContainsFunc(w.upstream(viewed), (*Node).drawsGeometry)
}

// WindowFormat returns the format of the window's result. It is floats, except that GL draws a viewed scene straight into bytes.
func (w *Workspace) WindowFormat() pixel.Format {
	if viewed := w.viewedNode(); viewed != nil && viewed.drawsGeometry() && w.transfer == plan.FileTransfer {
		return pixel.RGBA8
	}
	return pixel.RGBA32F
}
