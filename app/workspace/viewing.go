package workspace

import (
	"slices"

	"example.com/kernelscope/internal/graph/pipelinefile"
)

// Output returns the pipeline's first output. The graph must be explicit.
func (g *Graph) Output() pipelinefile.Ref { return g.outputs[0] }

// IsOutput reports whether any of the pipeline's outputs comes from the named node or input.
func (g *Graph) IsOutput(name string) bool {
	return slices.ContainsFunc(g.outputs, func(ref pipelinefile.Ref) bool { return ref.Name == name })
}

// Viewed returns the picture that the window shows, which is the output unless the user has chosen another.
func (g *Graph) Viewed() pipelinefile.Ref {
	if g.viewed != nil {
		return *g.viewed
	}
	return g.Output()
}

// View chooses the picture that the window shows, and reports whether that is a change.
func (g *Graph) View(ref pipelinefile.Ref) (changed bool) {
	if !g.explicit || ref.String() == g.Viewed().String() {
		return false
	}
	g.viewed = &ref
	if ref.String() == g.Output().String() {
		g.ViewOutput()
	}
	return true
}

// ViewOutput makes the window show whichever picture is the output.
func (g *Graph) ViewOutput() { g.viewed = nil }

// ViewedNode returns the node that makes the viewed picture, or nil if the picture is an input.
func (g *Graph) ViewedNode() *Node {
	if !g.explicit {
		return nil
	}
	ref, _ := g.skipBypassed(g.Viewed())
	return g.NodeNamed(ref.Name)
}

// ViewIgnores reports whether the viewed picture comes from nodes of which none reads the named input.
func (g *Graph) ViewIgnores(input string) bool {
	reads := func(n *Node) bool {
		takesPictures := n.Kernel == nil || n.Kernel.Inputs() > 0
		return takesPictures && slices.ContainsFunc(n.usedInputs(), func(ref pipelinefile.Ref) bool { return ref.Name == input })
	}
	viewed := g.ViewedNode()
	return viewed != nil && !slices.ContainsFunc(g.upstream(viewed), reads)
}

// HasScene reports whether any node draws geometry.
func (g *Graph) HasScene() bool { return slices.ContainsFunc(g.Nodes, (*Node).DrawsGeometry) }

// ShowsScene reports whether the viewed picture depends on the camera.
func (g *Graph) ShowsScene() bool {
	viewed := g.ViewedNode()
	return viewed != nil && slices.ContainsFunc(g.upstream(viewed), (*Node).DrawsGeometry)
}
