package plan

import (
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/lang/signature"
)

// maxOperationsInReads limits the functions that go into a filter's reads. A filter reads each pixel more than once, so
// a launch of their own is quicker for functions that are more work than this.
const maxOperationsInReads = 100

// FusedFilter describes the member of a Fusion that is a filter. The members before it run within its reads, and the
// members after it within its writes.
type FusedFilter struct {
	Member     int
	Passes     []signature.Kernel // as they are in the filter's own program
	FusedNames []string           // by pass: the name of its kernel in the fused program
}

// filterWithPerPixelNodes is a filter with the chains of per-pixel nodes that it takes in. Either chain may be empty.
type filterWithPerPixelNodes struct {
	before []*resolvedNode
	filter *resolvedNode
	after  []*resolvedNode
}

// takeFilterGroups finds the trees that can run within a filter, and removes them from trees. A tree between two filters
// goes to the writes of the first, which come only once for each pixel. A window fuses no filter, because an edit to a
// function would then wait for the filter's build.
func (f fuser) takeFilterGroups(trees [][]*resolvedNode) (groups []filterWithPerPixelNodes) {
	for _, filter := range f.nodes {
		if f.Interactive || !filter.isPlainFilter() {
			continue
		}

		group := filterWithPerPixelNodes{filter: filter}
		if w := filter.Wires[0]; w.Node != FromFile && f.fitsInReads(trees[w.Node], filter) {
			group.before = trees[w.Node]
			trees[w.Node] = nil
		}
		next := slices.IndexFunc(trees, func(tree []*resolvedNode) bool { return f.fitsInWrites(tree, filter) })
		if next >= 0 && fitsOneLaunch(slices.Concat(group.members(), trees[next])) {
			group.after = trees[next]
			trees[next] = nil
		}
		if len(group.members()) > 1 {
			groups = append(groups, group)
		}
	}
	return groups
}

// isPlainFilter reports whether the node makes one picture from one picture, with passes that have no memory of
// their own and no size that depends on a control.
func (node *resolvedNode) isPlainFilter() bool {
	if !node.needed || len(node.Wires) != 1 || len(node.Outputs) != 1 || len(node.feedbacks) > 0 || node.Repeat > 1 || node.Shape.Chosen() ||
		node.Init != nil || len(node.PlannedControls()) > 0 {
		return false
	}
	isPlain := func(a binding.Arg) bool {
		return a.Field == nil && !a.Role.Geometry() && a.Role != binding.Scratch && a.Role != binding.InPlace
	}
	for _, pass := range node.Passes {
		if pass.Repeat > 1 || slices.ContainsFunc(pass.Args, func(a binding.Arg) bool { return !isPlain(a) }) {
			return false
		}
	}
	return true
}

// isChainOfColors reports whether a tree is a chain in which each function takes one pixel, and otherwise only numbers
// that do not depend on a picture.
func isChainOfColors(tree []*resolvedNode) bool {
	numbers := []binding.Role{binding.Setting, binding.Frame, binding.Time, binding.DT, binding.Mouse, binding.Drag}
	for _, node := range tree {
		pass := node.Passes[0]
		function := pass.Kernel.Function
		if len(node.Wires) != 1 || function.Passes(0) {
			return false
		}
		if slices.ContainsFunc(pass.Args[1:function.OwnParams()], func(a binding.Arg) bool { return !slices.Contains(numbers, a.Role) }) {
			return false
		}
	}
	return len(tree) > 0
}

// fitsInReads reports whether a tree can run on each pixel that the filter after it reads.
func (f fuser) fitsInReads(tree []*resolvedNode, filter *resolvedNode) bool {
	if !filter.Passes[0].Fuses.Reads || !isChainOfColors(tree) || operations(tree) > maxOperationsInReads {
		return false
	}
	takesPosition := func(node *resolvedNode) bool {
		return slices.ContainsFunc(node.Passes[0].Kernel.Function.Gets, func(s signature.Supply) bool { return !s.FromKernel() })
	}
	readsInputAgain := func(pass binding.Pass) bool {
		return slices.ContainsFunc(pass.Args, func(a binding.Arg) bool {
			return a.Earlier != nil && a.Earlier.Pass == 0 && filter.Passes[0].Args[a.Earlier.Arg].Reads()
		})
	}
	return f.canInline(filter.Wires[0], filter) && f.wireSize(tree[0].Wires[0]) == tree[0].size && fitsOneLaunch(append(slices.Clone(tree), filter)) &&
		!slices.ContainsFunc(tree, takesPosition) && !slices.ContainsFunc(filter.Passes, readsInputAgain)
}

// fitsInWrites reports whether a tree can run on each pixel that the filter before it writes. A pixel that the filter
// left out would not go through the functions.
func (f fuser) fitsInWrites(tree []*resolvedNode, filter *resolvedNode) bool {
	last := filter.Passes[len(filter.Passes)-1]
	output := Wire{Node: filter.index}
	return last.Fuses.Writes && last.WritesAll && isChainOfColors(tree) && tree[0].Wires[0] == output &&
		operations(tree) <= maxCopiedOperations && f.canInlinePerPixel(output, tree[0])
}

func (g filterWithPerPixelNodes) members() []*resolvedNode {
	return slices.Concat(g.before, []*resolvedNode{g.filter}, g.after)
}

// merge turns the group's last node into a node that has the filter's passes, and that reads the first node's input.
func (g filterWithPerPixelNodes) merge() Fusion {
	members := g.members()
	tail := members[len(members)-1]
	fusion := Fusion{Kernel: fusedName(members), Filter: &FusedFilter{Member: len(g.before)}}
	for _, node := range members {
		fusion.Members = append(fusion.Members, FusedNode{Node: node.index})
	}

	merged := *g.filter.Node.Node
	merged.Passes = nil
	owners := map[string][]*resolvedNode{}
	for _, pass := range g.filter.Passes {
		name := fusion.Kernel
		if len(g.filter.Passes) > 1 {
			name += "_" + pass.Kernel.Name
		}
		fusion.Filter.Passes = append(fusion.Filter.Passes, pass.Kernel)
		fusion.Filter.FusedNames = append(fusion.Filter.FusedNames, name)
		pass, owners[name] = g.withFunctionArgs(pass)
		pass.Kernel.Name = name
		merged.Passes = append(merged.Passes, pass)
	}

	tail.Node.Node = &merged
	tail.Wires = members[0].Wires
	tail.colors = members[0].colors
	tail.owners = owners
	absorbIntoLast(members)
	return fusion
}

// withFunctionArgs returns a pass with the arguments that perpixel.FuseFilter adds, and the node that each of its
// arguments belongs to.
func (g filterWithPerPixelNodes) withFunctionArgs(pass binding.Pass) (binding.Pass, []*resolvedNode) {
	size := signature.Param{Name: "kernelscope_size", Type: signature.Type{Base: "int", Width: 2}}
	pass.Args = append(slices.Clone(pass.Args), binding.Arg{Role: binding.Size})
	pass.Kernel.Params = append(slices.Clone(pass.Kernel.Params), size)
	owners := slices.Repeat([]*resolvedNode{g.filter}, len(pass.Args))
	for _, node := range slices.Concat(g.before, g.after) {
		own := node.Passes[0]
		for i := 1; i < own.Kernel.Function.OwnParams(); i++ {
			param := own.Kernel.Params[i]
			param.Name = node.Name + "." + param.Name // The filter finds its own parameters by name.
			pass.Args = append(pass.Args, own.Args[i])
			pass.Kernel.Params = append(pass.Kernel.Params, param)
			owners = append(owners, node)
		}
	}
	return pass, owners
}
