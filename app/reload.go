package app

import (
	"fmt"
	"slices"

	"example.com/kernelscope/compute/worker"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/kernels"
)

// reloads builds kernels in the background, whenever one is picked or its files change.
type reloads struct {
	watcher *watcher
	nodes   map[*Node]*reload
	choices []string
}

// reload is where one node's builds stand.
type reload struct {
	depends  []string
	files    []source.File // of the last try
	sheet    *Sheet        // of the first of them
	busy     bool
	stale    bool // the running build is out of date
	picked   bool // the kernel is new to the node
	problem  error
	warnings []string
}

// build is what a background build hands back.
type build struct {
	worker.Built
	source *source.Source
	entry  string
	kernel *binding.Node
	err    error
}

func (v *Viewer) startReloads() {
	r := &v.reloads
	r.choices = kernels.Names()
	var err error
	r.watcher, err = newWatcher(func(paths []string) {
		v.post(func() {
			v.rereadSheets(paths)
			v.filesChanged(paths)
			v.rereadPipeline(paths)
		})
	})
	if err != nil {
		v.warn(fmt.Errorf("saving a kernel will not reload it: %w", err))
	}
}

func (v *Viewer) reloadOf(n *Node) *reload {
	if v.reloads.nodes[n] == nil {
		v.reloads.nodes[n] = new(reload)
	}
	return v.reloads.nodes[n]
}

// follow watches a node's files, opens them in the editor, and offers their kernels in the picker. Either argument may be nil.
func (v *Viewer) follow(n *Node, src *source.Source, found []signature.Kernel) {
	defer v.tidySheets()
	r := v.reloadOf(n)
	file, _ := splitRef(n.Ref)
	paths := []string{file}
	if src != nil {
		paths = src.Depends
		r.depends = nil
		r.files = src.Files
	}
	if file == "" {
		return
	}
	names, err := v.reloads.watcher.add(paths)
	r.depends = append(r.depends, names...)
	if err != nil {
		v.job.Problem(err)
	}
	if found == nil {
		return
	}
	choices := slices.DeleteFunc(slices.Clone(v.reloads.choices), func(ref string) bool {
		other, _ := splitRef(ref)
		return other == file
	})
	entries := binding.Entries(found)
	for _, name := range entries {
		if len(entries) > 1 {
			choices = append(choices, file+":"+name)
		} else {
			choices = append(choices, file)
		}
	}
	v.reloads.choices = choices
}

func (v *Viewer) filesChanged(paths []string) {
	changed := func(path string) bool { return slices.Contains(paths, path) }
	nodes := slices.DeleteFunc(slices.Clone(v.workspace.Nodes), func(n *Node) bool { return !slices.ContainsFunc(v.reloadOf(n).depends, changed) })
	if !v.workspace.explicit {
		if len(nodes) > 0 || slices.ContainsFunc(v.opening.watched, changed) {
			v.tryOpeningAgain()
		}
		return
	}
	for _, n := range nodes {
		v.rebuild(n)
	}
}

func (v *Viewer) rebuild(n *Node) {
	r := v.reloadOf(n)
	r.stale = r.busy
	if r.busy {
		return
	}
	r.busy = true
	v.drawOnce()
	d := v.device
	holdsState := d.remote != nil && d.plan != nil && d.plan.Stateful && v.workspace.Frame > 0
	if v.keeper.wear(holdsState) && d.remote != nil {
		v.want(sameFrame) // its buffers are gone, and the build may fail
	}
	ref := n.Ref
	running := ""
	options := v.workspace.buildOptions(n)
	wishes := n.wishes
	options.Unsaved = v.unsaved()
	if n.Kernel != nil {
		running = n.Kernel.Name
	}
	v.aside(func() func() {
		b := v.keeper.buildKernel(ref, running, options, wishes)
		return func() { v.built(n, r, b) }
	})
}

// buildKernel prefers the kernel that is running, so that adding a second one to its file breaks nothing.
func (k *keeper) buildKernel(ref, running string, options source.Options, wishes []binding.Wish) (b build) {
	b.source, b.entry, b.err = loadKernel(ref, options)
	if b.err != nil {
		return b
	}
	b.Built, b.err = k.build(b.source, false)
	if b.err != nil {
		return b
	}
	entries := binding.Entries(b.Kernels)
	switch {
	case b.entry != "" || len(entries) < 2:
	case slices.Contains(entries, running):
		b.entry = running
	default:
		b.entry = entries[0]
	}
	b.kernel, b.err = binding.Bind(b.source.Name(), b.Kernels, b.entry, wishes...)
	return b
}

func (v *Viewer) built(n *Node, r *reload, b build) {
	r.busy = false
	if v.reloads.nodes[n] != r {
		return
	}
	v.redraw()
	if r.stale {
		v.rebuild(n)
		return
	}
	r.problem = b.err
	r.warnings = b.Warnings
	v.follow(n, b.source, b.Kernels)
	switch {
	case b.err != nil:
		v.job.Problem(b.err)
	case !r.picked && n.Kernel != nil && n.source.Same(b.source):
	default:
		n.source = b.source
		n.entry = b.entry
		n.title = b.kernel.Name
		n.bind(b.kernel)
		if r.picked {
			r.picked, r.problem = false, v.workspace.equip(n)
		}
		v.changed()
		v.outdate()
	}
}
