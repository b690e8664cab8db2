package app

import (
	"slices"

	"example.com/kernelscope/internal/binding"
	"example.com/kernelscope/internal/document"
	"example.com/kernelscope/internal/footage"
	"example.com/kernelscope/internal/signature"
)

// handOutTables gives the inputs that are .cube files to the arguments that take a table: those that a node lists,
// or else the next that no node has. Those left go to pointers to floats, and one that nothing takes is a picture.
func (w *Workspace) handOutTables() {
	if !slices.ContainsFunc(w.Inputs, func(in Input) bool { return footage.IsTable(in.Name) }) {
		return
	}
	taken := make([]bool, len(w.Inputs))
	for _, takers := range []func(*binding.Node) []string{tableParams, floatParams} {
		for _, n := range w.Nodes {
			kernel, err := binding.Bind(n.source.Name(), signature.Parse(n.source).Unconfirmed(), n.entry)
			if err != nil {
				continue // binding it in earnest will say why
			}
			for _, name := range takers(kernel) {
				if w.spokenFor(n, name) {
					continue
				}
				if i := w.takeTable(n, taken); i >= 0 {
					taken[i], n.tables = true, append(n.tables, document.Entry{Name: name, Text: "@" + w.Inputs[i].Name, Place: w.Inputs[i].place})
				}
			}
		}
	}
	for i := len(w.Inputs) - 1; i >= 0; i-- {
		named := i < len(w.names)
		if !taken[i] || named && w.mentions(w.names[i]) {
			continue
		}
		if w.Inputs = slices.Delete(w.Inputs, i, i+1); named {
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
		if refs = append(refs, n.spec.Inputs...); n.spec.Seed != nil {
			refs = append(refs, *n.spec.Seed)
		}
	}
	return slices.ContainsFunc(refs, func(ref document.Ref) bool { return ref.Name == name })
}

// spokenFor reports whether the node's entry or a flag sets an argument of that name.
func (w *Workspace) spokenFor(n *Node, name string) bool {
	return slices.ContainsFunc(n.spec.Set, func(e document.Entry) bool { return e.Name == name }) ||
		slices.ContainsFunc(w.asked.Settings, func(text string) bool {
			s, err := argSetting("", text)
			return err == nil && s.arg == name
		})
}

func tableParams(kernel *binding.Node) (names []string) {
	for _, o := range kernel.Options {
		if o.Role == binding.Table {
			names = append(names, o.Param.Name)
		}
	}
	return names
}

// floatParams lists the pointers that could take a table's entries: lists with no value, and what was taken for a last, further input.
func floatParams(kernel *binding.Node) (names []string) {
	pass := kernel.Passes[0]
	for i, arg := range pass.Args {
		param := pass.Kernel.Params[i]
		bare := arg.Role == binding.List && kernel.Options[arg.Index].Default == nil
		if param.Type.Base == "float" && param.Type.Pointer && (bare || arg.Reads() && arg.Index > 0 && arg.Index == pass.Inputs()-1) {
			names = append(names, param.Name)
		}
	}
	return names
}
