package plan

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
)

// Limits on one frame.
const (
	MaxRepeat = 10000
	maxSteps  = 100000
)

// vertex is a node with its inputs resolved.
type vertex struct {
	Node
	index   int
	white   int                     // of its integer images, if that is not 255
	colors  []colorspace.Conversion // by wire: what brings that picture to the space of the first
	size    pixel.Size
	pasts   []*past
	relay   relay
	fused   []int     // the nodes that have become part of it
	owners  []*vertex // by argument, if there are such
	needed  bool      // a target depends on it
	varies  bool      // its output changes from frame to frame
	impure  bool      // it has state of its own
	unsized bool      // a later node scales it to the request's size
}

// reads lists the wires that the node's frame depends on, seeds included.
func (v *vertex) reads() []Wire {
	wires := slices.DeleteFunc(slices.Clone(v.Wires), func(w Wire) bool { return w.Previous })
	for _, past := range v.pasts {
		wires = append(wires, past.wire)
		if past.seed != nil {
			wires = append(wires, *past.seed)
		}
	}
	return wires
}

func (v *vertex) fail(err error) error {
	if err == nil || v.Place == "" {
		return err
	}
	return fmt.Errorf("%s: %w", v.Place, err)
}

// connect resolves every node's inputs and size, and finds which nodes matter and which change.
func (p *planner) connect() error {
	unsized := p.unsized()
	for i, node := range p.Nodes {
		v := &vertex{Node: node, index: i, unsized: unsized[i], relay: relay{pictures: map[[2]int]int{}, buffers: map[string]int{}}}
		p.vertices = append(p.vertices, v)
		if err := v.fail(p.wire(v)); err != nil {
			return err
		}
	}
	for _, target := range p.Targets {
		p.need(target.Wire)
	}
	for _, v := range p.vertices {
		for _, pass := range v.Passes {
			for _, arg := range pass.Args {
				v.impure = v.impure || arg.Role.Geometry()
				v.varies = v.varies || arg.Role == binding.Frame || arg.Role == binding.Time
			}
		}
		v.varies = v.varies || v.impure || v.Keyed || slices.ContainsFunc(v.reads(), p.varies)
	}
	return p.checkFilesUsed()
}

// Chained is the inputs of a node that names none: the node before it, and then the further files.
func Chained(node, files int) (wires []Wire) {
	for file := range files {
		wires = append(wires, Wire{Node: FromFile, Index: file})
	}
	if node > 0 {
		return append([]Wire{{Node: node - 1}}, wires[min(1, files):]...)
	}
	return wires
}

func (p *planner) wire(v *vertex) error {
	given := v.Wires
	n := v.Inputs()
	if given == nil {
		given = Chained(v.index, len(p.Files))
	} else if len(given) > max(n, 1) {
		return fmt.Errorf("inputs: %d are listed, and %s reads %d", len(given), v.Name, n)
	}
	if len(given) < n {
		return p.missing(v, len(given))
	}
	v.size = p.sizeOf(v, given)
	v.Wires = given[:n]
	p.findPasts(v, given)
	p.matchColors(v)
	return p.chooseWhite(v)
}

func (p *planner) missing(v *vertex, given int) error {
	for _, pass := range v.All() {
		for i, arg := range pass.Args {
			param := pass.Kernel.Params[i]
			wanted := int(arg.Seed)
			if arg.Reads() {
				wanted = arg.Index + 1
			}
			if wanted <= given {
				continue
			}
			cure := "give it with -i FILE"
			switch {
			case v.Wires != nil:
				cure = "add it to the node's inputs"
			case given > 0:
				cure = fmt.Sprintf("add -i FILE (picture 1 goes to the head of the chain), or --bind %s=previous for feedback", param.Name)
			}
			if param.Type.Pointer && given > 0 {
				cure += fmt.Sprintf(", or give a list with --set %s=1,2,1", param.Name)
			}
			return fmt.Errorf("%s: %s needs picture %d for %s; %s", param.Place, pass.Kernel.Name, wanted, param.Name, cure)
		}
	}
	return nil
}

// unsized marks the nodes that lead to one which scales to the request's size, and would otherwise crop to it.
func (p *planner) unsized() []bool {
	marks := make([]bool, len(p.Nodes))
	for i, node := range slices.Backward(p.Nodes) {
		wires := node.Wires
		if wires == nil {
			wires = Chained(i, len(p.Files))
		}
		for _, w := range wires {
			if w.Node != FromFile && !w.Previous && (marks[i] || node.Resizes && cmp.Or(node.Size, p.Size) == p.Size) {
				marks[w.Node] = true
			}
		}
	}
	return marks
}

// sizeOf is a node's own size, or else that of the first of the wires that is from this frame.
func (p *planner) sizeOf(v *vertex, wires []Wire) pixel.Size {
	asked := p.Size
	if v.unsized {
		asked = pixel.Size{}
	}
	i := slices.IndexFunc(wires, func(w Wire) bool { return !w.Previous })
	switch {
	case i < 0:
		return cmp.Or(v.Size, asked, p.Default)
	case wires[i].Node == FromFile:
		return cmp.Or(v.Size, asked, p.Files[wires[i].Index].Layout.Size)
	case v.Resizes:
		return cmp.Or(v.Size, asked, p.vertices[wires[i].Node].size)
	}
	return cmp.Or(v.Size, p.vertices[wires[i].Node].size)
}

func (p *planner) need(w Wire) {
	if w.Node == FromFile || p.vertices[w.Node].needed {
		return
	}
	p.vertices[w.Node].needed = true
	for _, input := range p.vertices[w.Node].reads() {
		p.need(input)
	}
}

func (p *planner) varies(w Wire) bool {
	if w.Previous {
		return true
	}
	if w.Node == FromFile {
		return p.Files[w.Index].Moves
	}
	return p.vertices[w.Node].varies
}

// readers counts the uses of a picture, in this frame or the next, and reports whether any of them changes with time.
func (p *planner) readers(w Wire) (count int, varying bool) {
	for _, v := range p.vertices {
		for _, read := range v.reads() {
			if v.needed && read.Node == w.Node && read.Index == w.Index {
				count = count + 1
				varying = varying || v.varies
			}
		}
	}
	for _, target := range p.Targets {
		if target.Wire == w {
			count++
		}
	}
	return count, varying
}

// checkFilesUsed refuses a further input that would be ignored. The first may be there for its size alone.
func (p *planner) checkFilesUsed() error {
	for n := 1; n < len(p.Files) && !p.Spare; n++ {
		w := Wire{Node: FromFile, Index: n}
		if !slices.ContainsFunc(p.vertices, func(v *vertex) bool { return v.Place != "" || slices.Contains(v.reads(), w) }) {
			return fmt.Errorf("%d pictures were given, but no kernel reads picture %d; drop it, or use a kernel with more inputs", len(p.Files), n+1)
		}
	}
	return nil
}
