package gallery

import (
	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
)

// previewWorkspace returns a bound workspace that runs one built-in on a thumbnail of the input. If the input has no
// picture, the sample picture stands in for it.
func previewWorkspace(builtIn string, input workspace.Input, compile workspace.Compiler) (w *workspace.Workspace, err error) {
	if input.Picture == nil {
		input, err = workspace.SampleInput()
		if err != nil {
			return nil, err
		}
	}
	w, err = workspace.Load(workspace.LoadRequest{
		Pipeline: workspace.Pipeline{Kernels: []string{builtIn}, FPS: tileFPS},
		Purpose:  workspace.ForPreview,
	})
	if err != nil {
		return nil, err
	}

	thumbnail := input.Picture.Thumbnail(tileSize)
	w.Inputs = []workspace.Input{{Name: input.Name, Picture: thumbnail}}
	placeholder := func(int) *pixel.Image { return stripes(thumbnail) }
	if err := w.Bind(workspace.BindOptions{Compile: compile, Placeholder: placeholder}); err != nil {
		return nil, err
	}
	w.Nodes[0].UseSampleTables()
	return w, w.RepairWires()
}

// stripes returns a second input, of the same size and format, for a built-in that mixes pictures.
func stripes(like *pixel.Image) *pixel.Image {
	const width = 16
	colors := [2][4]float32{{0.9, 0.5, 0.1, 0.7}, {0.1, 0.4, 0.8, 0.2}}
	picture := pixel.NewImage(like.Size, like.Format)
	for y := range picture.Size.H {
		for x := range picture.Size.W {
			picture.Set(x, y, colors[(x+y)/width%2])
		}
	}
	return picture
}
