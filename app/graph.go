package app

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/pipelinefile"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

// node returns the node of that name, or nil.
func (w *Workspace) node(name string) *Node {
	if i := slices.IndexFunc(w.Nodes, func(n *Node) bool { return n.spec.Name == name }); i >= 0 && name != "" {
		return w.Nodes[i]
	}
	return nil
}

var unfitForNames = strings.NewReplacer(".", "_", ":", "_", "=", "_")

// freshName makes, of a file's or kernel's name, one that no input or node has.
func (w *Workspace) freshName(from string) string {
	file, kernel := splitRef(from)
	stem := cmp.Or(kernel, strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)))
	stem = cmp.Or(unfitForNames.Replace(strings.TrimSpace(strings.ToValidUTF8(stem, "_"))), "unnamed")
	name := stem
	for n := 2; !pipelinefile.ValidName(name) || slices.Contains(w.names, name) || w.node(name) != nil; n++ {
		name = fmt.Sprint(stem, n)
	}
	return name
}

func (w *Workspace) addInput(in Input) pipelinefile.Ref {
	stem := "input"
	if in.footage == nil && in.picture != nil {
		stem = "sample"
	}
	w.Inputs, w.names = append(slices.Clip(w.Inputs), in), append(slices.Clip(w.names), w.freshName(stem))
	return pipelinefile.Ref{Name: w.names[len(w.names)-1]}
}

// makeExplicit names every input and node of a bound workspace, and writes down the wires that their order implies.
func (w *Workspace) makeExplicit() error {
	nodes, outputs, err := w.graph(w.Nodes, len(w.Inputs))
	if err != nil {
		return err
	}
	for range w.Inputs[len(w.names):] {
		w.names = append(w.names, w.freshName("input"))
	}
	for _, n := range w.Nodes {
		if name := n.spec.Name; !pipelinefile.ValidName(name) || w.node(name) != n || slices.Contains(w.names, name) {
			n.spec.Name = ""
			n.spec.Name = w.freshName(n.title)
		}
	}
	for i, n := range w.Nodes {
		wires := nodes[i].Wires
		if wires == nil {
			wires = plan.Chained(i, len(w.Inputs))
			wires = wires[:min(len(wires), max(n.Kernel.Inputs(), 1))]
		}
		n.spec.Inputs = w.refs(wires)
		if nodes[i].Seed != nil {
			n.spec.Seed = &w.refs([]plan.Wire{*nodes[i].Seed})[0]
		}
	}
	if last := outputs[0].Node; last != plan.FromFile && slices.ContainsFunc(w.Nodes, (*Node).sized) {
		w.Nodes[last].spec.Size = cmp.Or(w.asked.Size, w.Nodes[last].spec.Size)
	}
	w.outputs = w.refs(outputs)
	w.explicit = true
	w.asked.Size = pixel.Size{}
	return nil
}

func (n *Node) sized() bool { return n.spec.Size != pixel.Size{} }

func (w *Workspace) refs(wires []plan.Wire) []pipelinefile.Ref {
	refs := []pipelinefile.Ref{}
	for _, wire := range wires {
		if wire.Node == plan.FromFile {
			refs = append(refs, pipelinefile.Ref{Name: w.names[wire.Index], Previous: wire.Previous})
			continue
		}
		ref := w.Nodes[wire.Node].output(wire.Index)
		ref.Previous = wire.Previous
		refs = append(refs, ref)
	}
	return refs
}

func (n *Node) output(port int) pipelinefile.Ref {
	if port == 0 {
		return pipelinefile.Ref{Name: n.spec.Name}
	}
	return pipelinefile.Ref{Name: n.spec.Name, Port: n.Kernel.Outputs[port]}
}

// wired is the inputs that the kernel takes now. The rest stay listed, for when a half-typed parameter is back.
func (n *Node) wired() []pipelinefile.Ref {
	if n.Kernel == nil {
		return n.spec.Inputs
	}
	return n.spec.Inputs[:min(len(n.spec.Inputs), max(n.Kernel.Inputs(), 1))]
}

// rewire changes every reference to a picture. No list is changed in place, since the history shares them.
func (w *Workspace) rewire(change func(pipelinefile.Ref) (to pipelinefile.Ref, kept bool)) {
	all := func(refs []pipelinefile.Ref) []pipelinefile.Ref {
		changed := []pipelinefile.Ref{}
		for _, ref := range refs {
			if to, kept := change(ref); kept {
				changed = append(changed, to)
			}
		}
		return changed
	}
	one := func(ref *pipelinefile.Ref) *pipelinefile.Ref {
		if ref != nil {
			if to, kept := change(*ref); kept {
				return &to
			}
		}
		return nil
	}
	for _, n := range w.Nodes {
		n.spec.Inputs, n.spec.Seed = all(n.spec.Inputs), one(n.spec.Seed)
	}
	w.outputs, w.shown = all(w.outputs), one(w.shown)
}

// mend follows a change to the graph or a kernel, so that as much as can be runs.
func (w *Workspace) mend() error {
	w.rewire(func(ref pipelinefile.Ref) (pipelinefile.Ref, bool) {
		if n := w.node(ref.Name); n != nil && n.Kernel != nil {
			ref.Port = n.port(ref.Port)
		}
		return ref, true
	})
	for _, n := range w.chain() {
		if len(n.spec.Inputs) == 0 && n.Kernel.Inputs() > 0 {
			first, err := w.firstInput()
			if err != nil {
				return err
			}
			n.spec.Inputs = []pipelinefile.Ref{first}
		}
		for k := len(n.spec.Inputs); k > 0 && k < min(n.Kernel.Inputs(), len(w.names)); k++ {
			n.spec.Inputs = append(n.spec.Inputs, pipelinefile.Ref{Name: w.names[k]})
		}
	}
	if len(w.outputs) == 0 {
		w.outputs = []pipelinefile.Ref{w.Nodes[len(w.Nodes)-1].output(0)}
	}
	w.order()
	return nil
}

// firstInput adds the sample picture if there is no other.
func (w *Workspace) firstInput() (pipelinefile.Ref, error) {
	if len(w.Inputs) > 0 {
		return pipelinefile.Ref{Name: w.names[0]}, nil
	}
	in, err := sampleInput()
	if err != nil {
		return pipelinefile.Ref{}, err
	}
	return w.addInput(in), nil
}

// sources lists the nodes whose pictures of this frame a node reads.
func (w *Workspace) sources(n *Node) (nodes []*Node) {
	refs := slices.Clone(n.spec.Inputs)
	if n.spec.Seed != nil {
		refs = append(refs, *n.spec.Seed)
	}
	for _, ref := range refs {
		if from := w.node(ref.Name); from != nil && !ref.Previous {
			nodes = append(nodes, from)
		}
	}
	return nodes
}

// upstream lists the nodes and all that they depend on within a frame, each after its sources.
func (w *Workspace) upstream(nodes ...*Node) (sorted []*Node) {
	var visit func(*Node)
	visit = func(n *Node) {
		if !slices.Contains(sorted, n) {
			for _, from := range w.sources(n) {
				visit(from)
			}
			sorted = append(sorted, n)
		}
	}
	for _, n := range nodes {
		visit(n)
	}
	return sorted
}

func (w *Workspace) order() { w.Nodes = w.upstream(w.Nodes...) }

// viewed is the picture that the window shows.
func (w *Workspace) viewed() pipelinefile.Ref {
	if w.shown != nil {
		return *w.shown
	}
	return w.outputs[0]
}
