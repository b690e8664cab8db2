package app

import (
	"regexp"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/graph/nodeflag"
	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/lang/signature"
	"example.com/kernelscope/internal/media/footage"
)

// handOutTables gives the inputs that are .cube files to the arguments that take a table: those that a node lists,
// or else the next that no node has. Those left go to pointers to floats, and one that nothing takes is a picture.
func (w *Workspace) handOutTables() {
	if !slices.ContainsFunc(w.Inputs, func(in Input) bool { return footage.IsTable(in.Name) }) {
		return
	}
	taken := make([]bool, len(w.Inputs))
	kernels := make([]*binding.Node, len(w.Nodes))
	for place, n := range w.Nodes {
		// Binding it in earnest will report an error, and settle the title.
		if kernel, err := binding.Bind(n.source.Name(), signature.Parse(n.source).Unconfirmed(), n.entry); err == nil {
			kernels[place] = kernel
			n.title = kernel.Name
		}
	}
	for _, takers := range []func(*Node, *binding.Node) []string{tableParams, listParams, w.inputParams} {
		for place, n := range w.Nodes {
			if kernels[place] == nil {
				continue
			}
			for _, name := range takers(n, kernels[place]) {
				if w.spokenFor(place, name) {
					continue
				}
				if i := w.takeTable(n, taken); i >= 0 {
					taken[i], n.tables = true, append(n.tables, pipelinefile.Entry{Name: name, Text: "@" + w.Inputs[i].Name, Place: w.Inputs[i].place})
				}
			}
		}
	}
	for i := len(w.Inputs) - 1; i >= 0; i-- {
		named := i < len(w.names)
		if !taken[i] || named && w.mentions(w.names[i]) {
			continue
		}
		w.Inputs = slices.Delete(w.Inputs, i, i+1)
		if named {
			w.names = slices.Delete(w.names, i, i+1)
		}
	}
}

func (w *Workspace) takeTable(n *Node, taken []bool) int {
	for at, ref := range n.spec.Inputs {
		if i := slices.Index(w.names, ref.Name); i >= 0 && footage.IsTable(w.Inputs[i].Name) {
			n.spec.Inputs = slices.Delete(n.spec.Inputs, at, at+1)
			return i
		}
	}
	for i, in := range w.Inputs {
		if !taken[i] && footage.IsTable(in.Name) {
			return i
		}
	}
	return -1
}

// mentions reports whether the pipeline file still refers to a name.
func (w *Workspace) mentions(name string) bool {
	refs := slices.Clone(w.outputs)
	for _, n := range w.Nodes {
		refs = append(refs, n.spec.Inputs...)
		if n.spec.Seed != nil {
			refs = append(refs, *n.spec.Seed)
		}
	}
	return slices.ContainsFunc(refs, func(ref pipelinefile.Ref) bool { return ref.Name == name })
}

// spokenFor reports whether the node's entry or a flag sets the argument, or binds it as something that takes no table.
func (w *Workspace) spokenFor(place int, name string) bool {
	n := w.Nodes[place]
	given := func(entries []pipelinefile.Entry, flags []nodeflag.Setting) (texts []string) {
		for _, e := range entries {
			if e.Name == name {
				texts = append(texts, e.Text)
			}
		}
		for _, s := range flags {
			if s.Arg == name && (s.Node == "" || n.answersTo(s.Node, place)) {
				texts = append(texts, s.Value)
			}
		}
		return texts
	}
	return given(n.spec.Set, w.asked.Flags.Sets) != nil || slices.ContainsFunc(given(n.spec.Bind, w.asked.Flags.Binds), func(text string) bool {
		role := binding.Role(strings.ToLower(strings.TrimSpace(text)))
		return role != binding.Table && role != binding.List
	})
}

func tableParams(_ *Node, kernel *binding.Node) (names []string) {
	for _, o := range kernel.Options {
		if o.Role == binding.Table {
			names = append(names, o.Param.Name)
		}
	}
	return names
}

// listParams names the lists of floats that have no value.
func listParams(_ *Node, kernel *binding.Node) (names []string) {
	for _, o := range kernel.Options {
		if o.Role == binding.List && o.Default == nil && o.Param.Type.Base == "float" {
			names = append(names, o.Param.Name)
		}
	}
	return names
}

var tableName = regexp.MustCompile(`(?i)lut|table|cube`)

// inputParams names a pointer to floats that was taken for the last further picture, if it is named like a table or would be given one.
func (w *Workspace) inputParams(n *Node, kernel *binding.Node) (names []string) {
	pass := kernel.Passes[0]
	last := pass.Inputs() - 1
	file := last
	if n.spec.Inputs != nil && last >= 0 {
		file = -1
		if last < len(n.spec.Inputs) {
			file = slices.Index(w.names, n.spec.Inputs[last].Name)
		}
	}
	given := file >= 0 && file < len(w.Inputs) && footage.IsTable(w.Inputs[file].Name)
	for i, arg := range pass.Args {
		param := pass.Kernel.Params[i]
		if last > 0 && arg.Reads() && arg.Index == last && param.Type.Base == "float" && (given || tableName.MatchString(param.Name)) {
			names = append(names, param.Name)
		}
	}
	return names
}
