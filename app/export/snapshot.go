package export

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/kernelscope/app/userfiles"
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/lang/shader"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/files"
)

// useSnapshot saves the source that a node runs in a form that needs no other source, and points the node's spec at that copy.
func useSnapshot(n *workspace.Node, spec *pipelinefile.Node) (err error) {
	src := n.Source.Original()
	name := filepath.Base(src.Name())
	switch {
	case src.Module != nil:
		spec.Kernel.Text, err = userfiles.SaveSnapshot(name, string(src.Module))
	case n.IsShader():
		spec.Kernel.Text, err = saveShader(name, src)
	default:
		spec.Kernel.Text, err = userfiles.SaveSnapshot(name, src.Flat())
	}

	spec.Build.Common = ""
	if src.Module == nil { // A module's macros are the values of its constants, which its copy still needs.
		spec.Build.Defines = nil
	}
	if !n.IsShader() { // A shader has no kernel to name.
		spec.Kernel.Text += ":" + n.Kernel.Name
	}
	pinPictures(n, spec)
	return err
}

// saveShader saves a shader in GLSL, with its vertex shader beside it. It returns the shader's path.
func saveShader(name string, src *source.Source) (string, error) {
	texts := map[string]string{name: shader.Flat(src)}
	if src.VertexText != "" {
		texts[strings.TrimSuffix(name, filepath.Ext(name))+".vs"] = shader.Flat(src.Edited(src.VertexText))
	}

	// An ISF header must start its file, so it is repeated if macros or a common file have come before it.
	original := src.Files[0].Text
	start, isISF := source.ISFHeader(original)
	if _, isFirst := source.ISFHeader(texts[name]); isISF && !isFirst {
		header, _, _ := strings.Cut(original[start:], "*/")
		texts[name] = "/*" + header + "*/\n" + texts[name]
	}

	folder, err := userfiles.SaveSnapshotFolder(texts)
	return filepath.Join(folder, name), err
}

// pinPictures sets the pictures that a source names as defaults, because their paths are relative to the source's own folder.
func pinPictures(n *workspace.Node, spec *pipelinefile.Node) {
	for i, option := range n.Kernel.Options {
		name := option.Param.Name
		path, isFile := strings.CutPrefix(n.Option(i), "@")
		isSet := slices.ContainsFunc(spec.Set, func(e pipelinefile.Entry) bool { return e.Name == name })
		if option.Role == binding.PictureFile && isFile && !isSet {
			spec.Set = append(spec.Set, pipelinefile.Entry{Name: name, Text: "@" + files.Absolute(path)})
		}
	}
}
