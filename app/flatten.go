package app

import (
	"fmt"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/video"
)

// showsThroughAlpha reports whether a picture must be laid over a background, for an output that has no alpha.
// Many kernels scale or invert alpha along with the colours and mean nothing by it. So where no input has alpha, only a mask counts.
func (e outputEncoding) showsThroughAlpha(picture *pixel.Image, options OutputOptions) bool {
	if picture.Opaque() || e.sourceInfo.Data {
		return false
	}
	return e.translucent || options.Alpha == video.AlphaKeep || picture.HidesAPart()
}

// noteOnMask is empty unless the picture's alpha is a mask that a node has not weighed colours by.
func (e outputEncoding) noteOnMask(picture *pixel.Image) string {
	if e.ifMasked == "" || picture.Opaque() || !picture.HidesAPart() {
		return ""
	}
	return e.ifMasked
}

// flatten lays a picture over white or black, and returns the note that says so.
func flatten(picture *pixel.Image, output string, white bool) (note string) {
	background := "black"
	level := float32(0)
	if white {
		background = "white"
		level = 1
	}
	picture.Flatten(level)
	return fmt.Sprintf("%s has no alpha, so the picture is laid over %s; --alpha drop keeps the colours that alpha hides", output, background)
}
