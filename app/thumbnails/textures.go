package thumbnails

import (
	"math"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

// thumbnailTextures holds the textures of one thumbnail.
type thumbnailTextures struct {
	shrunk    *render.Texture
	converted render.ConvertedTexture
	shown     *render.Texture // One of the two above, or nil.

	outdated bool
	madeFrom *pixel.Image // The picture of an input.
}

// thumbnail may be called on a nil pointer.
func (t *thumbnailTextures) thumbnail() Thumbnail {
	if t == nil || t.shown == nil {
		return Thumbnail{}
	}
	return Thumbnail{Texture: t.shown.Name(), Size: t.shown.Size(), Outdated: t.outdated}
}

// fittedSize returns the largest size of that shape within maxSize.
func fittedSize(size pixel.Size) pixel.Size {
	zoom := min(float64(maxSize.W)/float64(size.W), float64(maxSize.H)/float64(size.H))
	return pixel.Size{W: max(int(math.Round(zoom*float64(size.W))), 1), H: max(int(math.Round(zoom*float64(size.H))), 1)}
}

// draw replaces the thumbnail by a picture whose values are in that space. With a zero space they are shown as they are.
// The picture must have the shape of any earlier one.
func (t *thumbnailTextures) draw(painter *render.Painter, picture *render.Texture, space colorspace.Space) (err error) {
	t.shown = nil
	size := fittedSize(picture.Size())
	if t.shrunk == nil {
		if t.shrunk, err = render.NewTexture(size, pixel.RGBA16F, nil); err != nil {
			return err
		}
	}
	zoom := max(float64(size.W)/float64(picture.Size().W), float64(size.H)/float64(picture.Size().H))
	if err := painter.ShowOn(t.shrunk, picture, render.Placement{Zoom: zoom}); err != nil {
		return err
	}

	conversion := colorspace.NewConversion(space, colorspace.Space{}.Resolved(false))
	if !conversion.Changes() {
		t.shown = t.shrunk
		return nil
	}
	if err := painter.ConvertColors(&t.converted, t.shrunk, conversion); err != nil {
		return err
	}
	t.shown = t.converted.Texture
	return nil
}

func (t *thumbnailTextures) close() {
	t.shrunk.Close()
	t.converted.Close()
}
