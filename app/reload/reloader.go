// Package reload rebuilds a node's kernel in the background when the user picks a kernel or one of its files changes.
//
// The [Reloader] knows which files each node depends on, and keeps those files open in the editor. The [Watcher] reports
// changes on disk. A node keeps running its last good kernel while a newer text fails to build.
package reload

import (
	"slices"

	"example.com/kernelscope/app/editor"
	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/app/mainloop"
	"example.com/kernelscope/app/playback"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/worker"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/kernels"
)

// Dependencies are the parts of the window that a Reloader works with.
type Dependencies struct {
	Loop     *mainloop.Loop
	Messages *mainloop.Messages
	Document *workspace.Document
	Editor   *editor.Editor
	Player   *playback.Player
	Workers  *isolation.WorkerSupervisor
	Watcher  *Watcher
}

// Reloader tracks the files and the builds of the document's nodes.
type Reloader struct {
	deps    Dependencies
	nodes   map[*workspace.Node]*nodeState
	choices []string
	shaders workspace.ShaderPolicy
}

// nodeState is what the Reloader knows about one node.
type nodeState struct {
	watched  []string       // The names under which the Watcher reports the node's files.
	files    []source.File  // The files that the last build read, whether or not it succeeded.
	buffer   *editor.Buffer // The buffer of the first of those files.
	building bool
	stale    bool                   // A file has changed since the running build started.
	picked   bool                   // The kernel is new to the node, so the node may lack inputs and tables for it.
	shaders  workspace.ShaderPolicy // The policy of the last build that was started.
	problem  error
	warnings []string
}

// New returns a Reloader that offers the built-in kernels.
func New(deps Dependencies) *Reloader {
	return &Reloader{deps: deps, nodes: map[*workspace.Node]*nodeState{}, choices: kernels.Names()}
}

// Reset starts to track a newly opened workspace. builds holds the result of each source that has been built.
func (r *Reloader) Reset(builds map[*source.Source]worker.BuildResult) {
	r.nodes = map[*workspace.Node]*nodeState{}
	for _, n := range r.deps.Document.Nodes {
		r.nodes[n] = &nodeState{warnings: builds[n.Source].Warnings, shaders: r.deps.Document.Shaders}
		r.trackFiles(n, n.Source.Original(), builds[n.Source].Kernels)
	}
}

// Forget stops tracking a node that has left the graph. The result of a build that is under way is dropped.
func (r *Reloader) Forget(n *workspace.Node) { delete(r.nodes, n) }

func (r *Reloader) stateOf(n *workspace.Node) *nodeState {
	if r.nodes[n] == nil {
		r.nodes[n] = new(nodeState)
	}
	return r.nodes[n]
}

// Choices lists what the kernel picker offers: the built-ins, and the kernels of every file that has been loaded.
func (r *Reloader) Choices() []string { return r.choices }

// BufferOf returns the editor's buffer for a node's main file, or nil.
func (r *Reloader) BufferOf(n *workspace.Node) *editor.Buffer { return r.stateOf(n).buffer }

// FilesBuiltWith returns the other files of a build that has read a buffer's file. It returns nil if no node uses the buffer.
func (r *Reloader) FilesBuiltWith(b *editor.Buffer) []source.File {
	isBuffer := func(file source.File) bool { return file.Path == b.Path }
	for _, n := range r.deps.Document.Nodes {
		if state := r.stateOf(n); slices.ContainsFunc(state.files, isBuffer) {
			return slices.DeleteFunc(slices.Clone(state.files), isBuffer)
		}
	}
	return nil
}

// Building reports whether a build for the node is under way.
func (r *Reloader) Building(n *workspace.Node) bool { return r.stateOf(n).building }

// Problem returns the error of the node's last build, or nil.
func (r *Reloader) Problem(n *workspace.Node) error { return r.stateOf(n).problem }

// Warnings returns the compiler's warnings from the node's last build.
func (r *Reloader) Warnings(n *workspace.Node) []string { return r.stateOf(n).warnings }

// NodesUsing lists the nodes that depend on any of the paths.
func (r *Reloader) NodesUsing(paths []string) (nodes []*workspace.Node) {
	var onDisk []string
	for _, path := range paths {
		onDisk = append(onDisk, source.DiskFile(path))
	}
	for _, n := range r.deps.Document.Nodes {
		if Overlaps(r.stateOf(n).watched, onDisk) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// trackFiles watches a node's files, opens them in the editor, and offers their kernels in the picker. src is nil if
// the file could not be loaded, and found is nil if it did not compile.
func (r *Reloader) trackFiles(n *workspace.Node, src *source.Source, found []signature.Kernel) {
	defer r.SyncEditor()
	state := r.stateOf(n)
	file, _ := workspace.SplitRef(n.Ref)
	paths := []string{source.DiskFile(file)}
	if common := n.Spec.Build.Common; common != "" {
		paths = append(paths, source.DiskFile(common))
	}
	if src != nil {
		paths = src.Depends
		state.watched = nil
		state.files = src.Files
	}
	if n.BuiltIn() {
		return
	}

	names, err := r.deps.Watcher.Add(paths...)
	state.watched = append(state.watched, names...)
	if err != nil {
		r.deps.Messages.Log(err)
	}
	if found != nil {
		r.offerKernels(file, binding.Entries(found))
	}
}

// offerKernels replaces the picker's entries for one file.
func (r *Reloader) offerKernels(file string, names []string) {
	r.choices = slices.DeleteFunc(slices.Clone(r.choices), func(ref string) bool {
		other, _ := workspace.SplitRef(ref)
		return other == file
	})
	if len(names) == 1 {
		r.choices = append(r.choices, file)
		return
	}
	for _, name := range names {
		r.choices = append(r.choices, file+":"+name)
	}
}

// SyncEditor opens a buffer for each source file of the graph, and closes the unedited buffers that no node uses.
func (r *Reloader) SyncEditor() {
	var used []*editor.Buffer
	for _, n := range r.deps.Document.Nodes {
		state := r.stateOf(n)
		for i, file := range state.files {
			// The headers of a built-in would crowd the tabs.
			isBuiltInHeader := i > 0 && n.BuiltIn()
			if file.Path == source.DefinesFile || source.IsModule(file.Path) || isBuiltInHeader {
				continue
			}
			buffer := r.deps.Editor.Open(file)
			used = append(used, buffer)
			if i == 0 {
				state.buffer = buffer
			}
		}
	}
	r.deps.Editor.CloseAllBut(used)
}
