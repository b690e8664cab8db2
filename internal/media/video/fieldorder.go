package video

import (
	"fmt"
	"slices"
)

// fieldOrder says whether frames are interlaced, and which field is shown first.
type fieldOrder uint8

const (
	progressive fieldOrder = iota
	topFirst
	bottomFirst
)

// fieldOrderOf trusts a decoded frame over the stream's header, which many files leave blank.
// In ffprobe's "tb" and "bt", the first letter names the field that is shown first.
func fieldOrderOf(s stream, first probedFrame) fieldOrder {
	switch {
	case first.Interlaced == 1 && first.TopFirst == 1:
		return topFirst
	case first.Interlaced == 1:
		return bottomFirst
	case s.FieldOrder == "tt" || s.FieldOrder == "tb":
		return topFirst
	case s.FieldOrder == "bb" || s.FieldOrder == "bt":
		return bottomFirst
	}
	return progressive
}

// mayBeInterlaced reports whether it is worth decoding a frame to find out if the stream is interlaced.
func (s stream) mayBeInterlaced() bool {
	progressiveCodecs := []string{"vp8", "vp9", "av1", "hevc", "gif", "png", "apng", "rawvideo"}
	return s.FieldOrder != "progressive" && !slices.Contains(progressiveCodecs, s.Codec)
}

// uprightFieldOrder returns the field order of the frames that a Reader gives, which have been rotated and flipped.
func (c *Clip) uprightFieldOrder() fieldOrder {
	switch {
	case c.rotation.transposed:
		return progressive
	case c.fieldOrder == progressive || !c.rotation.flipY || c.Size.H%2 != 0:
		return c.fieldOrder
	case c.fieldOrder == topFirst:
		return bottomFirst
	}
	return topFirst
}

// outputFieldOrder returns the source's field order if the output's rows are still the source's fields and the file
// can state the order. Otherwise it warns, and returns progressive.
func (j *encodeJob) outputFieldOrder(c *codec) fieldOrder {
	if j.Source == nil || j.Source.uprightFieldOrder() == progressive {
		return progressive
	}
	switch {
	case j.Size.H != j.Source.Size.H:
		j.warn(fmt.Sprintf("the source is interlaced, and another height mixes its fields, so the video is progressive; "+
			"keep %d rows with --size, or deinterlace it first", j.Source.Size.H))
	case !c.fieldOrderTag && (!c.lossless || !j.container.colourTags):
		j.warn(fmt.Sprintf("the source is interlaced, which %s cannot say here, so motion will look combed; "+
			"use --codec h264, prores or ffv1 in a file that holds it", c.name))
	default:
		return j.Source.uprightFieldOrder()
	}
	return progressive
}
