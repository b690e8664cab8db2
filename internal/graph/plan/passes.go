package plan

import (
	"maps"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
)

// roundState is what the passes of one round hand to later passes. It has one reference to each resource.
type roundState struct {
	final       bool // it is the node's last round
	pass        int  // the pass that is being planned
	repeatsLeft int  // how many more times that pass runs after this time

	pictures map[binding.PassArg]int
	buffers  map[string]int // the scratch buffers, by name
	textures map[int]int    // copies that shaders can read, by the resource that they are a copy of
}

func newRoundState() roundState {
	return roundState{pictures: map[binding.PassArg]int{}, buffers: map[string]int{}, textures: map[int]int{}}
}

// isLastPass reports whether the current pass makes the node's outputs.
func (p *nodePlanner) isLastPass() bool { return p.round.pass == len(p.node.Passes)-1 }

// scratch returns memory that the node's API can use for an intermediate picture or buffer, with one reference.
func (p *nodePlanner) scratch(layout Layout) int {
	if p.node.isShader() {
		return p.alloc.scratchForShaders(layout)
	}
	return p.alloc.scratch(layout)
}

// scratchBuffer returns the round's buffer for a scratch argument. The buffer is zeroed before its first use.
func (p *nodePlanner) scratchBuffer(name string) int {
	if resource, made := p.round.buffers[name]; made {
		return resource
	}

	counted := 0
	perPixel := 0
	header := 0
	for _, pass := range p.node.AllPasses() {
		for _, arg := range pass.Args {
			if arg.Role == binding.Scratch && arg.Buffer == name {
				header = max(header, arg.Element*arg.HeaderElements)
				counted = max(counted, arg.Element*arg.Grid.Pixels())
				perPixel = max(perPixel, arg.Element*max(p.layouts.passSize(p.node, pass).Pixels(), p.node.domain(pass).Pixels(), p.node.size.Pixels()))
			}
		}
	}
	if counted == 0 {
		counted = perPixel
	}

	resource := p.scratch(BytesLayout(header + counted))
	p.recorder.addStep(p.converter.zero(resource))
	p.round.buffers[name] = resource
	return resource
}

// readsLater reports whether a pass after the current pass reads a picture.
func (p *nodePlanner) readsLater(picture binding.PassArg) bool {
	return slices.ContainsFunc(p.node.Passes[p.round.pass+1:], func(pass binding.Pass) bool {
		return slices.ContainsFunc(pass.Args, func(a binding.Arg) bool { return a.Earlier != nil && a.Earlier.PassArg == picture })
	})
}

// finishPass delivers the current pass's outputs, and returns the resources that hold them. It keeps the pictures that
// are read after the next pass.
func (p *nodePlanner) finishPass(argResources []int, outputs []passOutput) []int {
	delivered := p.deliver(outputs)
	pictures := slices.Clone(argResources)
	for i, o := range outputs {
		pictures[o.arg] = delivered[i]
	}
	p.retainForLaterPasses(pictures)
	p.retainForFeedback(pictures)
	return delivered
}

// retainForLaterPasses keeps the current pass's pictures that later passes read.
func (p *nodePlanner) retainForLaterPasses(argResources []int) {
	for i, resource := range argResources {
		if picture := (binding.PassArg{Pass: p.round.pass, Arg: i}); p.readsLater(picture) {
			if old, had := p.round.pictures[picture]; had {
				p.alloc.release(old)
			}
			p.round.pictures[picture] = p.alloc.retain(resource)
		}
	}
}

// releaseAfterPass releases the pictures that no later pass reads, and after the last pass the scratch buffers and
// the copies for shaders.
func (p *nodePlanner) releaseAfterPass() {
	for picture, resource := range p.round.pictures {
		if !p.readsLater(picture) {
			p.alloc.release(resource)
			delete(p.round.pictures, picture)
		}
	}
	if p.isLastPass() {
		p.alloc.release(slices.Collect(maps.Values(p.round.buffers))...)
		p.alloc.release(slices.Collect(maps.Values(p.round.textures))...)
		clear(p.round.buffers)
		clear(p.round.textures)
	}
}
