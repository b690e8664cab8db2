package plan

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
)

// memoryName stays the same from plan to plan, so that what the memory holds can be kept.
func (v *vertex) memoryName(part string) string { return MemoryName(v.Name, v.ID, part) }

// MemoryName is the name of the resource that holds a node's list or persistent buffer.
func MemoryName(kernel string, id int, part string) string {
	return fmt.Sprintf("%s.%s (#%d)", kernel, part, id)
}

func (v *vertex) stateName(arg binding.Arg) string { return v.memoryName(arg.Buffer) }

// domain is what a pass has one work-item for.
func (v *vertex) domain(pass binding.Pass) pixel.Size {
	if pass.Scene != nil {
		return pass.Scene.Grid
	}
	return v.size
}

// startState makes the node's persistent buffers, and the steps that seed them.
func (p *planner) startState(v *vertex, inputs []int) error {
	for _, pass := range v.Passes {
		p.addState(v, pass, inputs)
	}
	if v.Init == nil {
		return nil
	}
	p.addState(v, *v.Init, inputs)
	return p.addGeometry(v, *v.Init, inputs, v.restarts())
}

func (p *planner) addState(v *vertex, pass binding.Pass, inputs []int) {
	for i, arg := range pass.Args {
		if _, made := p.state[v.stateName(arg)]; made || !arg.Role.Geometry() {
			continue
		}
		layout := Layout{Size: v.domain(pass), Storage: Buffer, Element: arg.Element}
		from := none
		switch {
		case arg.Format != pixel.Format{}:
			layout = p.argLayout(v, arg, pass.Kernel.Params[i], layout.Size, pixel.RGBA32F)
		case arg.Role == binding.State && arg.Grid != pixel.Size{}:
			layout.Size = arg.Grid
		case pass.Scene == nil && layout.Size.Pixels() < binding.DefaultCount: // it may hold particles or bins, not pixels
			layout.Size = pixel.Size{W: binding.DefaultCount, H: 1}
		}
		if arg.Seed > 0 {
			from = inputs[arg.Seed-1]
		}
		resource := p.add(Resource{Name: v.stateName(arg), Life: State, Layout: layout, GL: arg.Role != binding.State})
		p.state[v.stateName(arg)] = resource
		p.seed(v, resource, from, arg.Seed == binding.Random)
	}
}

// addGeometry plans a kernel that writes only persistent buffers.
func (p *planner) addGeometry(v *vertex, pass binding.Pass, inputs []int, every int) error {
	domain := v.domain(pass)
	memory, borrowed := p.readInputs(v, pass, inputs, domain)
	for i, arg := range pass.Args {
		if arg.Past != nil && arg.Role == binding.State {
			p.addStep(Step{Every: every, Copy: &[2]int{memory[arg.Past.Index], memory[i]}})
		}
		if pass.Scene == nil { // the init kernel of a picture kernel
			domain = cmp.Or(arg.Grid, domain)
		}
	}
	defer p.drop(borrowed...)
	return p.launch(v, pass, memory, domain, every)
}

// addDraw ends the stage, since GL needs the buffers back, and returns the picture.
func (p *planner) addDraw(v *vertex, scene *binding.Scene, last bool) int {
	p.task().Moves = true
	p.begin(Task{Node: none, After: []int{len(p.plan.Tasks) - 1}, Draws: true, Kept: true})
	draw := &Draw{Scene: *scene, Task: len(p.plan.Tasks) - 1, Colors: none}
	for _, pass := range v.Passes {
		for i, arg := range pass.Args {
			t := pass.Kernel.Params[i].Type
			switch {
			case pass.Scene != scene:
			case arg.Role == binding.Positions:
				draw.Positions, draw.Components = p.state[v.stateName(arg)], max(t.Width, arg.Element/t.Bytes()*t.Width)
			case arg.Role == binding.Colors:
				draw.Colors = p.state[v.stateName(arg)]
			}
		}
	}
	if target := p.onlyTarget(Wire{Node: v.index}); last && target != none && v.Format == (pixel.Format{}) {
		draw.Target = p.result(target)
	} else {
		draw.Target = p.add(Resource{Name: "the drawn scene", GL: true, Layout: Layout{Size: v.size, Format: pixel.RGBA32F}})
	}
	p.stage().Draw = draw
	p.plan.Stages = append(p.plan.Stages, Stage{})
	if last && v.Format == (pixel.Format{}) {
		return draw.Target
	}
	moved := p.plan.Tasks[draw.Task-1]
	p.begin(Task{Node: v.index, After: append([]int{draw.Task}, moved.After...), Files: slices.Clone(moved.Files), Kept: true})
	if !last {
		return draw.Target
	}
	return p.deliver([]output{{draw.Target, p.room(p.portLayout(v, 0), true)}})[0]
}
