package session

import (
	"cmp"
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/media/footage"
	"example.com/kernelscope/internal/mesh/meshfile"
	"example.com/kernelscope/kernels"
)

// FileHandler decides what to do with the files that the user opens or drops on the window.
type FileHandler struct {
	deps   Dependencies
	opener *Opener
	graph  *GraphEditor
	inputs *InputLoader
}

// NewFileHandler returns a browser that hands files on to the opener, the graph or the inputs.
func NewFileHandler(opener *Opener, graph *GraphEditor, inputs *InputLoader) *FileHandler {
	return &FileHandler{deps: opener.deps, opener: opener, graph: graph, inputs: inputs}
}

// Open takes files of any kind: pictures, videos, folders, kernels, tables, meshes or a pipeline.
func (b *FileHandler) Open(paths ...string) {
	if len(paths) == 0 {
		return
	}
	defer b.deps.Loop.Redraw()
	opened, tables := sortByKind(paths)

	// A pipeline file replaces the workspace, and so do pictures dropped on the demo. A workspace that is not bound has no
	// graph to add to.
	doc := b.deps.Document
	if opened.File != "" || !doc.Bound() || doc.Demo && len(opened.Inputs) > 0 {
		if opened.File == "" && !doc.Demo {
			opened = replaceFiles(doc.Requested, opened)
		}
		opened.Inputs = append(opened.Inputs, tables...)
		b.opener.OpenPipeline(opened)
		return
	}

	for i, path := range opened.PicturePaths() {
		b.inputs.Load(i, path)
	}
	for i, ref := range opened.Kernels {
		if i == 0 {
			b.UseKernel(ref)
		} else {
			b.graph.Add(ref)
		}
	}
	for _, path := range opened.Inputs {
		if meshfile.HasExtension(path) {
			b.inputs.LoadMesh(b.nodeOfKernels(opened.Kernels), path)
		}
	}
	for _, path := range tables {
		b.graph.addWithTables("lut", []pipelinefile.Entry{{Name: "table", Text: "@" + path}})
	}
	b.deps.addRecent(slices.Concat(opened.Kernels, tables)...)
}

// nodeOfKernels returns the node that has just been given the first of the kernels, or nil if there are none.
func (b *FileHandler) nodeOfKernels(refs []string) *workspace.Node {
	nodes := b.deps.Document.Nodes
	if i := slices.IndexFunc(nodes, func(n *workspace.Node) bool { return len(refs) > 0 && n.Ref == refs[0] }); i >= 0 {
		return nodes[i]
	}
	return nil
}

func sortByKind(paths []string) (p workspace.Pipeline, tables []string) {
	for _, path := range paths {
		switch {
		case workspace.IsPipelineFile(path):
			p.File = path
		case source.IsProgram(path):
			p.Kernels = append(p.Kernels, path)
		case footage.IsTable(path):
			tables = append(tables, path)
		default:
			p.Inputs = append(p.Inputs, path)
		}
	}
	return p, tables
}

// replaceFiles returns the old pipeline with the opened pictures or kernels in place of its own. New kernels drop the old
// pipeline's flags, which were meant for the old kernels.
func replaceFiles(old, opened workspace.Pipeline) workspace.Pipeline {
	if opened.Inputs == nil {
		opened.Inputs = old.Inputs
	}
	if opened.Kernels != nil {
		return opened
	}
	old.Inputs = opened.Inputs
	return old
}

// UseKernel shows a kernel. It views the node that has the kernel, or replaces the kernel of the only node, or adds a node.
func (b *FileHandler) UseKernel(ref string) {
	doc := b.deps.Document
	i := slices.IndexFunc(doc.Nodes, func(n *workspace.Node) bool { return workspace.AbsoluteRef(n.Ref) == workspace.AbsoluteRef(ref) })
	switch {
	case !doc.Bound():
		b.opener.OpenPipeline(replaceFiles(doc.Requested, workspace.Pipeline{Kernels: []string{ref}}))
	case i >= 0:
		b.graph.View(doc.Nodes[i].Output(0))
	case len(doc.Nodes) == 1:
		b.graph.SetKernel(doc.Nodes[0], ref)
		doc.ViewOutput()
	default:
		b.graph.Add(ref)
	}
}

// NewKernel starts an untitled kernel as a copy of a built-in. With no name, it starts from a small kernel that works.
func (b *FileHandler) NewKernel(builtIn string) {
	text, _ := kernels.Source(builtIn)
	path := b.deps.Editor.NewUntitled("my_"+cmp.Or(builtIn, "kernel"), cmp.Or(text, kernels.Starter))
	b.UseKernel(path)
}
