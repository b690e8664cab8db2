package plan

import (
	"fmt"
)

// warnOfCropping warns of each further input of a per-pixel function, such as blend, whose size differs from the
// first input's. The function gets pixels by their coordinates, so it cannot scale a picture to fit.
func (g *graph) warnOfCropping() {
	for _, node := range g.nodes {
		pass := node.Passes[0]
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
