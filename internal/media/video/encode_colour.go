package video

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/media/yuv"
)

// SupportedTags returns the kind of colour description that a video file can carry: code points, or none.
// source may be nil, and codec may be "".
func SupportedTags(path string, source *Clip, codec string) colorspace.TagKinds {
	c, _ := containerOf(path)
	if c.colourTags {
		return colorspace.TagCodePoints
	}

	// The default codec is unknown if the source has alpha, since it depends on whether the output keeps that alpha.
	chosen := codecNamed(codec)
	if chosen == nil && source != nil && !source.layout.Alpha {
		chosen = defaultCodec(c, source.layout, source)
	}
	if chosen != nil && slices.Contains(chosen.muxers, c.muxer) && chosen.colourTags {
		return colorspace.TagCodePoints
	}
	return 0
}

// outputColour chooses the file's colour tags. The frames are converted to YUV as those tags say, or as players assume
// where a tag is missing.
func (j *encodeJob) outputColour(e encoderSettings) (colourTags, error) {
	tags, err := j.spaceTags()
	if err != nil {
		return tags, err
	}
	if !e.layout.YUV {
		tags.matrix = "gbr"
		tags.levels = "pc"
	} else {
		j.addYUVTags(&tags, e)
	}

	hasTags := cmp.Or(tags.matrix, tags.primaries, tags.transfer) != ""
	switch {
	case !j.container.colourTags && !e.codec.colourTags:
		if !likeUntagged(j.Space) {
			j.warn("this video cannot say what its colour space is, so players will take it for sRGB; " +
				"use .mkv, or another --codec")
		}
		return colourTags{levels: tags.levels, siting: tags.siting}, nil
	case j.container.editLists && (e.codec.master || !e.codec.colourTags) && hasTags:
		// QuickTime stores all three tags or none.
		tags.matrix = tags.matrixTag(j.Size)
		tags.primaries = cmp.Or(tags.primaries, "bt709")
		tags.transfer = cmp.Or(tags.transfer, "bt709")
	}
	return tags, nil
}

// spaceTags returns the tags for the frames' primaries and transfer curve. Where a tag of the source means the same,
// it is kept as it is, even if it is missing.
func (j *encodeJob) spaceTags() (colourTags, error) {
	codes, ok := j.Space.CodePoints()
	if !ok {
		return colourTags{}, fmt.Errorf("a video has no tags for the colour space of the frames, with primaries %v",
			j.Space.Primaries.OrRec709())
	}
	tags := colourTags{
		primaries: nameOf(codes.Primaries, primariesCodes),
		transfer:  nameOf(codes.Transfer, transferCodes),
	}
	if sameCurve(j.Space, colorspace.Space{}) {
		tags.transfer = "bt709"
	}
	if j.Source == nil {
		return tags, nil
	}

	source := j.Source.colour
	if !j.keepsSpace() || !j.Source.layout.YUV {
		source.primaries = cmp.Or(source.primaries, "bt709")
		source.transfer = cmp.Or(source.transfer, "bt709")
	}
	if j.Space.Primaries.ApproxEqual(source.space().Primaries) {
		tags.primaries = source.primaries
	}
	if sameCurve(j.Space, source.space()) {
		tags.transfer = source.transfer
	}
	return tags, nil
}

// keepsSpace reports whether there is a source clip and the frames are in its colour space.
func (j *encodeJob) keepsSpace() bool {
	if j.Source == nil {
		return false
	}
	source := j.Source.colour.space()
	return j.Space.Primaries.ApproxEqual(source.Primaries) && sameCurve(j.Space, source)
}

// addYUVTags sets the matrix, the range and the chroma siting. They are the source's as far as the file can state them.
func (j *encodeJob) addYUVTags(tags *colourTags, e encoderSettings) {
	tags.matrix = "bt709"
	if j.Space.Primaries.ApproxEqual(colorspace.Rec2020) {
		tags.matrix = "bt2020nc"
	}
	tags.levels = "tv"
	tags.siting = "left"

	if j.Source != nil && j.Source.layout.YUV {
		source := j.Source.colour
		if j.keepsSpace() {
			tags.matrix = source.matrix
		}
		if e.codec.rangeTag || j.container.rangeTag && e.codec.lossless {
			tags.levels = source.levels
		}
		if j.Source.rotation.filters == nil && j.Source.layout.Chroma == e.layout.Chroma {
			tags.siting = source.sitingTag()
		}
	}

	if e.codec.matrices != nil && !slices.Contains(e.codec.matrices, tags.matrix) {
		tags.matrix = e.codec.matrices[0]
	}
	if !j.canStateSiting(e, tags.siting) {
		tags.siting = cmp.Or(e.codec.defaultSiting, colourTags{levels: tags.levels}.sitingTag())
	}
}

// canStateSiting reports whether the file can state that its chroma has the given siting.
func (j *encodeJob) canStateSiting(e encoderSettings, siting string) bool {
	switch {
	case e.codec.x26xOption != "":
		return e.layout.Chroma == yuv.Chroma420
	case j.container.muxer == y4mMuxer:
		return e.layout.Chroma == yuv.Chroma420 && e.layout.Depth == 8 && y4mSitings[siting] != ""
	}
	matroska := j.container.muxer == "matroska" || j.container.muxer == "webm"
	return matroska && (e.codec.lossless || e.layout.Chroma == yuv.Chroma420) && sitings[siting].Y < 1
}
