package app

import (
	"fmt"
	"slices"
	"sync"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/binding"
	"example.com/kernelscope/internal/source"
	"example.com/kernelscope/kernels"
)

// reloads builds kernels in the background, whenever one is picked or its files are saved.
type reloads struct {
	watcher  *watcher
	building sync.WaitGroup
	nodes    map[*Node]*reload
	choices  []string
}

// reload is where one node's builds stand.
type reload struct {
	depends []string
	busy    bool
	stale   bool // the running build is out of date
	problem error
}

// build is what a background build hands back.
type build struct {
	source  *source.Source
	entry   string
	program *compute.Program
	kernel  *binding.Node
	err     error
}

func (v *Viewer) startReloads() {
	r := &v.reloads
	r.nodes, r.choices = map[*Node]*reload{}, kernels.Names()
	var err error
	r.watcher, err = newWatcher(func(paths []string) { v.post(func() { v.filesChanged(paths) }) })
	if err != nil {
		v.report(fmt.Errorf("saving a kernel will not reload it: %w", err))
	}
	for _, n := range v.workspace.Nodes {
		r.nodes[n] = new(reload)
		v.follow(n, n.source, v.device.programs[n.source])
	}
}

// follow watches a node's files, and offers its file's kernels in the picker. Either argument may be nil.
func (v *Viewer) follow(n *Node, src *source.Source, program *compute.Program) {
	r := &v.reloads
	file, _ := splitRef(n.Ref)
	if file == "" {
		r.nodes[n].depends = nil
		return
	}
	paths := []string{file}
	if src != nil {
		paths, r.nodes[n].depends = src.Depends, nil
	}
	names, err := r.watcher.add(paths)
	if r.nodes[n].depends = append(r.nodes[n].depends, names...); err != nil {
		v.job.Problem(err)
	}
	if program == nil {
		return
	}
	r.choices = slices.DeleteFunc(r.choices, func(ref string) bool {
		other, _ := splitRef(ref)
		return other == file
	})
	entries := binding.Entries(program.Kernels)
	for _, name := range entries {
		if len(entries) > 1 {
			r.choices = append(r.choices, file+":"+name)
		} else {
			r.choices = append(r.choices, file)
		}
	}
}

func (v *Viewer) filesChanged(paths []string) {
	for _, n := range v.workspace.Nodes {
		if slices.ContainsFunc(v.reloads.nodes[n].depends, func(path string) bool { return slices.Contains(paths, path) }) {
			v.rebuild(n)
		}
	}
}

func (v *Viewer) rebuild(n *Node) {
	r := v.reloads.nodes[n]
	if r == nil {
		r = new(reload)
		v.reloads.nodes[n] = r
	}
	if r.stale = r.busy; r.busy {
		return
	}
	r.busy, v.draws = true, max(v.draws, 1)
	ref, on, running, lost := n.Ref, v.device, "", v.device.lost
	if n.Kernel != nil {
		running = n.Kernel.Name
	}
	if lost { // a dead context builds nothing, and a change opens a new one
		v.player.whenIdle = append(v.player.whenIdle, func() {
			r.busy = false
			v.rebuild(n)
		})
		return
	}
	options, wishes := v.workspace.buildOptions(n), n.wishes
	v.reloads.building.Go(func() {
		b := buildKernel(on.bridge.CL, ref, running, options, wishes)
		go v.post(func() { v.built(n, on, b) })
	})
}

// buildKernel prefers the kernel that is running, so that adding a second one to its file breaks nothing.
func buildKernel(context *compute.Context, ref, running string, options source.Options, wishes []binding.Wish) (b build) {
	if b.source, b.entry, b.err = loadKernel(ref, options); b.err != nil {
		return b
	}
	compile := context.Build
	if file, _ := splitRef(ref); file != "" {
		compile = context.Compile
	}
	if b.program, b.err = compile(b.source); b.err != nil {
		return b
	}
	if b.entry == "" && slices.Contains(binding.Entries(b.program.Kernels), running) {
		b.entry = running
	}
	b.kernel, b.err = binding.Bind(b.source.Name(), b.program.Kernels, b.entry, wishes...)
	return b
}

func (v *Viewer) built(n *Node, on *device, b build) {
	r := v.reloads.nodes[n]
	r.busy, r.problem, v.draws = false, nil, max(v.draws, settleDraws)
	v.follow(n, b.source, b.program)
	discard := func() {
		if b.program != nil {
			b.program.Close()
		}
	}
	failed := func(err error) {
		r.problem = err
		v.job.Problem(err)
	}
	switch {
	case r.stale || on != v.device:
		discard()
		v.rebuild(n)
	case b.err != nil:
		discard()
		failed(b.err)
	default:
		v.change(func() func() {
			if on == v.device {
				on.programs[b.source] = b.program
			} else {
				discard()
			}
			before := *n
			n.source, n.entry = b.source, b.entry
			n.bind(b.kernel)
			return func() { *n = before }
		}, failed)
	}
}
