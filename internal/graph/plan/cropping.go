package plan

import (
	"fmt"

	"example.com/kernelscope/internal/image/pixel"
)

// warnOfCropping names each further input of a per-pixel function, such as blend, that has another size than its first.
// The function gets pixels by their place, so it cannot scale one to fit.
func (p *planner) warnOfCropping() {
	for _, v := range p.vertices {
		pass := v.Passes[0]
		if !v.needed || pass.Kernel.Function == nil {
			continue
		}
		for i, arg := range pass.Args {
			if !arg.Reads() || arg.Index == 0 || pass.Kernel.Function.Passes(i) {
				continue
			}
			size := p.wireSize(v.Wires[arg.Index])
			if size != v.size && size != p.wireSize(v.Wires[0]) && size.Pixels() > 1 {
				p.warn(fmt.Sprintf("%s makes %v, and its input %s is %v, so that is cropped or its edge repeated; to scale it, put a resize node before it in a pipeline file",
					v.Name, v.size, pass.Kernel.Params[i].Name, size))
			}
		}
	}
}

func (p *planner) wireSize(w Wire) pixel.Size {
	if w.Node == FromFile {
		return p.Files[w.Index].Layout.Size
	}
	return p.vertices[w.Node].size
}
