package plan

import (
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/signature"
)

// The limits of one fused launch. The last three are the least that OpenCL requires of a device.
const (
	maxFused     = 16 // nodes
	maxFusedName = 80 // bytes in the kernel's name
	maxConstants = 8
	maxSamplers  = 8
	maxArgBytes  = 1024
)

// On a GPU, one work-item makes several pixels. Whatever depends on controls alone is computed once for all of them.
const (
	fusedPixelsPerItem = 12
	// pixelsPerBatch is how many pixels a work-item reads before it computes any, so that it waits for memory only once.
	pixelsPerBatch = 4
	// maxCopiedOperations limits the functions that are inlined for each pixel of a batch, to bound the time of the build.
	maxCopiedOperations = 1000
)

// Fusion is a group of per-pixel nodes that run as one launch, or within the launches of a filter. Its steps have the
// last member's Node, and the kernels that package perpixel writes. It has only one member if its purpose is a batch.
type Fusion struct {
	Kernel  string
	Members []FusedNode
	Batch   int          // the pixels that a work-item reads at a time; zero if it makes only one pixel
	Filter  *FusedFilter // nil unless a member is a filter
}

// FusedNode is one node of a fusion.
type FusedNode struct {
	Node int
	From map[int]int // maps an argument to the member whose result it gets
}

// Node returns the node that stands for the fusion in its step.
func (f Fusion) Node() int { return f.Members[len(f.Members)-1].Node }

// FusionOf returns the fusion of which a node is a member, or nil.
func (p *Plan) FusionOf(node int) *Fusion {
	for i, fusion := range p.Fusions {
		if slices.ContainsFunc(fusion.Members, func(member FusedNode) bool { return member.Node == node }) {
			return &p.Fusions[i]
		}
	}
	return nil
}

// fuser merges per-pixel nodes of a graph into single launches.
type fuser struct{ *graph }

// fuse merges each per-pixel node into its reader, if nothing else needs the node's picture, and then merges the
// results into neighbouring filters. It returns the groups.
func (f fuser) fuse() (fusions []Fusion) {
	if f.NoFusion || f.Checked {
		return nil
	}

	// Each tree is indexed by its last node, and lists its nodes in an order in which they can run.
	trees := make([][]*resolvedNode, len(f.nodes))
	for _, node := range f.nodes {
		if !node.fusable() {
			continue
		}
		tree := []*resolvedNode{node}
		for _, w := range node.Wires {
			if w.Node != FromFile && trees[w.Node] != nil && f.canInlinePerPixel(w, node) && fitsOneLaunch(slices.Concat(trees[w.Node], tree)) {
				tree = slices.Concat(trees[w.Node], tree)
				trees[w.Node] = nil
			}
		}
		trees[node.index] = tree
	}

	for _, group := range f.takeFilterGroups(trees) {
		fusions = append(fusions, group.merge())
		f.readersByWire = nil
	}
	for _, tree := range trees {
		if len(tree) > 1 || len(tree) == 1 && f.batches(tree) && f.hasNarrowPixels(tree[0]) {
			fusions = append(fusions, f.merge(tree))
			f.readersByWire = nil
		}
	}
	return fusions
}

// operations returns the sum of signature.Function.Operations over per-pixel nodes.
func operations(nodes []*resolvedNode) (sum int) {
	for _, node := range nodes {
		sum += node.Passes[0].Kernel.Function.Operations
	}
	return sum
}

// batches reports whether a tree's work-items take their pixels in batches. A window prefers the quicker build.
func (f fuser) batches(tree []*resolvedNode) bool {
	return f.Device.GPU && !f.Interactive && operations(tree) <= maxCopiedOperations
}

// hasNarrowPixels reports whether a node reads and writes pixels so small that one for each work-item cannot keep a
// GPU's memory busy.
func (f fuser) hasNarrowPixels(node *resolvedNode) bool {
	const narrowBytes = 8
	written := f.formatOf(node)
	if target := f.directTarget(Wire{Node: node.index}); target != none {
		written = f.Targets[target].Format
	}
	readsWide := func(w Wire) bool {
		return w.Node == FromFile && layouts(f).ofFile(w.Index).Format.Bytes() > narrowBytes
	}
	return written.Bytes() <= narrowBytes && len(node.Wires) > 0 && !slices.ContainsFunc(node.Wires, readsWide)
}

// fusable reports whether the node is a plain per-pixel function that can share a launch with others.
func (node *resolvedNode) fusable() bool {
	pass := node.Passes[0]
	k := pass.Kernel
	if !node.needed || k.Function == nil || len(node.Passes) > 1 || k.UsesLocalMemory || k.DependsOnWorkGroup || len(node.feedbacks) > 0 || node.Repeat > 1 ||
		node.Shape.Chosen() || len(node.Outputs) > 1 {
		return false
	}
	for i, arg := range pass.Args {
		t := k.Params[i].Type
		plain := !t.Pointer && (!t.Image() || arg.Role == binding.Input || arg.Role == binding.Output)
		if t.Opaque() || arg.Of != "" || arg.White > 0 || !plain && arg.Role != binding.List && arg.Role != binding.Table {
			return false
		}
	}
	return true
}

