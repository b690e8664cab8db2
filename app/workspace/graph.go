package workspace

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

// Graph is the inputs, the nodes and the wires between them.
type Graph struct {
	Inputs     []Input
	InputNames []string // The names by which wires refer to the inputs. Inputs from flags have none until the graph is explicit.
	Nodes      []*Node
	Groups     []pipelinefile.Group // A node names its group in its Spec.
	lastID     int

	outputs []pipelinefile.Ref
	viewed  *pipelinefile.Ref // The picture that a window shows in place of the outputs, or nil.

	// explicit means that every input and node has a name, and that every node lists its inputs. Until then, a node
	// without a list reads the node before it.
	explicit bool
}

// Bound reports whether the kernels of a window's workspace have been bound. Until then there is no graph to run or edit.
func (g *Graph) Bound() bool { return g.explicit }

// LastID returns the highest ID that a node has had.
func (g *Graph) LastID() int { return g.lastID }

// AddNode appends a node that has no source and no kernel yet.
func (g *Graph) AddNode(ref string) *Node {
	g.lastID++
	n := &Node{Ref: ref, id: g.lastID}
	g.Nodes = append(g.Nodes, n)
	return n
}

// Chain returns the nodes that run a kernel, in order and each once. It has the nodes of a sub-pipeline in place of the node
// that runs the sub-pipeline.
func (g *Graph) Chain() (chain []*Node) {
	for _, n := range g.Nodes {
		switch {
		case !n.Runs():
		case n.Pipeline != nil:
			chain = append(chain, n.Pipeline.Chain()...)
		default:
			chain = append(chain, n)
		}
	}
	return chain
}

// NodeNamed returns the node of that name, or nil.
func (g *Graph) NodeNamed(name string) *Node {
	i := slices.IndexFunc(g.Nodes, func(n *Node) bool { return n.Spec.Name == name })
	if i < 0 || name == "" {
		return nil
	}
	return g.Nodes[i]
}

// Has reports whether an input or a node has that name.
func (g *Graph) Has(name string) bool {
	return slices.Contains(g.InputNames, name) || g.NodeNamed(name) != nil
}

// separatorsInNames replaces the characters that have a meaning in wires and flags.
var separatorsInNames = strings.NewReplacer(".", "_", ":", "_", "=", "_")

// nameStem makes a name from a ref's kernel or file.
func nameStem(ref string) string {
	file, kernel := SplitRef(ref)
	stem := cmp.Or(kernel, strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)))
	stem = strings.TrimSpace(strings.ToValidUTF8(stem, "_"))
	return cmp.Or(separatorsInNames.Replace(stem), "unnamed")
}

// isNamedAfterKernel reports whether the node's name is one that unusedName makes, and so not the user's choice.
func (n *Node) isNamedAfterKernel() bool {
	return slices.ContainsFunc([]string{n.Ref, n.kernelName}, func(ref string) bool {
		number, hasStem := strings.CutPrefix(n.Spec.Name, nameStem(ref))
		return hasStem && strings.Trim(number, "0123456789") == ""
	})
}

// unusedName makes a name that no input or node has, from a ref's kernel or file.
func (g *Graph) unusedName(ref string) string {
	stem := nameStem(ref)
	name := stem
	for number := 2; !pipelinefile.ValidName(name) || g.Has(name); number++ {
		name = fmt.Sprint(stem, number)
	}
	return name
}

// makeExplicit names every input and node of a bound workspace, and writes down the wires that the nodes' order implies.
func (w *Workspace) makeExplicit() error {
	planned, outputs, err := w.implicitWires()
	if err != nil {
		return err
	}
	w.nameEverything()

	for i, n := range w.Nodes {
		wires := planned[i].inputs
		if wires == nil {
			wires = plan.Chained(i, len(w.Inputs))
			wires = wires[:min(len(wires), max(n.Kernel.Inputs(), 1))]
		}
		n.Spec.Inputs = w.refsOf(wires)
		if seed := planned[i].seed; seed != nil {
			n.Spec.Seed = new(w.refOf(*seed))
		}
	}

	// --size applies to the output's node. Where nodes have sizes of their own, that must be written down too.
	// A group or a sub-pipeline has no single size to write down, so there a render keeps the flag for its plan.
	last := outputs[0].Node
	isSingleKernel := last != plan.FromFile && w.Nodes[last].Spec.Group == "" && w.Nodes[last].Pipeline == nil
	if isSingleKernel && w.Requested.Size != (pixel.Size{}) && slices.ContainsFunc(w.Nodes, (*Node).hasOwnSize) {
		w.Nodes[last].Spec.Size = w.Requested.Size
		w.Nodes[last].Spec.Relative = pipelinefile.RelativeSize{}
	}
	if isSingleKernel || w.purpose != ForRender {
		w.Requested.Size = pixel.Size{}
	}
	w.outputs = w.refsOf(outputs)
	w.explicit = true
	return nil
}

