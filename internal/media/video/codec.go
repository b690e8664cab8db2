package video

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/kernelscope/internal/media/yuv"
)

// codec describes a video codec that the Writer can use.
type codec struct {
	name        string // the value of --codec
	ffprobeName string // ffprobe's name for the codec, if that differs
	encoder     string
	muxers      []string      // the containers that can hold the codec
	formats     []codecFormat // ordered from the least depth and chroma to the most

	lossless bool
	master   bool // the codec is made for editing or archiving, not for delivery

	colourTags       bool     // the bitstream states the matrix, primaries and transfer
	rangeTag         bool     // the bitstream states the range
	fieldOrderTag    bool     // the bitstream states the field order
	matrices         []string // the only matrices that the bitstream can state; nil if it can state any
	defaultSiting    string   // the chroma siting that decoders report when the bitstream states none; may be ""
	needsWholeChroma bool     // the chroma subsampling must divide the frame's size
	x26xOption       string   // the option that takes x264's or x265's own settings; "" for other encoders

	options func(e encoderSettings) []string // returns the encoder's options; nil if it needs none
}

// codecFormat is one of a codec's pixel formats.
type codecFormat struct {
	layout yuv.Layout
	format string // ffmpeg's name for the format
}

// yuvFormats returns every combination of the depths and subsamplings, without alpha.
func yuvFormats(depths []int, chromas ...yuv.Subsampling) (formats []codecFormat) {
	for _, depth := range depths {
		for _, chroma := range chromas {
			l := yuv.Layout{YUV: true, Depth: depth, Chroma: chroma}
			formats = append(formats, codecFormat{l, l.PlanarName()})
		}
	}
	return formats
}

// withAlpha returns the YUV formats with an alpha plane added to each.
func withAlpha(formats []codecFormat) (translucent []codecFormat) {
	for _, f := range formats {
		f.layout.Alpha = true
		translucent = append(translucent, codecFormat{f.layout, f.layout.PlanarName()})
	}
	return translucent
}

// rgbFormats returns the RGB formats of one depth, given ffmpeg's names for them without and with alpha.
func rgbFormats(depth int, opaque, translucent string) []codecFormat {
	return []codecFormat{
		{yuv.Layout{Depth: depth, Chroma: yuv.Chroma444}, opaque},
		{yuv.Layout{Depth: depth, Chroma: yuv.Chroma444, Alpha: true}, translucent},
	}
}

var (
	anyChroma       = []yuv.Subsampling{yuv.Chroma420, yuv.Chroma422, yuv.Chroma444}
	deliveryFormats = yuvFormats([]int{8, 10}, anyChroma...)
	everyYUVFormat  = yuvFormats([]int{8, 10, 12, 16}, anyChroma...)
	editingMuxers   = []string{"matroska", "mov", "avi"}
)

