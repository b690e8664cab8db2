package encode

import (
	"fmt"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/video"
)

// BackgroundColor is what a picture is laid over in an output that has no alpha.
type BackgroundColor string

// The backgrounds.
const (
	Black BackgroundColor = "black"
	White BackgroundColor = "white"
)

// NeedsBackground reports whether a picture must be laid over a background in an output that has no alpha. Many kernels scale
// or invert alpha along with the colours, and mean nothing by it. So if no input has alpha, only an alpha that is a mask counts.
func (e Encoding) NeedsBackground(picture *pixel.Image, options Options) bool {
	if picture.Opaque() || e.SourceInfo.Data {
		return false
	}
	return e.inputHasAlpha || options.Alpha == video.AlphaKeep || picture.HasAlphaMask()
}

// MaskNote returns a note if the picture's alpha is a mask and a node has not weighed colours by it. Otherwise it is empty.
func (e Encoding) MaskNote(picture *pixel.Image) string {
	if e.maskNote == "" || picture.Opaque() || !picture.HasAlphaMask() {
		return ""
	}
	return e.maskNote
}

// Flatten lays a picture over a background, and returns the note that says so. output names the file's kind in that note.
func Flatten(picture *pixel.Image, output string, background BackgroundColor) (note string) {
	if background == White {
		picture.Flatten(1)
	} else {
		picture.Flatten(0)
	}
	return fmt.Sprintf("%s has no alpha, so the picture is laid over %s; --alpha drop keeps the colours that alpha hides", output, background)
}
