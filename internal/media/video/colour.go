package video

import (
	"cmp"
	"fmt"

	"example.com/kernelscope/internal/image/pixel"
)

// matrix is a way of making YUV: the scale filter's name for it, and the shares of red and blue in luma.
type matrix struct {
	name   string
	kr, kb float64
}

var (
	bt601 = matrix{"bt601", 0.299, 0.114}
	bt709 = matrix{"bt709", 0.2126, 0.0722}
)

// matrices is keyed by tag.
var matrices = map[string]matrix{
	"bt470bg":   bt601,
	"smpte170m": bt601,
	"bt709":     bt709,
	"fcc":       {"fcc", 0.30, 0.11},
	"smpte240m": {"smpte240m", 0.212, 0.087},
	"bt2020nc":  {"bt2020", 0.2627, 0.0593},
}

// chromaSiting is how far a chroma sample lies past the first of its pixels, in pixels.
type chromaSiting struct{ x, y float64 }

// sitings is keyed by tag.
var sitings = map[string]chromaSiting{
	"left": {0, 0.5}, "center": {0.5, 0.5}, "topleft": {0, 0}, "top": {0.5, 0}, "bottomleft": {0, 1}, "bottom": {0.5, 1},
}

// sitingCodes has the tags in the order in which H.264 and HEVC number them.
var sitingCodes = []string{"left", "center", "topleft", "top", "bottomleft", "bottom"}

// colourTags is a stream's tags in ffprobe's words, with "" for none.
type colourTags struct{ matrix, levels, primaries, transfer, siting string }

func tag(text string) string {
	if text == "unknown" || text == "unspecified" || text == "reserved" {
		return ""
	}
	return text
}

// matrixTag is the tagged matrix, or else the one that players assume for frames that are stored at that size.
func (c colourTags) matrixTag(stored pixel.Size) string {
	switch {
	case c.matrix != "":
		return c.matrix
	case stored.W >= 1280 || stored.H > 576:
		return "bt709"
	}
	return "smpte170m"
}

// sitingTag is the tagged siting, or else the usual one: JPEG's in full range, and MPEG-2's otherwise.
func (c colourTags) sitingTag() string {
	if _, known := sitings[c.siting]; known {
		return c.siting
	}
	if c.fullRange() {
		return "center"
	}
	return "left"
}

func (c colourTags) fullRange() bool { return c.levels == "pc" }

// planeFormat describes progressive frames with these tags.
func (c colourTags) planeFormat(stored pixel.Size, l pixelLayout) yuvFormat {
	return yuvFormat{size: stored, layout: l, matrix: matrices[c.matrixTag(stored)], fullRange: c.fullRange(), siting: sitings[c.sitingTag()]}
}

// label is the filter that tags frames, from which the encoder takes its own tags.
func (c colourTags) label() string {
	codes := c.codePoints()
	return fmt.Sprintf("setparams=colorspace=%s:range=%s:color_primaries=%d:color_trc=%d",
		cmp.Or(c.matrix, "unknown"), cmp.Or(c.levels, "unknown"), codes.Primaries, codes.Transfer)
}
