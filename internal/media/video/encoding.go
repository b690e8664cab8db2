package video

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
)

// encoderSettings says how the frames are stored.
type encoderSettings struct {
	codecFormat
	codec   *codec
	size    pixel.Size
	quality int
	profile string // the source's profile, if the codec is the same and the user chose no quality
	fields  fieldOrder
}

// wantedLayout returns the pixel layout that would lose nothing of the frames.
func (j *job) wantedLayout() pixelLayout {
	l := pixelLayout{depth: 8, chroma: chroma444}
	if j.Source != nil {
		l = j.Source.layout
	}
	if j.Alpha != AlphaAuto {
		l.alpha = j.Alpha == AlphaKeep
	}

	deep := j.Samples != pixel.SamplesUint8
	if j.Samples == 0 {
		deep = l.depth > 8 || j.Format == pixel.RGBA16 || j.Format.Floating() && j.Source == nil
	}
	if !deep {
		l.depth = 8
	} else if l.depth == 8 {
		l.depth = 16
	}
	return l
}

// deliveryCodec returns the container's usual lossy codec.
func deliveryCodec(c container) *codec {
	if c.muxer == "webm" {
		return codecNamed("vp9")
	}
	return codecNamed("h264")
}

// defaultCodec returns the codec to use if the user chose none. A master keeps its own codec if the container holds
// it. Other masters, RGB clips and frames with alpha get the container's editing codec. All else gets its delivery codec.
func defaultCodec(c container, want pixelLayout, source *Clip) *codec {
	switch c.muxer {
	case "gif":
		return gifCodec
	case y4mMuxer:
		return y4mCodec
	}
	if !slices.Contains(editingMuxers, c.muxer) {
		return deliveryCodec(c)
	}

	if source != nil && source.master.kind != notMaster {
		own := codecNamed(source.master.codec)
		if own != nil && slices.Contains(own.muxers, c.muxer) && own.holds(want) {
			return own
		}
	} else if !want.alpha && (source == nil || want.yuv) {
		return deliveryCodec(c)
	}
	return editingCodec(c, want)
}

// editingCodec returns the container's usual codec for footage that will be worked on further.
func editingCodec(c container, want pixelLayout) *codec {
	switch {
	case c.muxer != "mov":
		return codecNamed("ffv1")
	case want.yuv:
		return codecNamed("prores")
	}
	return codecNamed("png")
}

// canStore reports whether the codec can store the layout. A lossy codec need not have the whole depth.
func (c *codec) holds(want pixelLayout) bool {
	return slices.ContainsFunc(c.formats, func(f codecFormat) bool {
		l := f.layout
		enoughDepth := l.depth >= want.depth || !c.lossless
		return l.yuv == want.yuv && l.alpha == want.alpha && l.chroma >= want.chroma && enoughDepth
	})
}

// codecFitsFrames reports whether a codec that can store the layout can also store frames of the output's size and
// field order. x264 and x265 fit any size, since chooseFormat gives them finer chroma if the size is odd.
func (j *job) suits(c *codec, want pixelLayout) bool {
	if c.name == "dnxhr" && (j.Size.W < 256 || j.Size.H < 120 || j.Source.fields != progressive) {
		return false
	}
	return !c.wholeOnly || want.chroma.divides(j.Size) || c.params != ""
}

func (j *job) chooseCodec(want pixelLayout) *codec {
	if j.Codec != "" {
		return codecNamed(j.Codec)
	}
	c := defaultCodec(j.container, want, j.Source)
	switch {
	case c.lossless && j.Quality != 0 && j.Quality != bestQuality:
		return deliveryCodec(j.container)
	case !j.suits(c, want):
		return editingCodec(j.container, want)
	}
	return c
}

// chooseEncoding chooses the codec, its pixel format and the field order, and warns of what they lose.
func (j *job) chooseEncoding() encoderSettings {
	want := j.wantedLayout()
	e := encoderSettings{codec: j.chooseCodec(want), size: j.Size, quality: j.Quality}
	if j.Source != nil && j.Quality == 0 && codecNamed(j.Source.master.codec) == e.codec {
		e.profile = j.Source.master.profile
		if j.Source.master.kind == losslessMaster {
			e.quality = bestQuality
		}
	}

	e.fields = j.outputFields(e.codec)
	e.codecFormat = j.chooseStorage(e, want)
	j.warnOfLoss(e, want)
	return e
}

