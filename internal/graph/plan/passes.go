package plan

import (
	"slices"

	"example.com/kernelscope/internal/graph/binding"
)

// roundState is what the passes of one round hand to later passes. It has one reference to each resource.
type roundState struct {
	pass     int            // the pass that is being planned
	pictures map[[2]int]int // by pass and argument
	buffers  map[string]int // the scratch buffers, by name
}

// scratchBuffer returns the round's buffer for a scratch argument. The buffer is zeroed before its first use.
func (p *nodePlanner) scratchBuffer(name string) int {
	if resource, made := p.round.buffers[name]; made {
		return resource
	}

	counted := 0
	perPixel := 0
	for _, pass := range p.node.AllPasses() {
		for _, arg := range pass.Args {
			if arg.Role == binding.Scratch && arg.Buffer == name {
				counted = max(counted, arg.Element*arg.Grid.Pixels())
				perPixel = max(perPixel, arg.Element*max(p.layouts.passSize(p.node, pass).Pixels(), p.node.domain(pass).Pixels(), p.node.size.Pixels()))
			}
		}
	}
	if counted == 0 {
		counted = perPixel
	}

	resource := p.alloc.scratch(BytesLayout(counted))
	p.recorder.addStep(p.converter.zero(resource))
	p.round.buffers[name] = resource
	return resource
}

// readsLater reports whether a pass after the current pass reads a picture, given by its pass and argument.
func (p *nodePlanner) readsLater(picture [2]int) bool {
	return slices.ContainsFunc(p.node.Passes[p.round.pass+1:], func(pass binding.Pass) bool {
		return slices.ContainsFunc(pass.Args, func(a binding.Arg) bool { return a.Earlier != nil && [2]int{a.Earlier.Pass, a.Earlier.Arg} == picture })
	})
}

// retainForLaterPasses keeps the current pass's pictures that later passes read.
func (p *nodePlanner) retainForLaterPasses(argResources []int) {
	for i, resource := range argResources {
		if picture := [2]int{p.round.pass, i}; p.readsLater(picture) {
			if old, had := p.round.pictures[picture]; had {
				p.alloc.release(old)
			}
			p.round.pictures[picture] = p.alloc.retain(resource)
		}
	}
}

// releaseAfterPass releases the pictures that no later pass reads, and after the last pass the scratch buffers.
func (p *nodePlanner) releaseAfterPass() {
	for picture, resource := range p.round.pictures {
		if !p.readsLater(picture) {
			p.alloc.release(resource)
			delete(p.round.pictures, picture)
		}
	}
	if p.round.pass == len(p.node.Passes)-1 {
		for _, resource := range p.round.buffers {
			p.alloc.release(resource)
		}
		clear(p.round.buffers)
	}
}
