package video

import (
	"fmt"
	"slices"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/yuv"
)

// encoderSettings says how the frames are stored.
type encoderSettings struct {
	codecFormat
	codec      *codec
	size       pixel.Size
	quality    int
	profile    string // the source's profile, if the codec is the same and the user chose no quality
	fieldOrder fieldOrder
}

// wantedLayout returns the pixel layout that would lose nothing of the frames.
func (j *encodeJob) wantedLayout() yuv.Layout {
	l := yuv.Layout{Depth: 8, Chroma: yuv.Chroma444}
	if j.Source != nil {
		l = j.Source.layout
	}
	if j.Alpha != AlphaAuto {
		l.Alpha = j.Alpha == AlphaKeep
	}

	highDepth := j.Samples != pixel.SamplesUint8
	if j.Samples == 0 {
		highDepth = l.Depth > 8 || j.Format == pixel.RGBA16 || j.Format.Floating() && j.Source == nil
	}
	if !highDepth {
		l.Depth = 8
	} else if l.Depth == 8 {
		l.Depth = 16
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

// defaultCodec returns the codec to use if the user chose none. MP4 and WebM always get their delivery codec. In the
// other containers, a master keeps its own codec if that can store the frames. Other masters, RGB clips and frames with
// alpha get the container's editing codec, and everything else gets its delivery codec.
func defaultCodec(c container, want yuv.Layout, source *Clip) *codec {
	switch c.muxer {
	case "gif":
		return gifCodec
	case y4mMuxer:
		return y4mCodec
	}
	if !slices.Contains(editingMuxers, c.muxer) {
		return deliveryCodec(c)
	}

	if source != nil && source.codec.class != notMaster {
		own := codecNamed(source.codec.name)
		if own != nil && slices.Contains(own.muxers, c.muxer) && own.canStore(want) {
			return own
		}
	} else if !want.Alpha && (source == nil || want.YUV) {
		return deliveryCodec(c)
	}
	return editingCodec(c, want)
}

// editingCodec returns the container's usual codec for footage that will be worked on further.
func editingCodec(c container, want yuv.Layout) *codec {
	switch {
	case c.muxer != "mov":
		return codecNamed("ffv1")
	case want.YUV:
		return codecNamed("prores")
	}
	return codecNamed("png")
}

// canStore reports whether the codec can store the layout. A lossy codec need not have the whole depth.
func (c *codec) canStore(want yuv.Layout) bool {
	return slices.ContainsFunc(c.formats, func(f codecFormat) bool {
		l := f.layout
		enoughDepth := l.Depth >= want.Depth || !c.lossless
		return l.YUV == want.YUV && l.Alpha == want.Alpha && l.Chroma >= want.Chroma && enoughDepth
	})
}

// codecFitsFrames reports whether a codec that can store the layout can also store frames of the output's size and
// field order. x264 and x265 fit any size, since chooseFormat gives them finer chroma if the size is odd.
func (j *encodeJob) codecFitsFrames(c *codec, want yuv.Layout) bool {
	if c.name == "dnxhr" && (j.Size.W < 256 || j.Size.H < 120 || j.Source.fieldOrder != progressive) {
		return false
	}
	return !c.needsWholeChroma || want.Chroma.Divides(j.Size) || c.x26xOption != ""
}

// chooseCodec returns the user's codec, or else a default that suits the quality and the frames.
func (j *encodeJob) chooseCodec(want yuv.Layout) *codec {
	if j.Codec != "" {
		return codecNamed(j.Codec)
	}
	c := defaultCodec(j.container, want, j.Source)
	switch {
	case c.lossless && j.Quality != 0 && j.Quality != bestQuality:
		return deliveryCodec(j.container)
	case !j.codecFitsFrames(c, want):
		return editingCodec(j.container, want)
	}
	return c
}

// chooseEncoding chooses the codec, its pixel format and the field order, and warns of what they lose.
func (j *encodeJob) chooseEncoding() encoderSettings {
	want := j.wantedLayout()
	e := encoderSettings{codec: j.chooseCodec(want), size: j.Size, quality: j.Quality}
	if j.Source != nil && j.Quality == 0 && codecNamed(j.Source.codec.name) == e.codec {
		e.profile = j.Source.codec.profile
		if j.Source.codec.class == losslessMaster {
			e.quality = bestQuality
		}
	}

	e.fieldOrder = j.outputFieldOrder(e.codec)
	e.codecFormat = j.chooseFormat(e, want)
	j.warnOfLoss(e, want)
	return e
}

// prefer returns the formats that pass a test, or all the formats if none passes.
func prefer(formats []codecFormat, test func(l yuv.Layout) bool) []codecFormat {
	passing := slices.DeleteFunc(slices.Clone(formats), func(f codecFormat) bool { return !test(f.layout) })
	if len(passing) == 0 {
		return formats
	}
	return passing
}

// chooseFormat returns the smallest of the codec's pixel formats that lose the least.
func (j *encodeJob) chooseFormat(e encoderSettings, want yuv.Layout) codecFormat {
	formats := prefer(e.codec.formats, func(l yuv.Layout) bool { return l.YUV == want.YUV })
	if e.codec.name == "vp9" && (j.container.muxer == "mp4" || want.Depth > 8 && j.Alpha != AlphaKeep) {
		want.Alpha = false // VP9's alpha needs Matroska, and has only 8 bits
	}
	formats = prefer(formats, func(l yuv.Layout) bool { return l.Alpha == want.Alpha })

	// RGB becomes 4:2:0, which every player can show. Y4M feeds other encoders, so it leaves the choice to them unless
	// the frames have 8 bits and an even size.
	if !want.YUV && (e.codec != y4mCodec || want.Depth == 8 && yuv.Chroma420.Divides(j.Size)) {
		want.Chroma = yuv.Chroma420
	}
	formats = prefer(formats, func(l yuv.Layout) bool { return l.Chroma >= want.Chroma })
	if e.codec.needsWholeChroma {
		formats = prefer(formats, func(l yuv.Layout) bool {
			return l.Chroma.Divides(e.fieldSize()) || l.Chroma == yuv.Chroma444
		})
	}

	// Few players show 12 bits, so a delivery codec gets more than 10 only if the source has that depth.
	if !e.codec.master && !e.codec.lossless && (j.Source == nil || j.Source.layout.Depth != want.Depth) {
		want.Depth = min(want.Depth, 10)
	}
	depth := min(want.Depth, formats[len(formats)-1].layout.Depth)
	chosen := prefer(formats, func(l yuv.Layout) bool { return l.Depth >= depth })[0]
	if e.codec.x26xOption != "" && chosen.layout.Chroma > want.Chroma {
		j.warn(fmt.Sprintf("%s needs finer chroma for the odd size %v, which some players cannot show",
			e.codec.name, j.Size))
	}
	return chosen
}

// fieldSize returns the size of the picture that the codec subsamples: a field, or a progressive frame.
func (e encoderSettings) fieldSize() pixel.Size {
	if e.fieldOrder == progressive || e.size.H%2 != 0 {
		return e.size
	}
	return pixel.Size{W: e.size.W, H: e.size.H / 2}
}

// warnOfLoss warns of what the encoding loses of the source clip, unless the user asked for that loss.
func (j *encodeJob) warnOfLoss(e encoderSettings, want yuv.Layout) {
	if j.Source == nil || e.codec == gifCodec {
		return
	}
	source := j.Source.codec
	advice := "--codec ffv1 keeps it"
	if !slices.Contains(editingMuxers, j.container.muxer) {
		advice = "a .mkv file with --codec ffv1 keeps it"
	}

	lossless := e.codec.lossless || e.quality == bestQuality && !e.codec.master && e.layout.YUV == want.YUV
	degraded := !lossless && (source.class == losslessMaster || source.class == editingMaster && !e.codec.master)
	switch {
	case degraded && j.Codec == "" && j.Quality == 0:
		j.warn(fmt.Sprintf("the source is a %s master, and is written as lossy %s; %s", source.name, e.codec.name, advice))
	case e.layout.Depth < min(want.Depth, j.Source.layout.Depth):
		j.warn(fmt.Sprintf("the source's depth of %d bits becomes %d in %s; %s",
			j.Source.layout.Depth, e.layout.Depth, e.codec.name, advice))
	case want.YUV && e.layout.Chroma < want.Chroma:
		j.warn(fmt.Sprintf("the source's chroma is subsampled further in %s; %s", e.codec.name, advice))
	}
}
