package workspace

import (
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/media/footage"
	"example.com/kernelscope/internal/sys/diskcache"
)

// assignTables gives the .cube files among the inputs to the kernels' arguments. Arguments that take a table are served first,
// then other 3D images, lists of floats, and then a pointer to floats that looks like a table. A .cube that no argument takes stays an input,
// and is read as a picture.
func (w *Workspace) assignTables() {
	if !slices.ContainsFunc(w.Inputs, func(in Input) bool { return footage.IsTable(in.Name) }) {
		return
	}

	// The kernels are not built yet, so they are bound from their text alone. Bind will report any error.
	kernels := make([]*binding.Node, len(w.Nodes))
	for i, n := range w.Nodes {
		if n.Pipeline != nil {
			continue
		}
		if kernel, err := binding.Bind(n.Source.Name(), kernelsWithoutDevice(n.Source), n.Entry); err == nil {
			kernels[i] = kernel
			n.kernelName = kernel.Name
		}
	}

	assigned := make([]bool, len(w.Inputs))
	for _, candidates := range []func(*Node, *binding.Node) []string{tableArguments, volumeArguments, floatListArguments, w.tableLikeInputs} {
		for i, n := range w.Nodes {
			if kernels[i] == nil {
				continue
			}
			for _, argument := range candidates(n, kernels[i]) {
				if !w.isSetOtherwise(i, argument) {
					w.assignTable(n, argument, assigned)
				}
			}
		}
	}
	w.removeAssignedInputs(assigned)
}

// kernelsWithoutDevice returns the kernels of OpenCL C, or none if they cannot be read. It keeps them on disk, so that a
// kernel whose build is cached starts without clang.
func kernelsWithoutDevice(src *source.Source) []signature.Kernel {
	const cache = "signatures"
	if src.Language != source.OpenCL || src.Module != nil {
		return nil
	}
	key := diskcache.Key(src.Text, src.Function)
	kernels, known := diskcache.Get[[]signature.Kernel](cache, key)
	if known {
		return kernels
	}
	kernels, err := signature.Parse(src)
	if err == nil && !src.Incomplete {
		diskcache.Put(cache, key, kernels)
	}
	return kernels
}

func (w *Workspace) assignTable(n *Node, argument string, assigned []bool) {
	i := w.takeTable(n, assigned)
	if i < 0 {
		return
	}
	assigned[i] = true
	n.tables = append(n.tables, pipelinefile.Entry{Name: argument, Text: "@" + w.Inputs[i].Name, Place: w.Inputs[i].Place})
}

// takeTable returns the index of a table that the node lists among its inputs, and removes the table from that list.
// Otherwise it returns the first table that is not assigned, or -1.
func (w *Workspace) takeTable(n *Node, assigned []bool) int {
	for pin, ref := range n.Spec.Inputs {
		if i := slices.Index(w.InputNames, ref.Name); i >= 0 && footage.IsTable(w.Inputs[i].Name) {
			n.Spec.Inputs = slices.Delete(n.Spec.Inputs, pin, pin+1)
			return i
		}
	}
	for i, in := range w.Inputs {
		if !assigned[i] && footage.IsTable(in.Name) {
			return i
		}
	}
	return -1
}

// removeAssignedInputs keeps a table as an input only if a wire still reads it as a picture.
func (w *Workspace) removeAssignedInputs(assigned []bool) {
	for i := len(w.Inputs) - 1; i >= 0; i-- {
		named := i < len(w.InputNames)
		if !assigned[i] || named && w.isWired(w.InputNames[i]) {
			continue
		}
		w.Inputs = slices.Delete(w.Inputs, i, i+1)
		if named {
			w.InputNames = slices.Delete(w.InputNames, i, i+1)
		}
	}
}

// isWired reports whether any node or output refers to a name.
func (g *Graph) isWired(name string) bool {
	refs := slices.Clone(g.outputs)
	for _, n := range g.Nodes {
		refs = append(refs, n.references()...)
	}
	return slices.ContainsFunc(refs, func(ref pipelinefile.Ref) bool { return ref.Name == name })
}

// isSetOtherwise reports whether the pipeline file or a flag gives a node's argument a value, or binds the argument to a role
// that takes no table.
func (w *Workspace) isSetOtherwise(index int, argument string) bool {
	n := w.Nodes[index]
	textsFor := func(entries []pipelinefile.Entry, flags []nodeflag.Setting) (texts []string) {
		for _, entry := range entries {
			if entry.Name == argument {
				texts = append(texts, entry.Text)
			}
		}
		for _, flag := range flags {
			if flag.Arg == argument && (flag.Node == "" || n.MatchesName(flag.Node, index)) {
				texts = append(texts, flag.Value)
			}
		}
		return texts
	}
	takesNoTable := func(text string) bool {
		role := binding.Role(strings.ToLower(strings.TrimSpace(text)))
		return role != binding.Table && role != binding.List
	}

	values := textsFor(n.Spec.Set, w.Requested.Flags.Sets)
	roles := textsFor(n.Spec.Bind, w.Requested.Flags.Binds)
	return values != nil || slices.ContainsFunc(roles, takesNoTable)
}

func tableArguments(_ *Node, kernel *binding.Node) (names []string) {
	for _, option := range kernel.Options {
		if option.Role == binding.Table {
			names = append(names, option.Param.Name)
		}
	}
	return names
}

// volumeArguments names the 3D images that get one of the node's inputs. A .cube among the inputs makes them tables.
func volumeArguments(_ *Node, kernel *binding.Node) (names []string) {
	for _, pass := range kernel.Passes {
		for i, arg := range pass.Args {
			param := pass.Kernel.Params[i]
			if arg.Reads() && param.Type.Volume() && !param.Notes.Has(bindTag) {
				names = append(names, param.Name)
			}
		}
	}
	slices.Reverse(names) // A kernel that has a volume and a table usually takes the volume first.
	return names
}

// floatListArguments names the lists of floats that have no default.
func floatListArguments(_ *Node, kernel *binding.Node) (names []string) {
	for _, option := range kernel.Options {
		if option.Role == binding.List && option.Default == nil && option.Param.Type.Base == "float" {
			names = append(names, option.Param.Name)
		}
	}
	return names
}

var tableLikeName = regexp.MustCompile(`(?i)lut|table|cube`)

// tableLikeInputs names a pointer to floats that was bound as the last of several input pictures, if the pointer is named
// like a table or the input in its position is a table.
func (w *Workspace) tableLikeInputs(n *Node, kernel *binding.Node) (names []string) {
	pass := kernel.Passes[0]
	lastPin := pass.Inputs() - 1
	if lastPin < 1 {
		return nil
	}

	input := lastPin
	if n.Spec.Inputs != nil {
		input = -1
		if lastPin < len(n.Spec.Inputs) {
			input = slices.Index(w.InputNames, n.Spec.Inputs[lastPin].Name)
		}
	}
	getsTable := input >= 0 && input < len(w.Inputs) && footage.IsTable(w.Inputs[input].Name)

	for i, arg := range pass.Args {
		param := pass.Kernel.Params[i]
		if arg.Reads() && arg.Index == lastPin && param.Type.Base == "float" && (getsTable || tableLikeName.MatchString(param.Name)) {
			names = append(names, param.Name)
		}
	}
	return names
}
