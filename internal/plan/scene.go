package plan

import (
	"fmt"

	"example.com/kernelscope/internal/binding"
	"example.com/kernelscope/internal/pixel"
)

// addScene plans a geometry kernel and its draw. The draw ends the stage, since GL needs the buffers back.
func (p *planner) addScene(node int, pass binding.Pass, to target) error {
	draw := &Draw{Scene: *pass.Scene, Colors: none}
	memory := make([]int, len(pass.Args))
	for i, arg := range pass.Args {
		if !arg.Role.Geometry() {
			continue
		}
		param := pass.Kernel.Params[i]
		memory[i] = p.add(Resource{
			Name:   fmt.Sprintf("%s.%s (#%d)", pass.Kernel.Name, param.Name, p.Nodes[node].ID),
			Life:   State,
			Layout: Layout{Size: draw.Grid, Storage: Buffer, Element: param.Type.Bytes()},
			GL:     arg.Role != binding.State,
		})
		if arg.Role == binding.Positions {
			draw.Positions, draw.Components = memory[i], param.Type.Width
		}
		if arg.Role == binding.Colors {
			draw.Colors = memory[i]
		}
	}
	if err := p.addStep(node, pass, memory, draw.Grid, nil); err != nil {
		return err
	}
	p.done(p.picture)
	if to.result {
		draw.Target = p.result()
	} else {
		draw.Target = p.add(Resource{Name: "the drawn scene", GL: true, Layout: Layout{Size: p.Size, Format: pixel.RGBA32F}})
	}
	p.picture, p.stage().Draw = draw.Target, draw
	p.plan.Stages = append(p.plan.Stages, Stage{})
	p.plan.Animated, p.plan.Stateful = true, true
	return nil
}
