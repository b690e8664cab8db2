package signature

import (
	"slices"

	"example.com/kernelscope/internal/lang/clc"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/lang/usage"
)

// Parse returns the kernels of a program for which there is no device, so the facts that only a driver knows are zero.
func Parse(src *source.Source) ([]Kernel, error) {
	if src.Module != nil {
		return InModule(src), nil
	}
	tree, err := clc.Parse(src, clc.Device{})
	if err != nil {
		return nil, err
	}
	return InTree(tree)
}

// InTree returns a program's kernels. For a program that has none, it describes the kernel that will call the per-pixel
// function which Source.Function names, if the program has such functions.
func InTree(tree *clc.Tree) (kernels []Kernel, err error) {
	r := newReader(tree)
	for _, function := range tree.Functions() {
		if function.Kernel {
			kernels = append(kernels, r.describe(function))
		}
	}
	if kernels != nil {
		addFusablePrograms(tree, kernels)
		return kernels, nil
	}

	function, err := choosePerPixel(tree)
	if function == nil {
		return nil, err
	}
	return []Kernel{r.describePerPixel(function)}, nil
}

// treeReader describes the functions of one tree.
type treeReader struct {
	tree  *clc.Tree
	files map[string]tokenizedFile // by path; a file is added when it is first needed
}

func newReader(tree *clc.Tree) *treeReader {
	return &treeReader{tree: tree, files: map[string]tokenizedFile{}}
}

// describe returns a function's parameters, annotations and facts.
func (r *treeReader) describe(function *clc.Node) Kernel {
	written := r.declarationOf(function)
	k := Kernel{Name: function.Name, Place: written.place, Notes: written.notes}
	facts := usage.Of(r.tree, function)
	for i, decl := range function.Params() {
		param := paramOfType(decl.Type)
		param.Name = decl.Name
		param.Place = written.params[i].place
		param.Notes = written.params[i].notes
		param.Facts = facts[i]
		if param.Type.Image() {
			param.Texel = texel(decl)
		}
		k.Params = append(k.Params, param)
	}

	k.UsesLocalMemory = slices.ContainsFunc(k.Params, func(p Param) bool { return p.Type.Space == "local" })
	k.addFactsOfBody(function)
	k.ReturnBeforeBarrierLine = returnBeforeBarrier(r.tree, function)
	k.DependsOnWorkGroup = k.DependsOnWorkGroup || r.tree.Failed // Any statement may be missing from such a tree.
	return k
}
