package video

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/colorspace"
)

// Tags is the kind of colour description that a video can carry: code points, or none. source may be nil, and codec may be "".
func Tags(path string, source *Clip, codec string) colorspace.TagKinds {
	c, _ := containerOf(path)
	if c.colourTags {
		return colorspace.TagCodePoints
	}
	// The frames may yet turn out to have alpha, which changes the default codec.
	chosen := codecNamed(codec)
	if chosen == nil && source != nil && !source.layout.alpha {
		chosen = defaultCodec(c, source.layout, source)
	}
	if chosen != nil && slices.Contains(chosen.muxers, c.muxer) && chosen.colourTags {
		return colorspace.TagCodePoints
	}
	return 0
}

// outputColour chooses the tags of the file. The frames are converted by what the tags say, or by what their absence implies.
func (j *job) outputColour(e encoderSettings) (colourTags, error) {
	tags, err := j.spaceTags()
	if err != nil {
		return tags, err
	}
	if !e.layout.yuv {
		tags.matrix = "gbr"
		tags.levels = "pc"
	} else {
		j.addYUVTags(&tags, e)
	}

	switch {
	case !j.container.colourTags && !e.codec.colourTags:
		if !likeUntagged(j.Space) {
			j.warn("this video cannot say what its colour space is, so players will take it for sRGB; use .mkv, or another --codec")
		}
		return colourTags{levels: tags.levels, siting: tags.siting}, nil
	case j.container.edits && (e.codec.master || !e.codec.colourTags) && cmp.Or(tags.matrix, tags.primaries, tags.transfer) != "":
		// QuickTime stores all three tags or none.
		tags.matrix = tags.matrixTag(j.Size)
		tags.primaries = cmp.Or(tags.primaries, "bt709")
		tags.transfer = cmp.Or(tags.transfer, "bt709")
	}
	return tags, nil
}

// spaceTags names the frames' primaries and curve. The source's own tags stay where they mean the same, and so does their absence.
func (j *job) spaceTags() (colourTags, error) {
	codes, ok := j.Space.CodePoints()
	if !ok {
		return colourTags{}, fmt.Errorf("a video has no tags for the colour space of the frames, with primaries %v", j.Space.Primaries.OrRec709())
	}
	tags := colourTags{primaries: nameOf(codes.Primaries, primariesCodes), transfer: nameOf(codes.Transfer, transferCodes)}
	if sameCurve(j.Space, colorspace.Space{}) {
		tags.transfer = "bt709"
	}
	if j.Source == nil {
		return tags, nil
	}

	source := j.Source.colour
	if !j.keepsSpace() || !j.Source.layout.yuv {
		source.primaries = cmp.Or(source.primaries, "bt709")
		source.transfer = cmp.Or(source.transfer, "bt709")
	}
	if j.Space.Primaries.Like(source.space().Primaries) {
		tags.primaries = source.primaries
	}
	if sameCurve(j.Space, source.space()) {
		tags.transfer = source.transfer
	}
	return tags, nil
}

// keepsSpace reports whether the frames are in the colour space of a source clip.
func (j *job) keepsSpace() bool {
	if j.Source == nil {
		return false
	}
	source := j.Source.colour.space()
	return j.Space.Primaries.Like(source.Primaries) && sameCurve(j.Space, source)
}

// addYUVTags takes the source's matrix, range and siting, as far as the file can state them.
func (j *job) addYUVTags(tags *colourTags, e encoderSettings) {
	tags.matrix = "bt709"
	if j.Space.Primaries.Like(colorspace.Rec2020) {
		tags.matrix = "bt2020nc"
	}
	tags.levels = "tv"
	tags.siting = "left"

	if j.Source != nil && j.Source.layout.yuv {
		source := j.Source.colour
		if j.keepsSpace() {
			tags.matrix = source.matrix
		}
		if e.codec.rangeTag || j.container.rangeTag && e.codec.lossless {
			tags.levels = source.levels
		}
		if j.Source.turn.filters == nil && j.Source.layout.chroma == e.layout.chroma {
			tags.siting = source.sitingTag()
		}
	}

	if e.codec.matrices != nil && !slices.Contains(e.codec.matrices, tags.matrix) {
		tags.matrix = e.codec.matrices[0]
	}
	if !j.statesSiting(e, tags.siting) {
		tags.siting = cmp.Or(e.codec.siting, colourTags{levels: tags.levels}.sitingTag())
	}
}

// statesSiting reports whether the file can say that its chroma has that siting.
func (j *job) statesSiting(e encoderSettings, siting string) bool {
	switch {
	case e.codec.params != "":
		return e.layout.chroma == chroma420
	case j.container.muxer == y4mMuxer:
		return e.layout.chroma == chroma420 && e.layout.depth == 8 && y4mSitings[siting] != ""
	}
	matroska := j.container.muxer == "matroska" || j.container.muxer == "webm"
	return matroska && (e.codec.lossless || e.layout.chroma == chroma420) && sitings[siting].y < 1
}
