package engine

import (
	"image"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/render"
)

// TransparentWarning explains a result that cannot be seen.
const TransparentWarning = "the result is wholly transparent; check that the input has an alpha above 0, and that the kernel writes one, or render with --alpha drop"

// HasZeroAlpha reports whether a pixel is wholly transparent.
func HasZeroAlpha(rgba [4]float32) bool { return rgba[3] == 0 }

// IsTransparent reports whether every pixel of a texture has an alpha of zero. It reads one corner first, which usually
// answers the question without reading the whole texture.
func IsTransparent(texture *render.Texture) bool {
	corner, err := texture.ReadArea(image.Rect(0, 0, 1, 1))
	if err != nil || !corner.Every(HasZeroAlpha) {
		return false
	}
	picture := pixel.NewImage(texture.Size(), texture.Format())
	err = texture.Read(picture)
	return err == nil && picture.Every(HasZeroAlpha)
}
