package workspace

import (
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
)

// ThumbnailKernels are the kernels that shrink a node's output to a size.
type ThumbnailKernels struct {
	Source                *source.Source
	ForPicture, ForVolume *binding.Node
	Size                  pixel.Size
}

// RepeatableNodes returns the nodes whose picture a worker can make again by running a single frame. Those are the nodes
// that depend on no earlier frame and on no shader that runs on GL.
func (g *Graph) RepeatableNodes() []*Node {
	prevents := func(n *Node) bool {
		return n.Kernel == nil || n.Runs() && (n.HasState() || n.RunsOnGL() || n.anyInner((*Node).RunsOnGL))
	}
	return slices.DeleteFunc(slices.Clone(g.Nodes), func(n *Node) bool { return slices.ContainsFunc(g.upstream(n), prevents) })
}

// WithThumbnails returns a workspace whose outputs are the thumbnails of some nodes. It shares this workspace's nodes, so it
// must not be edited.
func (w *Workspace) WithThumbnails(nodes []*Node, kernels ThumbnailKernels) *Workspace {
	extended := *w
	extended.Nodes = slices.Clip(w.Nodes)
	extended.outputs = nil
	extended.viewed = nil
	for _, n := range nodes {
		kernel := kernels.ForPicture
		if w.holdsVolume(n.Output(0)) {
			kernel = kernels.ForVolume
		}
		name := extended.unusedName(kernel.Name)
		thumbnail := extended.AddNode(kernel.Name)
		thumbnail.Spec = pipelinefile.Node{Name: name, Inputs: []pipelinefile.Ref{n.Output(0)}, Size: kernels.Size}
		thumbnail.SetBuild(BuiltSource{Source: kernels.Source}, "", kernel)
		extended.outputs = append(extended.outputs, thumbnail.Output(0))
	}
	return &extended
}

func (g *Graph) holdsVolume(ref pipelinefile.Ref) bool {
	ref, _ = g.skipBypassed(ref)
	if input := slices.Index(g.InputNames, ref.Name); input >= 0 {
		picture := g.Inputs[input].Picture // A sub-pipeline has no pictures.
		return picture != nil && picture.Size.IsVolume()
	}
	n := g.NodeNamed(ref.Name)
	if n != nil && n.Pipeline != nil {
		return n.Pipeline.holdsVolume(n.Pipeline.Output())
	}
	return n != nil && n.Kernel.Passes[len(n.Kernel.Passes)-1].WritesVolume()
}