func (g *Graph) nameEverything() {
	for range g.Inputs[len(g.InputNames):] {
		g.InputNames = append(g.InputNames, g.unusedName("input"))
	}
	for _, n := range g.Nodes {
		name := n.Spec.Name
		taken := g.NodeNamed(name) != n || slices.Contains(g.InputNames, name)
		if taken || !pipelinefile.ValidName(name) {
			g.rename(n, n.kernelName)
		}
	}
}

// rename gives a node an unused name that is made from the ref. The node's old name counts as unused.
func (g *Graph) rename(n *Node, ref string) {
	n.Spec.Name = ""
	n.Spec.Name = g.unusedName(ref)
}

func (n *Node) hasOwnSize() bool { return n.Spec.SizeText() != "" }

// refsOf never returns nil, since a nil list of inputs means that the wires are implicit.
func (g *Graph) refsOf(wires []plan.Wire) []pipelinefile.Ref {
	refs := []pipelinefile.Ref{}
	for _, wire := range wires {
		refs = append(refs, g.refOf(wire))
	}
	return refs
}

func (g *Graph) refOf(wire plan.Wire) (ref pipelinefile.Ref) {
	if wire.Node == plan.FromFile {
		ref.Name = g.InputNames[wire.Index]
	} else {
		ref = g.Nodes[wire.Node].Output(wire.Index)
	}
	ref.Previous = wire.Previous
	return ref
}

// Output returns the ref to one of the node's outputs.
func (n *Node) Output(port int) pipelinefile.Ref {
	if port == 0 {
		return pipelinefile.Ref{Name: n.Spec.Name}
	}
	return pipelinefile.Ref{Name: n.Spec.Name, Port: n.Kernel.Outputs[port]}
}

// usedInputs returns the wires that the kernel takes now. Further wires stay in the Spec, since the user may be halfway
// through retyping a parameter.
func (n *Node) usedInputs() []pipelinefile.Ref {
	if n.Kernel == nil {
		return n.Spec.Inputs
	}
	return n.Spec.Inputs[:min(len(n.Spec.Inputs), max(n.Kernel.Inputs(), 1))]
}

// references lists the node's inputs, its seed, and the picture that its size follows.
func (n *Node) references() []pipelinefile.Ref {
	return slices.Concat(n.Spec.Inputs, n.Spec.SeedAndSize())
}

// upstream lists the nodes and all nodes that they depend on within one frame. Each node comes after the nodes that it reads.
func (g *Graph) upstream(nodes ...*Node) (sorted []*Node) {
	var visit func(*Node)
	visit = func(n *Node) {
		if slices.Contains(sorted, n) {
			return
		}
		for _, ref := range n.references() {
			if from := g.NodeNamed(ref.Name); from != nil && !ref.Previous {
				visit(from)
			}
		}
		sorted = append(sorted, n)
	}
	for _, n := range nodes {
		visit(n)
	}
	return sorted
}

// skipBypassed follows a ref through the nodes that do not run, each of which passes on its first input.
func (g *Graph) skipBypassed(ref pipelinefile.Ref) (pipelinefile.Ref, error) {
	for g.explicit {
		n := g.NodeNamed(ref.Name)
		if n == nil || n.Runs() {
			break
		}
		var ok bool
		ref, ok = n.passThrough(ref)
		if !ok {
			return ref, AtPlace(n.Spec.Places["bypass"], fmt.Errorf("%s does not run, and has no input to pass on in its place", n.Label()))
		}
	}
	return ref, nil
}

// passThrough turns a ref to the node into a ref to the node's first input that is not feedback, if there is one.
func (n *Node) passThrough(ref pipelinefile.Ref) (to pipelinefile.Ref, ok bool) {
	for _, in := range n.Spec.Inputs {
		if !in.Previous {
			ref.Name = in.Name
			ref.Port = in.Port
			return ref, true
		}
	}
	return ref, false
}

// Pin is a picture that a node reads or writes. An input pin without a wire has an empty Ref.
type Pin struct {
	Name string
	Ref  pipelinefile.Ref
	// Carried means that some rounds of the node's group read a picture of another round in place of Ref. Only PinsOf sets it.
	Carried bool
}

// Pins returns the node's connections, as a drawing of the graph shows them. A seed is the last input pin.
func (n *Node) Pins() (ins, outs []Pin) {
	// A kernel that reads no picture takes only its size from its wire.
	for _, ref := range n.usedInputs() {
		ref.Name = cmp.Or(ref.Name, n.Spec.Name)
		ins = append(ins, Pin{Name: "size", Ref: ref})
	}
	if n.Kernel == nil {
		return ins, []Pin{{Ref: n.Output(0)}}
	}

	unnamed := "seed"
	if n.Shader.IsFragment { // Such a shader has no buffer to seed, but it may skip a channel.
		unnamed = "unused"
	}
	for i := range n.Kernel.Inputs() {
		if i == len(ins) {
			ins = append(ins, Pin{})
		}
		ins[i].Name = cmp.Or(n.Kernel.InputName(i), unnamed)
	}
	if n.Spec.Seed != nil {
		ins = append(ins, Pin{Name: "seed", Ref: *n.Spec.Seed})
	}
	for port, name := range n.Kernel.Outputs {
		outs = append(outs, Pin{Name: name, Ref: n.Output(port)})
	}
	return ins, outs
}
