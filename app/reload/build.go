package reload

import (
	"slices"
	"sync"

	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
)

// buildRequest is a copy of what a build needs, so that the build can run while the node changes.
type buildRequest struct {
	node      *workspace.Node // The build only names it in an error.
	ref       string
	running   string // The name of the kernel that the node runs now, if it runs one.
	options   source.Options
	overrides []binding.Override
	shaders   workspace.ShaderPolicy
	pipeline  *workspace.SubPipelineRequest // It is nil unless the ref is a pipeline file.
}

// buildResult holds as much as a build had made when it ended.
type buildResult struct {
	workspace.BuiltSource
	loaded   *source.Source // The source as the user wrote it.
	warnings []string
	entry    string
	kernel   *binding.Node
	err      error
}

// BuildPicked is Rebuild for a node that has been given a different kernel. Once the kernel has built, the node gets the
// inputs and tables that the kernel needs.
func (r *Reloader) BuildPicked(n *workspace.Node) {
	r.stateOf(n).picked = true
	r.Rebuild(n)
}

// Rebuild loads and builds a node's kernel in the background. If a build is already under way, another follows it.
func (r *Reloader) Rebuild(n *workspace.Node) {
	state := r.stateOf(n)
	state.stale = state.building
	if state.building {
		return
	}
	state.building = true
	r.deps.Loop.DrawOnce()
	r.deps.Player.RecycleWorker()

	request := buildRequest{node: n, ref: n.Ref, options: r.deps.Document.BuildOptions(n), overrides: n.Overrides(), shaders: r.shaders}
	state.shaders = r.shaders
	request.options.Unsaved = r.deps.Editor.UnsavedTexts()
	request.pipeline = r.deps.Document.SubPipelineRequest(n)
	if n.Kernel != nil {
		request.running = n.Kernel.Name
	}
	r.deps.Loop.Background(func() func() {
		result := request.build(r.deps.Workers)
		return func() { r.applyBuild(n, state, result) }
	})
}

func (q buildRequest) build(workers *isolation.WorkerSupervisor) (b buildResult) {
	if q.pipeline != nil {
		return q.buildSubPipeline(workers)
	}
	b.loaded, b.entry, b.err = workspace.LoadKernel(q.ref, q.options)
	if b.err != nil {
		return b
	}
	b.BuiltSource, b.err = q.shaders.Build(b.loaded, func(src *source.Source) ([]signature.Kernel, error) {
		built, err := workers.Build(src)
		b.warnings = built.Warnings
		return built.Kernels, err
	})
	if b.err != nil {
		return b
	}

	// Prefer the kernel that is running, so that adding a second kernel to its file breaks nothing.
	entries := binding.Entries(b.Kernels)
	if b.entry == "" && len(entries) > 1 {
		b.entry = entries[0]
		if slices.Contains(entries, q.running) {
			b.entry = q.running
		}
	}
	b.kernel, b.err = binding.Bind(b.loaded.Name(), b.Kernels, b.entry, q.overrides...)
	if b.err != nil {
		b.err = workspace.Refused(q.node, b.Kernels, b.entry, b.err)
	}
	return b
}

func (q buildRequest) buildSubPipeline(workers *isolation.WorkerSupervisor) (b buildResult) {
	q.pipeline.Options = q.options
	b.BuiltSource, b.err = q.pipeline.Load()
	b.loaded = b.Source
	if b.err != nil {
		return b
	}

	var warningsLock sync.Mutex
	b.kernel, b.err = b.Pipeline.BindSubPipeline(q.shaders, func(src *source.Source) ([]signature.Kernel, error) {
		built, err := workers.Build(src)
		warningsLock.Lock()
		defer warningsLock.Unlock()
		b.warnings = append(b.warnings, built.Warnings...)
		return built.Kernels, err
	})
	return b
}

// applyBuild gives the node its new kernel, or records why the build failed.
func (r *Reloader) applyBuild(n *workspace.Node, state *nodeState, b buildResult) {
	state.building = false
	if r.nodes[n] != state { // The node has left the graph.
		return
	}
	r.deps.Loop.Redraw()
	if state.stale {
		r.Rebuild(n)
		return
	}

	state.problem = b.err
	state.warnings = b.warnings
	r.trackFiles(n, b.loaded, b.Kernels)
	if b.err != nil {
		r.deps.Messages.Log(b.err)
		return
	}
	unchanged := !state.picked && n.Kernel != nil && n.Source.Same(b.Source) && b.Pipeline == nil
	if unchanged {
		n.Shader = b.Shader
		return
	}

	n.SetBuild(b.BuiltSource, b.entry, b.kernel)
	if state.picked {
		state.picked = false
		state.problem = r.deps.Document.SupplyArguments(n)
	}
	r.deps.Document.NoteChange()
	r.deps.Player.InvalidatePlan()
}
