package plan

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
)

// Limits on one frame.
const (
	MaxRepeat = 10000
	maxSteps  = 100000
)

// graph is a request whose nodes have been resolved. It answers questions about the nodes and their connections,
// and knows nothing of memory or steps.
type graph struct {
	*Request
	nodes    []*resolvedNode // in the order of Request.Nodes
	warnings *warnings

	// readersByWire has an entry for each read of a picture by a needed node. It is nil once a fusion has changed the wires.
	readersByWire map[Wire][]*resolvedNode
}

// resolvedNode is a Node whose inputs and size are known.
type resolvedNode struct {
	Node
	index        int
	size         pixel.Size
	depth        int                     // the slices of the volumes that it works on; zero if it has none
	white        int                     // the value of white in its integer images; zero for 255
	colors       []colorspace.Conversion // by input: the conversion into the colour space of the node's result
	feedbacks    []*feedback
	fused        []int                      // the nodes that have been merged into this node
	owners       map[string][]*resolvedNode // for each kernel of a fused node, the member that each argument belongs to
	needed       bool                       // a target depends on the node
	varies       bool                       // its output changes from frame to frame
	hasState     bool                       // it has persistent buffers
	feedsShader  bool                       // the value of binding.FeedsShader
	resizedLater bool                       // a later node scales its output to the request's size, so that size does not apply here
}

// reads returns the wires that the node's frame depends on, including its seeds.
func (node *resolvedNode) reads() []Wire {
	wires := slices.DeleteFunc(slices.Clone(node.Wires), func(w Wire) bool { return w.Previous })
	for _, fb := range node.feedbacks {
		wires = append(wires, fb.wire)
		if fb.seed != nil {
			wires = append(wires, *fb.seed)
		}
	}
	return wires
}

// hasRole reports whether any argument of the node has a role.
func (node *resolvedNode) hasRole(role binding.Role) bool {
	return slices.ContainsFunc(node.AllPasses(), func(pass binding.Pass) bool {
		return slices.ContainsFunc(pass.Args, func(a binding.Arg) bool { return a.Role == role })
	})
}

// isShader reports whether GL runs the node.
func (node *resolvedNode) isShader() bool { return node.Passes[0].Kernel.Language == source.GLSL }

// withPlace prefixes an error with the node's place in the pipeline file, if it has one.
func (node *resolvedNode) withPlace(err error) error {
	if err == nil || node.Place == "" {
		return err
	}
	return fmt.Errorf("%s: %w", node.Place, err)
}

// resolve finds every node's inputs and size, which nodes the targets need, and which nodes change with time.
func (g *graph) resolve() error {
	unsized := g.nodesBeforeResize()
	for i := range g.Nodes {
		node := &resolvedNode{Node: g.Nodes[i], index: i, resizedLater: unsized[i]}
		node.ownPasses()
		g.nodes = append(g.nodes, node)
		if err := node.withPlace(g.resolveNode(node)); err != nil {
			return err
		}
	}

	for _, target := range g.Targets {
		g.markNeeded(target.Wire)
	}
	g.markShaderInputs()

	for _, node := range g.nodes {
		for _, pass := range node.Passes {
			for _, arg := range pass.Args {
				node.hasState = node.hasState || arg.Role.Geometry()
				node.varies = node.varies || arg.Role == binding.Frame || arg.Role == binding.Time
			}
		}
		node.varies = node.varies || node.hasState || node.Animated || slices.ContainsFunc(node.reads(), g.varies)
	}
	return g.checkFilesUsed()
}

// Chained returns the inputs of a node that names none: the node before it, and then the files after the first.
// The first node gets all the files.
func Chained(node, files int) (wires []Wire) {
	for file := range files {
		wires = append(wires, Wire{Node: FromFile, Index: file})
	}
	if node > 0 {
		return append([]Wire{{Node: node - 1}}, wires[min(1, files):]...)
	}
	return wires
}

// resolveNode checks a node's inputs, and finds its size, its feedback, its colour conversions and its white.
func (g *graph) resolveNode(node *resolvedNode) error {
	given := node.Wires
	n := node.Inputs()
	if given == nil {
		given = Chained(node.index, len(g.Files))
	} else if len(given) > max(n, 1) {
		return fmt.Errorf("inputs: %d are listed, and %s reads %d", len(given), node.Name, n)
	}
	if len(given) < n {
		return g.missingInputError(node, len(given))
	}

	if err := node.resolveBorders(); err != nil {
		return err
	}
	g.chooseSize(node, given)
	if err := node.size.Check(); err != nil && node.Scale != (Scale{}) {
		return err
	}
	node.Wires = given[:n]
	g.findFeedback(node, given)
	g.matchColors(node)
	return g.chooseWhite(node)
}

