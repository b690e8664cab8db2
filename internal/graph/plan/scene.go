package plan

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
)

// memoryName returns a name that stays the same from plan to plan, so that the memory's contents can be kept.
func (node *resolvedNode) memoryName(part string) string { return MemoryName(node.Name, node.ID, part) }

// MemoryName returns the name of the resource that holds a node's list or persistent buffer.
func MemoryName(kernel string, id int, part string) string {
	return fmt.Sprintf("%s.%s (#%d)", kernel, part, id)
}

func (node *resolvedNode) stateName(arg binding.Arg) string { return node.memoryName(arg.Buffer) }

// domain returns the grid of vertices or pixels that a pass has one work-item for.
func (node *resolvedNode) domain(pass binding.Pass) pixel.Size {
	if pass.Scene != nil {
		return pass.Scene.Grid
	}
	return node.size
}

// startState makes the node's persistent buffers, and the steps that seed them.
func (p *nodePlanner) startState(inputs []int) error {
	for _, pass := range p.node.Passes {
		if err := pass.Scene.CheckStyle(); err != nil {
			return err
		}
		p.addState(pass, inputs)
		p.addFileColors(pass.Scene)
	}
	if p.node.Init == nil {
		return nil
	}
	p.addState(*p.node.Init, inputs)
	return p.addGeometry(*p.node.Init, inputs, p.node.restartInterval())
}

// addState makes and seeds those persistent buffers of a pass that no other pass has made.
func (p *nodePlanner) addState(pass binding.Pass, inputs []int) {
	for i, arg := range pass.Args {
		if _, made := p.alloc.named[p.node.stateName(arg)]; made || !arg.Role.Geometry() {
			continue
		}

		layout := Layout{Size: p.node.domain(pass), Storage: Buffer, Element: arg.Element}
		from := none
		switch {
		case arg.Format != pixel.Format{}:
			layout = p.layouts.ofArg(p.node, arg, pass.Kernel.Params[i], layout.Size, pixel.RGBA32F)
		case arg.Role == binding.State && arg.Grid != pixel.Size{}:
			layout.Size = arg.Grid
		case pass.Scene == nil && layout.Size.Pixels() < binding.DefaultCount: // The buffer may hold particles or bins instead of pixels.
			layout.Size = pixel.Size{W: binding.DefaultCount, H: 1}
		}
		if arg.HeaderElements > 0 && arg.Format == (pixel.Format{}) {
			layout.Size = pixel.Size{W: layout.Size.Pixels() + arg.HeaderElements, H: 1}
		}
		if arg.Seed > 0 {
			from = inputs[arg.Seed-1]
		}

		resource := p.alloc.add(Resource{Name: p.node.stateName(arg), Lifetime: State, Layout: layout, GL: arg.Role != binding.State})
		p.alloc.named[p.node.stateName(arg)] = resource
		if seeded := p.addMeshSeed(pass.Scene, arg.Buffer, resource); !seeded {
			p.addSeed(resource, from, arg.Seed == binding.Random)
		}
	}
}

// addGeometry plans a kernel that writes only persistent buffers.
func (p *nodePlanner) addGeometry(pass binding.Pass, inputs []int, every int) error {
	domain := p.node.domain(pass)
	argResources, borrowed := p.readInputs(pass, inputs, domain)
	for i, arg := range pass.Args {
		if arg.Previous != nil && arg.Role == binding.State {
			p.recorder.addStep(Step{Every: every, Copy: &[2]int{argResources[arg.Previous.Index], argResources[i]}})
		}
		if pass.Scene == nil { // This is the init kernel of a picture kernel.
			domain = cmp.Or(arg.Grid, domain)
		}
	}
	defer p.alloc.release(borrowed...)
	return p.addLaunch(pass, argResources, domain, every)
}

// addDraw plans the drawing of a scene, and returns the resource of the picture. last is true after the last pass.
func (p *nodePlanner) addDraw(scene *binding.Scene, last bool) int {
	p.recorder.task().MovesGeometry = true
	p.recorder.beginTask(Task{Node: none, After: []int{p.recorder.taskIndex()}, UsesCamera: true, Kept: true})
	draw := newDraw(scene)
	draw.Task = p.recorder.taskIndex()
	if colors, made := p.alloc.named[p.node.memoryName(binding.FileColors)]; made && draw.FromMesh {
		draw.Colors = colors
	}
	for _, pass := range p.node.Passes {
		for i, arg := range pass.Args {
			t := pass.Kernel.Params[i].Type
			switch {
			case pass.Scene != scene:
			case arg.Role == binding.Positions:
				draw.Positions = p.alloc.named[p.node.stateName(arg)]
				draw.Components = max(t.Width, arg.Element/t.Bytes()*t.Width)
			case arg.Role == binding.Colors:
				draw.Colors = p.alloc.named[p.node.stateName(arg)]
			case arg.Role == binding.Normals:
				draw.Normals = p.alloc.named[p.node.stateName(arg)]
			}
		}
	}

	if target := p.graph.directTarget(Wire{Node: p.node.index}); last && target != none {
		draw.Target = p.addResult(target)
	} else {
		draw.Target = p.alloc.add(Resource{Name: "the drawn scene", GL: true, Layout: Layout{Size: p.node.size, Format: pixel.RGBA32F}})
	}
	p.recorder.addDraw(draw)
	if last && p.node.Format == (pixel.Format{}) {
		return draw.Target
	}

	// More work follows the draw, so the node goes on in a new task.
	moved := p.recorder.tasks[draw.Task-1]
	p.recorder.beginTask(Task{Node: p.node.index, After: append([]int{draw.Task}, moved.After...), Files: slices.Clone(moved.Files), Kept: true})
	if !last {
		return draw.Target
	}
	return p.deliver([]passOutput{{written: draw.Target, destination: p.alloc.allocate(p.layouts.ofOutput(p.node, 0), true)}})[0]
}