// prefer returns the formats that pass a test, or all the formats if none passes.
func prefer(formats []codecFormat, test func(l pixelLayout) bool) []codecFormat {
	passing := slices.DeleteFunc(slices.Clone(formats), func(f codecFormat) bool { return !test(f.layout) })
	if len(passing) == 0 {
		return formats
	}
	return passing
}

// chooseFormat returns the smallest of the codec's pixel formats that lose the least.
func (j *job) chooseStorage(e encoderSettings, want pixelLayout) codecFormat {
	formats := prefer(e.codec.formats, func(l pixelLayout) bool { return l.yuv == want.yuv })
	if e.codec.name == "vp9" && (j.container.muxer == "mp4" || want.depth > 8 && j.Alpha != AlphaKeep) {
		want.alpha = false // VP9's alpha needs Matroska, and has only 8 bits
	}
	formats = prefer(formats, func(l pixelLayout) bool { return l.alpha == want.alpha })

	// RGB becomes 4:2:0, which every player can show. Y4M feeds other encoders, so it leaves the choice to them unless
	// the frames have 8 bits and an even size.
	if !want.yuv && (e.codec != y4mCodec || want.depth == 8 && chroma420.divides(j.Size)) {
		want.chroma = chroma420
	}
	formats = prefer(formats, func(l pixelLayout) bool { return l.chroma >= want.chroma })
	if e.codec.wholeOnly {
		formats = prefer(formats, func(l pixelLayout) bool {
			return l.chroma.divides(e.fieldSize()) || l.chroma == chroma444
		})
	}

	// Few players show 12 bits, so a delivery codec gets more than 10 only if the source has that depth.
	if !e.codec.master && !e.codec.lossless && (j.Source == nil || j.Source.layout.depth != want.depth) {
		want.depth = min(want.depth, 10)
	}
	depth := min(want.depth, formats[len(formats)-1].layout.depth)
	chosen := prefer(formats, func(l pixelLayout) bool { return l.depth >= depth })[0]
	if e.codec.params != "" && chosen.layout.chroma > want.chroma {
		j.warn(fmt.Sprintf("%s needs finer chroma for the odd size %v, which some players cannot show",
			e.codec.name, j.Size))
	}
	return chosen
}

// fieldSize returns the size of the picture that the codec subsamples: a field, or a progressive frame.
func (e encoderSettings) fieldSize() pixel.Size {
	if e.fields == progressive || e.size.H%2 != 0 {
		return e.size
	}
	return pixel.Size{W: e.size.W, H: e.size.H / 2}
}

// warnOfLoss warns of what the encoding loses of the source clip, unless the user asked for that loss.
func (j *job) warnOfLoss(e encoderSettings, want pixelLayout) {
	if j.Source == nil || e.codec == gifCodec {
		return
	}
	source := j.Source.master
	advice := "--codec ffv1 keeps it"
	if !slices.Contains(editingMuxers, j.container.muxer) {
		advice = "a .mkv file with --codec ffv1 keeps it"
	}

	lossless := e.codec.lossless || e.quality == bestQuality && !e.codec.master && e.layout.yuv == want.yuv
	degraded := !lossless && (source.kind == losslessMaster || source.kind == editingMaster && !e.codec.master)
	switch {
	case degraded && j.Codec == "" && j.Quality == 0:
		j.warn(fmt.Sprintf("the source is a %s master, and is written as lossy %s; %s", source.codec, e.codec.name, advice))
	case e.layout.depth < min(want.depth, j.Source.layout.depth):
		j.warn(fmt.Sprintf("the source's depth of %d bits becomes %d in %s; %s",
			j.Source.layout.depth, e.layout.depth, e.codec.name, advice))
	case want.yuv && e.layout.chroma < want.chroma:
		j.warn(fmt.Sprintf("the source's chroma is subsampled further in %s; %s", e.codec.name, advice))
	}
}
