package video

import (
	"cmp"
	"fmt"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/yuv"
)

// matrices gives the YUV matrix for each of ffprobe's tags.
var matrices = map[string]yuv.Matrix{
	"bt470bg":   yuv.BT601,
	"smpte170m": yuv.BT601,
	"bt709":     yuv.BT709,
	"fcc":       {Name: "fcc", KR: 0.30, KB: 0.11},
	"smpte240m": {Name: "smpte240m", KR: 0.212, KB: 0.087},
	"bt2020nc":  yuv.BT2020,
}

// sitings gives the chroma siting for each of ffprobe's tags.
var sitings = map[string]yuv.Siting{
	"left":       {X: 0, Y: 0.5},
	"center":     {X: 0.5, Y: 0.5},
	"topleft":    {X: 0, Y: 0},
	"top":        {X: 0.5, Y: 0},
	"bottomleft": {X: 0, Y: 1},
	"bottom":     {X: 0.5, Y: 1},
}

// sitingCodes lists the siting tags in the order in which H.264 and HEVC number them.
var sitingCodes = []string{"left", "center", "topleft", "top", "bottomleft", "bottom"}

// colourTags holds a stream's colour tags as ffprobe spells them. A missing tag is "".
type colourTags struct {
	matrix    string
	levels    string // the range: "tv" for limited, or "pc" for full
	primaries string
	transfer  string
	siting    string
}

// knownTag returns the text, or "" if the text is one of ffprobe's words for a missing tag.
func knownTag(text string) string {
	if text == "unknown" || text == "unspecified" || text == "reserved" {
		return ""
	}
	return text
}

// matrixTag returns the tagged matrix, or else the matrix that players assume for frames stored at the given size.
func (c colourTags) matrixTag(stored pixel.Size) string {
	switch {
	case c.matrix != "":
		return c.matrix
	case stored.W >= 1280 || stored.H > 576:
		return "bt709"
	}
	return "smpte170m"
}

// sitingTag returns the tagged chroma siting, or else the usual siting: JPEG's in full range, and MPEG-2's otherwise.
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

// yuvFormat describes progressive YUV frames that have these tags.
func (c colourTags) yuvFormat(stored pixel.Size, l yuv.Layout) yuv.Format {
	return yuv.Format{
		Size:      stored,
		Layout:    l,
		Matrix:    matrices[c.matrixTag(stored)],
		FullRange: c.fullRange(),
		Siting:    sitings[c.sitingTag()],
	}
}

// setparamsFilter returns the filter that puts the tags on each frame. The encoder takes its own tags from the frames.
func (c colourTags) setparamsFilter() string {
	codes := c.codePoints()
	return fmt.Sprintf("setparams=colorspace=%s:range=%s:color_primaries=%d:color_trc=%d",
		cmp.Or(c.matrix, "unknown"), cmp.Or(c.levels, "unknown"), codes.Primaries, codes.Transfer)
}