// ownPasses gives the node a copy of its passes, whose arguments may then be changed for this plan alone.
func (node *resolvedNode) ownPasses() {
	bound := *node.Node.Node
	bound.Passes = slices.Clone(bound.Passes)
	for i := range bound.Passes {
		bound.Passes[i].Args = slices.Clone(bound.Passes[i].Args)
	}
	node.Node.Node = &bound
}

// resolveBorders sets the Border of each argument for the present values of the controls.
func (node *resolvedNode) resolveBorders() (err error) {
	for _, pass := range node.Passes {
		for i := range pass.Args {
			pass.Args[i].Border, err = pass.BorderOf(i, node.Values)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// missingInputError describes the first argument that wants more pictures than the node is given.
func (g *graph) missingInputError(node *resolvedNode, given int) error {
	for _, pass := range node.AllPasses() {
		for i, arg := range pass.Args {
			param := pass.Kernel.Params[i]
			wanted := int(arg.Seed)
			if arg.Reads() {
				wanted = arg.Index + 1
			}
			if wanted <= given {
				continue
			}

			advice := "give it with -i FILE"
			switch {
			case node.Wires != nil:
				advice = "add it to the node's inputs"
			case given > 0:
				advice = fmt.Sprintf("add -i FILE (picture 1 goes to the head of the chain), or --bind %s=previous for feedback", param.Name)
			}
			if param.Type.Pointer && given > 0 {
				advice += ", or give a list with " + binding.ListFlags(param)
			}
			return fmt.Errorf("%s: %s needs picture %d for %s; %s", param.Place, pass.Kernel.Name, wanted, param.Name, advice)
		}
	}
	return nil
}

// markNeeded marks the node that makes a picture, and every node that it depends on.
func (g *graph) markNeeded(w Wire) {
	if w.Node == FromFile || g.nodes[w.Node].needed {
		return
	}
	g.nodes[w.Node].needed = true
	for _, input := range g.nodes[w.Node].reads() {
		g.markNeeded(input)
	}
}

// markShaderInputs sets feedsShader. A reader counts even if no target needs it, so that a picture does not change when
// it is viewed on its own.
func (g *graph) markShaderInputs() {
	for _, reader := range g.nodes {
		if !reader.hasRole(binding.FeedsShader) {
			continue
		}
		for _, w := range reader.reads() {
			if w.Node != FromFile && w.Index != none {
				g.nodes[w.Node].feedsShader = true
			}
		}
	}
}

// varies reports whether a picture changes from frame to frame.
func (g *graph) varies(w Wire) bool {
	if w.Previous {
		return true
	}
	if w.Node == FromFile {
		return g.Files[w.Index].Animated
	}
	return g.nodes[w.Node].varies
}

// readers counts the uses of a picture, in this frame or the next, and reports whether any reader changes with time.
func (g *graph) readers(w Wire) (count int, varying bool) {
	if g.readersByWire == nil {
		g.indexReaders()
	}
	for _, reader := range g.readersByWire[Wire{Node: w.Node, Index: w.Index}] {
		count++
		varying = varying || reader.varies
	}
	for _, target := range g.Targets {
		if target.Wire == w {
			count++
		}
	}
	return count, varying
}

func (g *graph) indexReaders() {
	g.readersByWire = map[Wire][]*resolvedNode{}
	for _, node := range g.nodes {
		if !node.needed {
			continue
		}
		for _, read := range node.reads() {
			read.Previous = false
			g.readersByWire[read] = append(g.readersByWire[read], node)
		}
	}
}

// checkFilesUsed refuses an input file that no kernel reads. The first file may be there for its size alone.
func (g *graph) checkFilesUsed() error {
	for n := 1; n < len(g.Files) && !g.AllowUnusedFiles; n++ {
		w := Wire{Node: FromFile, Index: n}
		if !slices.ContainsFunc(g.nodes, func(node *resolvedNode) bool { return node.Place != "" || slices.Contains(node.reads(), w) }) {
			return fmt.Errorf("%d pictures were given, but no kernel reads picture %d; drop it, or use a kernel with more inputs", len(g.Files), n+1)
		}
	}
	return nil
}

func (g *graph) wireSize(w Wire) pixel.Size {
	if w.Node == FromFile {
		return g.Files[w.Index].Layout.Size
	}
	return g.nodes[w.Node].outputSize(w.Index)
}

// directTarget returns the target that can take a picture exactly as its kernel writes it, or none. A node that
// has a format of its own writes no target directly.
func (g *graph) directTarget(w Wire) int {
	if count, _ := g.readers(w); count > 1 || g.nodes[w.Node].Format != (pixel.Format{}) {
		return none
	}
	return slices.IndexFunc(g.Targets, func(t Target) bool { return t.Wire == w && !t.Raw && !g.encoding(t).Changes() })
}