// codecs is the table of what --codec chooses from.
var codecs = []*codec{
	{
		name: "h264", encoder: "libx264", muxers: []string{"mp4", "mov", "matroska", "avi"},
		formats:    deliveryFormats,
		colourTags: true, rangeTag: true, fieldOrderTag: true, defaultSiting: "left", needsWholeChroma: true,
		x26xOption: "-x264-params", options: h264Options,
	},
	{
		name: "hevc", encoder: "libx265", muxers: []string{"mp4", "mov", "matroska"},
		formats:    yuvFormats([]int{8, 10, 12}, anyChroma...),
		colourTags: true, rangeTag: true, defaultSiting: "left", needsWholeChroma: true,
		x26xOption: "-x265-params", options: hevcOptions,
	},
	{
		name: "vp9", encoder: "libvpx-vp9", muxers: []string{"webm", "matroska", "mp4"},
		formats:  slices.Concat(deliveryFormats, withAlpha(yuvFormats([]int{8}, yuv.Chroma420))),
		rangeTag: true, options: vp9Options,
	},
	{
		name: "av1", encoder: "libaom-av1", muxers: []string{"webm", "matroska", "mp4"},
		formats:    deliveryFormats,
		colourTags: true, rangeTag: true, options: av1Options,
	},
	{
		name: "prores", encoder: "prores_ks", muxers: []string{"mov", "matroska"},
		formats: slices.Concat(
			yuvFormats([]int{10}, yuv.Chroma422, yuv.Chroma444),
			withAlpha(yuvFormats([]int{10}, yuv.Chroma444)),
		),
		master: true, colourTags: true, fieldOrderTag: true, options: proresOptions,
	},
	{
		name: "dnxhr", ffprobeName: "dnxhd", encoder: "dnxhd", muxers: []string{"mov", "matroska"},
		formats: slices.Concat(yuvFormats([]int{8}, yuv.Chroma422), yuvFormats([]int{10}, yuv.Chroma422, yuv.Chroma444)),
		master:  true, matrices: []string{"bt709"}, needsWholeChroma: true, options: dnxhrOptions,
	},
	{
		name: "ffv1", encoder: "ffv1", muxers: editingMuxers,
		formats: slices.Concat(
			everyYUVFormat,
			withAlpha(yuvFormats([]int{8, 10, 16}, anyChroma...)),
			rgbFormats(8, "bgr0", "bgra"),
			rgbFormats(10, "gbrp10le", "gbrap10le"),
			rgbFormats(12, "gbrp12le", "gbrap12le"),
			rgbFormats(16, "gbrp16le", "gbrap16le"),
		),
		lossless: true, master: true, fieldOrderTag: true, options: ffv1Options,
	},
	{
		name: "png", encoder: "png", muxers: editingMuxers,
		formats:  slices.Concat(rgbFormats(8, "rgb24", "rgba"), rgbFormats(16, "rgb48be", "rgba64be")),
		lossless: true, master: true,
	},
	{
		name: "qtrle", encoder: "qtrle", muxers: []string{"mov"},
		formats:  rgbFormats(8, "rgb24", "argb"),
		lossless: true, master: true,
	},
	{
		name: "v210", encoder: "v210", muxers: editingMuxers,
		formats:  yuvFormats([]int{10}, yuv.Chroma422),
		lossless: true, master: true, needsWholeChroma: true,
	},
	{
		name: "utvideo", encoder: "utvideo", muxers: editingMuxers,
		formats:  slices.Concat(yuvFormats([]int{8}, anyChroma...), rgbFormats(8, "gbrp", "gbrap")),
		lossless: true, master: true, matrices: []string{"bt709", "bt470bg"}, needsWholeChroma: true,
	},
	{
		name: "huffyuv", encoder: "huffyuv", muxers: []string{"matroska", "avi"},
		formats:  slices.Concat(yuvFormats([]int{8}, yuv.Chroma422), rgbFormats(8, "rgb24", "bgra")),
		lossless: true, master: true, needsWholeChroma: true,
	},
}

// GIF and Y4M files each have only one codec, so --codec does not offer these two.
var (
	gifCodec = &codec{
		name: "GIF", encoder: "gif",
		formats: []codecFormat{{yuv.Layout{Depth: 8, Chroma: yuv.Chroma444, Alpha: true}, "bgra"}},
	}
	y4mCodec = &codec{name: "Y4M", formats: everyYUVFormat, lossless: true, fieldOrderTag: true}
)

// Codecs lists the names that OutputSpec.Codec takes.
var Codecs = codecNames(func(*codec) bool { return true })

func codecNames(wanted func(*codec) bool) (names []string) {
	for _, c := range codecs {
		if wanted(c) {
			names = append(names, c.name)
		}
	}
	return names
}

// codecNamed finds a codec by our name for it or by ffprobe's. It returns nil if the codec cannot be written.
func codecNamed(name string) *codec {
	for _, c := range codecs {
		if name == c.name || name == cmp.Or(c.ffprobeName, c.name) {
			return c
		}
	}
	return nil
}

// CheckCodec returns an error if the kind of file cannot have that codec or quality. The name may be "" and the
// quality 0, which stand for the defaults.
func CheckCodec(path, name string, quality int) error {
	kind, ok := containerOf(path)
	if !ok {
		return errExtension
	}

	held := codecNames(func(c *codec) bool { return slices.Contains(c.muxers, kind.muxer) })
	chosen := codecNamed(name)
	switch {
	case quality < 0 || quality > bestQuality:
		return fmt.Errorf("--quality is 1 to %d, not %d", bestQuality, quality)
	case name != "" && chosen == nil:
		return fmt.Errorf("there is no --codec %q; choose from %s", name, strings.Join(Codecs, ", "))
	case held == nil && (name != "" || quality != 0):
		return fmt.Errorf("a %s file has no choice of --codec or --quality", extension(path))
	case chosen != nil && !slices.Contains(held, chosen.name):
		return fmt.Errorf("a %s file cannot hold --codec %s; choose from %s",
			extension(path), name, strings.Join(held, ", "))
	case chosen != nil && chosen.lossless && quality != 0 && quality != bestQuality:
		return fmt.Errorf("--codec %s is lossless, so it has no --quality %d", name, quality)
	}
	return nil
}
