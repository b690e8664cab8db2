package debugger

import (
	"fmt"
	"image"
	"maps"
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/binding"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/lang/source"
)

// printFilter rewrites kernels so that only one work-item prints.
type printFilter struct {
	pixel       *image.Point // nil if every work-item prints
	pictureSize pixel.Size   // The size of the picture in which the pixel was picked.
	element     int

	hasPrintf bool // A source of the current plan calls printf.
	// sources keeps each filtered source, so that it and its built program serve many plans.
	sources map[*source.Source]*source.Source
}

// reset forgets the sources that the workspace has stopped using.
func (f *printFilter) reset(w *workspace.Workspace) {
	f.hasPrintf = false
	maps.DeleteFunc(f.sources, func(src, _ *source.Source) bool {
		return !slices.ContainsFunc(w.Nodes, func(n *workspace.Node) bool { return n.Source == src })
	})
}

func (f *printFilter) sourceFor(n *workspace.Node, size pixel.Size) *source.Source {
	prints := slices.ContainsFunc(n.EffectiveKernel().AllPasses(), func(pass binding.Pass) bool { return pass.Kernel.Prints })
	f.hasPrintf = f.hasPrintf || prints
	if !prints || f.pixel == nil {
		return n.Source
	}

	condition := f.condition(n.EffectiveKernel().Passes[0], size)
	if filtered := f.sources[n.Source]; filtered == nil || filtered.PrintCondition != condition {
		f.sources[n.Source] = n.Source.PrintingIf(condition)
	}
	return f.sources[n.Source]
}

// pixelIn scales the centre of the picked pixel to a picture of another size.
func (f *printFilter) pixelIn(size pixel.Size) image.Point {
	return image.Point{
		X: (2*f.pixel.X + 1) * size.W / max(2*f.pictureSize.W, 1),
		Y: (2*f.pixel.Y + 1) * size.H / max(2*f.pictureSize.H, 1),
	}
}

// condition returns an OpenCL C expression that is true only in the work-item that makes the picked pixel or element.
func (f *printFilter) condition(pass binding.Pass, size pixel.Size) string {
	id := f.pixelIn(size)
	if pass.Scene != nil {
		size = pass.Scene.Grid
		id = image.Pt(f.element%size.W, f.element/size.W)
	}
	linearID := id.Y*size.W + id.X
	if tile := pass.Tile; tile.W > 0 {
		id = image.Pt(id.X/tile.W, id.Y/tile.H)
		linearID /= tile.Pixels()
	}
	if pass.Transposed() {
		id.X, id.Y = id.Y, id.X
	}
	return fmt.Sprintf("get_work_dim() == 1 ? get_global_id(0) == %d : get_global_id(0) == %d && get_global_id(1) == %d", linearID, id.X, id.Y)
}
