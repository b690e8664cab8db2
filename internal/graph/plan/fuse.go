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

// What one launch may take. The last three are the least that OpenCL lets a device offer.
const (
	maxFused, maxFusedName                = 16, 80
	maxConstants, maxSamplers, maxArgRoom = 8, 8, 1024
)

// fusedRun is the pixels of one work-item on a GPU, over which what depends on controls alone is worked out once.
const fusedRun = 8

// Fusion is per-pixel nodes that run as one launch. Its step has the last one's Node, and the kernel that perpixel.Fuse writes.
type Fusion struct {
	Kernel  string
	Members []Member
	Strides bool // a work-item makes several pixels
}

// Member is one node of a fusion.
type Member struct {
	Node int
	From map[int]int // by argument, the member whose pixel it gets
}

// Node is the node that stands for the fusion in its step.
func (f Fusion) Node() int { return f.Members[len(f.Members)-1].Node }

// fuse merges each per-pixel node into its reader, where nothing else needs its picture.
func (p *planner) fuse() {
	if p.Apart || p.Checked {
		return
	}
	trees := make([][]*vertex, len(p.vertices)) // by last node; each in an order in which it can run
	for _, v := range p.vertices {
		if !v.fusable() {
			continue
		}
		tree := []*vertex{v}
		for _, w := range v.Wires {
			if w.Node != FromFile && trees[w.Node] != nil && p.joins(w, v) && fits(slices.Concat(trees[w.Node], tree)) {
				tree = slices.Concat(trees[w.Node], tree)
				trees[w.Node] = nil
			}
		}
		trees[v.index] = tree
	}
	for _, tree := range trees {
		if len(tree) > 1 {
			p.merge(tree)
		}
	}
}

func (v *vertex) fusable() bool {
	pass := v.Passes[0]
	k := pass.Kernel
	if !v.needed || k.Function == nil || len(v.Passes) > 1 || k.Teamed || k.Grouped || len(v.pasts) > 0 || v.Repeat > 1 ||
		v.Shape.Chosen() || len(v.Outputs) > 1 {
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

// joins reports whether a picture need never be stored. One that stands still while its reader changes is cheaper
// kept, and so in a window is a generator's, which may be slow.
func (p *planner) joins(w Wire, reader *vertex) bool {
	v := p.vertices[w.Node]
	pass := reader.Passes[0]
	if count, _ := p.readers(w); count > 1 || v.size != reader.size || p.formatOf(v) != pixel.RGBA32F || reader.varies && !v.varies || p.Live && len(v.Wires) == 0 {
		return false
	}
	for i, arg := range pass.Args {
		if arg.Reads() && reader.Wires[arg.Index] == w && (pass.Kernel.Function.Passes(i) || reader.colors[arg.Index].Changes()) {
			return false
		}
	}
	return true
}

func fits(tree []*vertex) bool {
	constants := 0
	samplers := 0
	room := 0
	for _, v := range tree {
		for _, param := range v.Passes[0].Kernel.Params {
			room += 2 * max(param.Type.Bytes(), 8)
			switch { // twice, for any padding
			case param.Type.Space == "constant":
				constants++
			case param.Type.Base == "sampler_t":
				samplers++
			}
		}
	}
	return len(tree) <= maxFused && constants <= maxConstants && samplers <= maxSamplers && room <= maxArgRoom
}

// merge turns the tree's last vertex into one that reads all that the tree reads.
func (p *planner) merge(tree []*vertex) {
	tail := tree[len(tree)-1]
	fusion := Fusion{Kernel: "fused", Strides: p.Device.GPU}
	own := tail.Passes[0]
	out := len(own.Args) - 1
	pass := binding.Pass{Kernel: own.Kernel, Args: []binding.Arg{own.Args[out], own.Args[out-1]}, ChecksBounds: true, WritesAll: true}
	pass.Kernel.Params = []signature.Param{own.Kernel.Params[out], own.Kernel.Params[out-1]}
	if fusion.Strides {
		pass.Tile = pixel.Size{W: fusedRun, H: 1}
	}
	wires := []Wire{}
	owners := []*vertex{tail, tail}
	var places []string
	var colors []colorspace.Conversion
	for _, v := range tree {
		member := Member{Node: v.index, From: map[int]int{}}
		k := v.Passes[0].Kernel
		for i, arg := range v.Passes[0].Args[:k.Function.Own()] {
			if arg.Reads() {
				w := v.Wires[arg.Index]
				if from := slices.IndexFunc(tree, func(u *vertex) bool { return u.index == w.Node }); from >= 0 {
					member.From[i] = from
					continue
				}
				colors = append(colors, v.colors[arg.Index])
				arg.Index = len(wires)
				wires = append(wires, w)
			}
			pass.Args = append(pass.Args, arg)
			pass.Kernel.Params = append(pass.Kernel.Params, k.Params[i])
			owners = append(owners, v)
		}
		places = append(places, k.Place)
		pass.Kernel.Bulky = pass.Kernel.Bulky || k.Bulky
		pass.Kernel.MaxGroup = min(pass.Kernel.MaxGroup, k.MaxGroup)
		fusion.Members = append(fusion.Members, member)
		fusion.Kernel = fmt.Sprintf("%.*s", maxFusedName, fusion.Kernel+"_"+v.Name)
		tail.Keyed = tail.Keyed || v.Keyed
		if v != tail {
			v.needed = false
			tail.fused = append(tail.fused, v.index)
		}
	}
	pass.Kernel.Name = fusion.Kernel
	pass.Kernel.Place = strings.Join(slices.Compact(places), ", ")
	merged := *tail.Node.Node
	merged.Passes = []binding.Pass{pass}
	tail.Node.Node = &merged
	tail.Wires = wires
	tail.owners = owners
	tail.colors = colors
	p.plan.Fusions = append(p.plan.Fusions, fusion)
}
