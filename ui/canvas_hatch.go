package ui

import (
	"fmt"
	"image"
	"slices"

	"github.com/AllenDang/cimgui-go/imgui"

	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
	"example.com/kernelscope/ui/hatch"
)

// hatchOverlay draws sets of pixels over the picture.
type hatchOverlay struct {
	// texture holds the stripes for these sets and this view. It is nil while nothing is marked.
	texture *render.Texture
	sets    []*kernelcheck.Marks
	view    hatch.View
}

func (s *hatchOverlay) draw(ctx *drawContext, sets []*kernelcheck.Marks, color [3]byte, clip image.Rectangle) {
	at := ctx.status.Placement
	size := ctx.status.Size
	view := hatch.View{Left: at.X, Top: at.Y, Width: at.Zoom * float64(size.W), Height: at.Zoom * float64(size.H), Clip: clip}

	if view != s.view || !slices.Equal(sets, s.sets) {
		s.sets = sets
		s.view = view
		if err := s.upload(hatch.Draw(sets, view, color)); err != nil {
			ctx.viewer.Messages.Warn(fmt.Errorf("cannot mark the pixels: %w", err))
		}
	}
	if s.texture != nil {
		addTexture(imgui.WindowDrawList(), s.texture.Name(), toVec2(clip.Min), toVec2(clip.Max))
	}
}

func (s *hatchOverlay) upload(picture *pixel.Image) (err error) {
	if s.texture == nil || s.texture.Size() != picture.Size {
		s.texture.Close()
		s.texture, err = render.NewTexture(picture.Size, picture.Format, nil)
		if err != nil {
			return err
		}
	}
	return s.texture.Write(picture)
}

// close frees the texture.
func (s *hatchOverlay) close() {
	s.texture.Close()
	s.texture = nil
	s.sets = nil
}
