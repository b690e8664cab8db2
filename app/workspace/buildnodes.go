package workspace

import (
	"slices"
	"sync"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/source"
)

// nodeBuild is the outcome of building one node's source.
type nodeBuild struct {
	BuiltSource
	pipelineKernel *binding.Node // It is set in place of the BuiltSource for a sub-pipeline.
	err            error
}

// buildNodes builds the sources of all nodes, and returns the outcomes by node. OpenCL's sources are built side by side.
// Meanwhile this goroutine builds the shaders and sub-pipelines, which may need its GL context, and after them the sources that repeat an
// earlier node's, which a cache then holds.
func (w *Workspace) buildNodes(compile Compiler) []nodeBuild {
	builds := make([]nodeBuild, len(w.Nodes))
	build := func(node int) {
		if inner := w.Nodes[node].Pipeline; inner != nil {
			builds[node].pipelineKernel, builds[node].err = inner.BindSubPipeline(w.Shaders, compile)
		} else {
			builds[node].BuiltSource, builds[node].err = w.Shaders.Build(w.Nodes[node].Source, compile)
		}
	}

	var started sync.WaitGroup
	var shaders, repeats []int
	for i, n := range w.Nodes {
		hasSameSource := func(other *Node) bool { return other.Source == n.Source || other.Source.Same(n.Source) }
		switch {
		case n.Source.Original().Language == source.GLSL || n.Pipeline != nil:
			shaders = append(shaders, i)
		case slices.ContainsFunc(w.Nodes[:i], hasSameSource):
			repeats = append(repeats, i)
		default:
			started.Go(func() { build(i) })
		}
	}

	for _, i := range shaders {
		build(i)
	}
	started.Wait()
	for _, i := range repeats {
		build(i)
	}
	return builds
}