// canInlinePerPixel is canInline for a reader that takes the pixel at its own position.
func (f fuser) canInlinePerPixel(w Wire, reader *resolvedNode) bool {
	return f.nodes[w.Node].size == reader.size && f.canInline(w, reader)
}

// canInline reports whether a picture can be computed inside its reader and never stored. A picture that stays the
// same while its reader changes is cheaper to keep. In a window so is a generator's picture, which may be slow to make.
func (f fuser) canInline(w Wire, reader *resolvedNode) bool {
	node := f.nodes[w.Node]
	pass := reader.Passes[0]
	readers, _ := f.readers(w)
	cheaperKept := reader.varies && !node.varies || f.Interactive && len(node.Wires) == 0
	if readers > 1 || f.formatOf(node) != pixel.RGBA32F || cheaperKept {
		return false
	}
	for i, arg := range pass.Args {
		takesImage := pass.Kernel.Function != nil && pass.Kernel.Function.Passes(i)
		if arg.Reads() && reader.Wires[arg.Index] == w && (takesImage || reader.colors[arg.Index].Changes()) {
			return false
		}
	}
	return true
}

// fitsOneLaunch reports whether the nodes together stay within the limits of a fused launch.
func fitsOneLaunch(tree []*resolvedNode) bool {
	constants := 0
	samplers := 0
	argBytes := 0
	for _, node := range tree {
		for _, param := range node.Passes[0].Kernel.Params {
			argBytes += 2 * max(param.Type.Bytes(), 8) // Twice the size allows for any padding.
			switch {
			case param.Type.Space == "constant":
				constants++
			case param.Type.Base == "sampler_t":
				samplers++
			}
		}
	}
	return len(tree) <= maxFused && constants <= maxConstants && samplers <= maxSamplers && argBytes <= maxArgBytes
}

// merge turns the tree's last node into a node that does the work of the whole tree and reads all its inputs.
func (f fuser) merge(tree []*resolvedNode) Fusion {
	tail := tree[len(tree)-1]
	fusion := Fusion{Kernel: fusedName(tree)}
	own := tail.Passes[0]
	out := len(own.Args) - 1
	pass := binding.Pass{Kernel: own.Kernel, Args: []binding.Arg{own.Args[out], own.Args[out-1]}, ChecksBounds: true, WritesAll: true}
	pass.Kernel.Params = []signature.Param{own.Kernel.Params[out], own.Kernel.Params[out-1]}
	if f.Device.GPU {
		fusion.Batch = 1
		pass.Tile = pixel.Size{W: min(pixelsPerBatch*len(tree), fusedPixelsPerItem), H: 1}
	}
	if f.batches(tree) {
		fusion.Batch = pixelsPerBatch
	}

	wires := []Wire{}
	owners := []*resolvedNode{tail, tail}
	var places []string
	var colors []colorspace.Conversion
	for _, node := range tree {
		member := FusedNode{Node: node.index, From: map[int]int{}}
		k := node.Passes[0].Kernel
		for i, arg := range node.Passes[0].Args[:k.Function.OwnParams()] {
			if arg.Reads() {
				w := node.Wires[arg.Index]
				if from := slices.IndexFunc(tree, func(u *resolvedNode) bool { return u.index == w.Node }); from >= 0 {
					member.From[i] = from
					continue
				}
				colors = append(colors, node.colors[arg.Index])
				arg.Index = len(wires)
				wires = append(wires, w)
			}
			pass.Args = append(pass.Args, arg)
			pass.Kernel.Params = append(pass.Kernel.Params, k.Params[i])
			owners = append(owners, node)
		}
		places = append(places, k.Place)
		pass.Kernel.HasLargePrivateArrays = pass.Kernel.HasLargePrivateArrays || k.HasLargePrivateArrays
		pass.Kernel.MaxGroup = min(pass.Kernel.MaxGroup, k.MaxGroup)
		fusion.Members = append(fusion.Members, member)
	}

	pass.Kernel.Name = fusion.Kernel
	pass.Kernel.Place = strings.Join(slices.Compact(places), ", ")
	merged := *tail.Node.Node
	merged.Passes = []binding.Pass{pass}
	tail.Node.Node = &merged
	tail.Wires = wires
	tail.owners = map[string][]*resolvedNode{fusion.Kernel: owners}
	tail.colors = colors
	absorbIntoLast(tree)
	return fusion
}

// fusedName returns the name of a kernel that does the work of the nodes.
func fusedName(nodes []*resolvedNode) string {
	if len(nodes) == 1 {
		return nodes[0].Name
	}
	name := "fused"
	for _, node := range nodes {
		name += "_" + node.Name
	}
	return fmt.Sprintf("%.*s", maxFusedName, name)
}

// absorbIntoLast makes the last of the nodes stand for all of them in the plan.
func absorbIntoLast(nodes []*resolvedNode) {
	tail := nodes[len(nodes)-1]
	for _, node := range nodes[:len(nodes)-1] {
		node.needed = false
		tail.fused = append(tail.fused, node.index)
		tail.Animated = tail.Animated || node.Animated
	}
}
