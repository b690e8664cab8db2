package workspace

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/files"
)

// A node whose kernel is a pipeline file runs that file as a sub-pipeline. The node's Pipeline is a workspace without
// pictures. Its Kernel describes that workspace from the outside, and its Source lists all of that workspace's files, so that
// they are watched and edited like a kernel's headers.

// Limits on the sub-pipelines of one node, all levels together.
const (
	maxPipelineDepth = 16
	maxInnerNodes    = 1000
)

// enclosingPipelines is the way from the outermost pipeline to one that is being loaded.
type enclosingPipelines struct {
	files []string // The pipeline files on that way.
	nodes *int     // How many nodes the sub-pipelines have so far.
}

// into returns the nesting inside one more file.
func (n enclosingPipelines) into(path string) (enclosingPipelines, error) {
	first := slices.IndexFunc(n.files, func(outer string) bool { return files.Canonical(outer) == files.Canonical(path) })
	n.files = append(slices.Clip(n.files), path)
	switch {
	case first >= 0:
		return n, fmt.Errorf("a pipeline cannot contain itself: %s", strings.Join(n.files[first:], " contains "))
	case len(n.files) > maxPipelineDepth:
		return n, fmt.Errorf("pipelines nest deeper than the limit of %d", maxPipelineDepth)
	}
	if n.nodes == nil {
		n.nodes = new(int)
	}
	return n, nil
}

// SubPipelineRequest is what loading the sub-pipeline of one node needs. It stays valid while the node changes.
type SubPipelineRequest struct {
	Options source.Options
	path    string
	nodeID  int
	outer   enclosingPipelines
}

// SubPipelineRequest returns the request for a node, or nil if the node's Ref is no pipeline file.
func (w *Workspace) SubPipelineRequest(n *Node) *SubPipelineRequest {
	if !pipelinefile.HasExtension(n.Ref) {
		return nil
	}
	request := &SubPipelineRequest{Options: w.BuildOptions(n), path: n.Ref, nodeID: n.id, outer: w.nesting}
	if file := cmp.Or(w.File, w.Requested.File); w.purpose != forSubPipeline && file != "" {
		request.outer.files = []string{file}
	}
	return request
}

// Load reads the pipeline file and the sources of its nodes. Even with an error, it returns a Source with the files that
// were read, unless the pipeline file itself cannot be read.
func (r *SubPipelineRequest) Load() (BuiltSource, error) {
	inner, err := r.outer.into(r.path)
	if err != nil {
		return BuiltSource{}, err
	}
	text, edited := r.Options.Unsaved[files.Canonical(r.path)]
	if !edited {
		_, text, err = source.Read(r.path)
		if err != nil {
			return BuiltSource{}, err
		}
	}

	loaded := BuiltSource{Source: &source.Source{Files: []source.File{{Path: r.path, Text: text}}, Depends: []string{r.path}}}
	file, err := pipelinefile.Parse(r.path, []byte(text))
	if err != nil {
		return loaded, err
	}
	*inner.nodes += len(file.Nodes)
	if *inner.nodes > maxInnerNodes {
		return loaded, fmt.Errorf("%s: the sub-pipelines of one node are past the limit of %d nodes in all", r.path, maxInnerNodes)
	}

	w := newWorkspace(LoadRequest{
		Pipeline: Pipeline{File: r.path, Defines: r.Options.Defines, Includes: r.Options.Includes, Unguarded: r.Options.Unguarded},
		Purpose:  forSubPipeline,
		Unsaved:  r.Options.Unsaved,
		LastID:   derivedID(fmt.Sprint(r.nodeID)),
	}, file)
	w.nesting = inner
	err = w.addGraph(file)
	w.addFilesTo(loaded.Source)
	loaded.Pipeline = w
	return loaded, err
}

// derivedID returns an ID that depends on the text alone, and that is far from the IDs of a window's own nodes.
func derivedID(text string) int {
	hash := fnv.New64a()
	hash.Write([]byte(text))
	return int(hash.Sum64()>>3) | 1<<61
}

// addFilesTo adds the files of the user's kernels to the Source that stands for the pipeline.
func (w *Workspace) addFilesTo(all *source.Source) {
	for _, n := range w.Nodes {
		if n.BuiltIn() {
			continue
		}
		if n.Source == nil { // The file is missing, and must be watched until it appears.
			file, _ := SplitRef(n.Ref)
			all.Depends = append(all.Depends, file)
			continue
		}
		all.Depends = append(all.Depends, n.Source.Depends...)
		all.Incomplete = all.Incomplete || n.Source.Incomplete
		for _, file := range n.Source.Files {
			if !slices.Contains(all.Files, file) {
				all.Files = append(all.Files, file)
			}
		}
	}
}

// BindSubPipeline builds and binds the kernels of a sub-pipeline that has been loaded. It returns the Kernel of the node that
// runs the sub-pipeline.
func (w *Workspace) BindSubPipeline(shaders ShaderPolicy, compile Compiler) (*binding.Node, error) {
	w.Shaders = shaders
	options := BindOptions{Compile: compile}
	if len(w.Inputs) == 0 { // A file without [inputs] takes as many pictures as its kernels read.
		options.Placeholder = func(int) *pixel.Image { return nil }
	}
	if err := w.Bind(options); err != nil {
		return nil, err
	}

	var outputs []string
	for _, ref := range w.outputs {
		outputs = append(outputs, separatorsInNames.Replace(ref.String()))
	}
	name := strings.TrimSuffix(filepath.Base(w.Requested.File), filepath.Ext(w.Requested.File))
	return binding.ForPipeline(name, w.InputNames, outputs, w.publishedParams())
}

// AllNodes returns every node, each followed by all nodes of its sub-pipeline.
func (g *Graph) AllNodes() (all []*Node) {
	for _, n := range g.Nodes {
		all = append(all, n)
		if n.Pipeline != nil {
			all = append(all, n.Pipeline.AllNodes()...)
		}
	}
	return all
}

// KernelNodes is AllNodes without the nodes that are sub-pipelines themselves.
func (g *Graph) KernelNodes() []*Node {
	return slices.DeleteFunc(g.AllNodes(), func(n *Node) bool { return n.Pipeline != nil })
}

// RunsPipelineFile reports whether a node, at any depth, runs the pipeline file at a path.
func (g *Graph) RunsPipelineFile(path string) bool {
	return slices.ContainsFunc(g.AllNodes(), func(n *Node) bool { return refersToFile(n.Ref, SourceKey(path)) })
}

// anyInner reports whether the node is a sub-pipeline in which a running kernel's node passes the test.
func (n *Node) anyInner(test func(*Node) bool) bool {
	return n.Pipeline != nil && slices.ContainsFunc(n.Pipeline.Chain(), test)
}

// HasShader reports whether the node is a shader, or a sub-pipeline with a shader.
func (n *Node) HasShader() bool { return n.IsShader() || n.anyInner((*Node).IsShader) }

// setPipeline gives the node its sub-pipeline, which may be nil.
func (n *Node) setPipeline(inner *Workspace) {
	n.Pipeline = inner
	if inner == nil {
		return
	}
	for _, member := range inner.Nodes {
		member.outer = n
	}
}
