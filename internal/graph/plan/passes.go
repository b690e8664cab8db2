package plan

import (
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
)

// relay is what the passes of one round hand to later ones. Each resource is held once.
type relay struct {
	pass     int            // that is being planned
	pictures map[[2]int]int // by pass and argument
	buffers  map[string]int
}

// passSize is the size of a picture kernel's outputs and launch.
func (p *planner) passSize(v *vertex, pass binding.Pass) pixel.Size {
	input := v.size
	if len(v.Wires) > 0 && (pass.Sides[0].Input || pass.Sides[1].Input) {
		input = p.wireLayout(v.Wires[0]).Size
	}
	return pixel.Size{W: pass.Sides[0].Length(input.W, v.size.W), H: pass.Sides[1].Length(input.H, v.size.H)}
}

// scratchBuffer returns the round's buffer for an argument, which is zeroed before its first use.
func (p *planner) scratchBuffer(v *vertex, name string) int {
	if resource, made := v.relay.buffers[name]; made {
		return resource
	}
	counted := 0
	perPixel := 0
	for _, pass := range v.All() {
		for _, arg := range pass.Args {
			if arg.Role == binding.Scratch && arg.Buffer == name {
				counted = max(counted, arg.Element*arg.Grid.Pixels())
				perPixel = max(perPixel, arg.Element*max(p.passSize(v, pass).Pixels(), v.domain(pass).Pixels(), v.size.Pixels()))
			}
		}
	}
	if counted == 0 {
		counted = perPixel
	}
	resource := p.scratch(BytesLayout(counted))
	p.addStep(p.clearing(resource))
	v.relay.buffers[name] = resource
	return resource
}

// readsLater reports whether a pass after the current one reads that picture.
func (v *vertex) readsLater(picture [2]int) bool {
	return slices.ContainsFunc(v.Passes[v.relay.pass+1:], func(pass binding.Pass) bool {
		return slices.ContainsFunc(pass.Args, func(a binding.Arg) bool { return a.Earlier != nil && [2]int{a.Earlier.Pass, a.Earlier.Arg} == picture })
	})
}

// handOn keeps those of the current pass's pictures that later ones read.
func (p *planner) handOn(v *vertex, memory []int) {
	for i, resource := range memory {
		if picture := [2]int{v.relay.pass, i}; v.readsLater(picture) {
			if old, had := v.relay.pictures[picture]; had {
				p.drop(old)
			}
			v.relay.pictures[picture] = p.hold(resource)
		}
	}
}

// letGo drops the pictures that no later pass reads, and after the last pass the buffers.
func (p *planner) letGo(v *vertex) {
	for picture, resource := range v.relay.pictures {
		if !v.readsLater(picture) {
			p.drop(resource)
			delete(v.relay.pictures, picture)
		}
	}
	if v.relay.pass == len(v.Passes)-1 {
		for _, resource := range v.relay.buffers {
			p.drop(resource)
		}
		clear(v.relay.buffers)
	}
}
