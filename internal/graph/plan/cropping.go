package plan

import (
	"fmt"

	"example.com/kernelscope/internal/graph/binding"
)

// warnOfCropping warns of each further input of a per-pixel function, such as blend, whose size differs from the
// first input's. The function gets pixels by their coordinates, so it cannot scale a picture to fit.
func (g *graph) warnOfCropping() {
	for _, node := range g.nodes {
		pass := node.Passes[0]
		g.warnOfFixedSize(node)
		if !node.needed || pass.Kernel.Function == nil {
			continue
		}
		for i, arg := range pass.Args {
			if !arg.Reads() || arg.Index == 0 || pass.Kernel.Function.Passes(i) {
				continue
			}
			size := g.wireSize(node.Wires[arg.Index])
			if size != node.size && size != g.wireSize(node.Wires[0]) && size.Pixels() > 1 {
				g.warnings.add(fmt.Sprintf("%s makes %v, and its input %s is %v, so that is cropped or its edge repeated; to scale it, put a resize node before it in a pipeline file",
					node.Name, node.size, pass.Kernel.Params[i].Name, size))
			}
		}
	}
}

// warnOfFixedSize warns of a size in a pipeline file that is larger than the node's input, if the node is known not to scale
// that input. A size in pixels suits only the picture that it was written for.
func (g *graph) warnOfFixedSize(node *resolvedNode) {
	pass := node.Passes[0]
	keepsScale := pass.Fuses != binding.FusableAccesses{} && !node.Resizes
	for i, arg := range pass.Args {
		if arg.Reads() && arg.Index == 0 && pass.Kernel.Function != nil {
			keepsScale = !pass.Kernel.Function.Passes(i)
		}
	}
	if !node.needed || !keepsScale || node.Place == "" || len(node.Wires) == 0 || node.Wires[0].Previous {
		return
	}

	input := g.wireSize(node.Wires[0])
	if input.Pixels() > 1 && (node.Size.W > input.W || node.Size.H > input.H) {
		g.warnings.add(fmt.Sprintf("%s: %s has the size %v, and its input is %v, so the input's edge is repeated in streaks; "+
			"give it a relative size such as \"1/2\", or put a resize node before it", node.Place, node.Name, node.Size, input))
	}
}
