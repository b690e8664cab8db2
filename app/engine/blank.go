package engine

import (
	"image"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

// TransparentWarning explains a result that cannot be seen.
const TransparentWarning = "the result is wholly transparent; check that the input has an alpha above 0, and that the kernel writes one, or render with --alpha drop"

// ShownWarnings explains a window's result that shows little or nothing. It reads the middle row first, which usually
// answers the question without reading the whole texture.
func (e *Engine) ShownWarnings(w *workspace.Workspace) []string {
	if warning := e.OutOfViewWarning(w); warning != "" {
		return []string{warning}
	}

	picture := readIfBlank(e.Front())
	if picture == nil || e.FrontVolume() != nil { // An empty slice says nothing about its volume.
		return nil
	}
	var warnings []string
	appearance := picture.Appearance(pixel.AsDisplayed)
	if appearance == pixel.Transparent {
		warnings = append(warnings, TransparentWarning)
	}
	if warning := w.BlankExplanations()[appearance]; warning != "" {
		warnings = append(warnings, warning)
	}
	return warnings
}

// readIfBlank returns a texture's pixels, or nil if its middle row has something to see or if it cannot be read.
func readIfBlank(texture *render.Texture) *pixel.Image {
	size := texture.Size()
	row, err := texture.ReadArea(image.Rect(min(pixel.EdgeLines, size.W-1), size.H/2, size.W, size.H/2+1))
	if err != nil || row.Size.W > 1 && row.Appearance(pixel.AsDisplayed) == pixel.Varied {
		return nil
	}
	picture := pixel.NewImage(size, texture.Format())
	if err := texture.Read(picture); err != nil {
		return nil
	}
	return picture
}
