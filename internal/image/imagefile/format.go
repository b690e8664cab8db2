// Package imagefile reads and writes picture files. Each format has files of its own, and a row in the table of codecs.
// Everything here may be called from many goroutines at once, except for the methods of one Animation.
package imagefile

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/cube"
	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/files"
)

// Format is what a kind of file can hold.
type Format struct {
	Name    string
	Tags    colorspace.TagKinds
	Alpha   bool
	Frames  bool // it holds several
	Pages   bool // each frame has a size, a depth and a colour description of its own
	Raw     bool // it holds values as they are, which are not converted as colours
	Lossy   bool // it is always lossy
	Quality bool // it takes Writer.Quality
	Samples []pixel.SampleType
}

type codec struct {
	Format
	endings  []string
	metadata metadata.Kinds

	sniff func(head []byte) bool
	probe func(file *io.SectionReader) (FrameInfo, error) // nil if a file is always a still
	open  func(r Reader, data []byte) (FrameInfo, frameDecoder, error)

	encode  func(w io.Writer, o *encodeJob) error                                       // nil if the format is only read
	animate func(file *files.PendingFile, path string, plays int) (frameEncoder, error) // nil unless Frames is set
}

// The names of the formats that other codecs refer to.
const (
	nameTIFF  = "TIFF"
	nameEXR   = "OpenEXR"
	nameNumPy = "NumPy"
)

const commonMetadata = metadata.KindEXIF | metadata.KindXMP | metadata.KindIPTC | metadata.KindResolution | metadata.KindAspect

var (
	eightBits      = []pixel.SampleType{pixel.SamplesUint8}
	eightOrSixteen = []pixel.SampleType{pixel.SamplesUint8, pixel.SamplesUint16}
	floatsOnly     = []pixel.SampleType{pixel.SamplesFloat}
	allSamples     = []pixel.SampleType{
		pixel.SamplesUint8, pixel.SamplesUint16, pixel.SamplesUint32, pixel.SamplesUint64,
		pixel.SamplesInt8, pixel.SamplesInt16, pixel.SamplesInt32, pixel.SamplesInt64,
		pixel.SamplesHalf, pixel.SamplesFloat, pixel.SamplesDouble,
	}
)

var codecs = []*codec{
	{
		Format:  Format{Name: "PNG", Tags: colorspace.TagProfile | colorspace.TagCodePoints, Alpha: true, Frames: true, Samples: eightOrSixteen},
		endings: []string{".png", ".apng"}, metadata: commonMetadata | metadata.KindText,
		sniff: magic(pngMagic), probe: probePNG, open: openPNG, encode: encodePNG, animate: newAPNGEncoder,
	},
	{
		Format:  Format{Name: "JPEG", Tags: colorspace.TagProfile, Lossy: true, Quality: true, Samples: eightBits},
		endings: []string{".jpg", ".jpeg"}, metadata: commonMetadata | metadata.KindComment,
		sniff: magic("\xff\xd8\xff"), open: still(decodeJPEG), encode: encodeJPEG,
	},
	{
		Format:  Format{Name: nameTIFF, Tags: colorspace.TagProfile, Alpha: true, Frames: true, Pages: true, Samples: allSamples},
		endings: []string{".tif", ".tiff"}, metadata: commonMetadata,
		sniff: magic("II*\x00", "MM\x00*", "II+\x00", "MM\x00+"), probe: probeTIFF, open: openTIFF, encode: encodeTIFF, animate: newTIFFEncoder,
	},
	{
		Format:  Format{Name: "WebP", Tags: colorspace.TagProfile, Alpha: true, Frames: true, Quality: true, Samples: eightBits},
		endings: []string{".webp"}, metadata: commonMetadata,
		sniff: sniffWebP, probe: probeWebP, open: openWebP, encode: encodeWebP, animate: newWebPEncoder,
	},
	{Format: Format{Name: "BMP"}, endings: []string{".bmp"}, sniff: sniffBMP, open: still(decodeBMP)},
	{
		Format: Format{Name: nameEXR, Tags: colorspace.TagPrimaries, Alpha: true,
			Samples: []pixel.SampleType{pixel.SamplesHalf, pixel.SamplesFloat, pixel.SamplesUint32}},
		endings: []string{".exr"}, metadata: commonMetadata | metadata.KindText | metadata.KindAttributes,
		sniff: magic("v/1\x01"), open: still(decodeEXR), encode: encodeEXR,
	},
	{
		Format:  Format{Name: "Radiance HDR", Tags: colorspace.TagPrimaries | colorspace.TagExposure, Samples: floatsOnly},
		endings: []string{".hdr"}, metadata: metadata.KindAspect,
		sniff: sniffHDR, open: still(decodeHDR), encode: encodeHDR,
	},
	{Format: Format{Name: "PFM", Samples: floatsOnly}, endings: []string{".pfm"}, sniff: pfmMagic.Match, open: still(decodePFM), encode: encodePFM},
	{Format: Format{Name: "PBM"}, endings: []string{".pbm"}, sniff: sniffNetpbm("14"), open: still(decodeNetpbm)},
	{Format: Format{Name: "PGM", Samples: eightOrSixteen}, endings: []string{".pgm"}, sniff: sniffNetpbm("25"), open: still(decodeNetpbm), encode: encodePGM},
	{Format: Format{Name: "PPM", Samples: eightOrSixteen}, endings: []string{".ppm"}, sniff: sniffNetpbm("36"), open: still(decodeNetpbm), encode: encodePPM},
	{Format: Format{Name: "PNM", Samples: eightOrSixteen}, endings: []string{".pnm"}, encode: encodePNM},
	{
		Format:  Format{Name: "PAM", Alpha: true, Samples: eightOrSixteen},
		endings: []string{".pam"}, sniff: pamMagic.Match, open: still(decodeNetpbm), encode: encodePAM,
	},
	{
		Format:  Format{Name: nameNumPy, Alpha: true, Raw: true, Samples: allSamples},
		endings: []string{".npy"}, sniff: magic(npyMagic), open: still(decodeNPY), encode: encodeNPY,
	},
	{Format: Format{Name: ".cube"}, sniff: cube.Sniff, open: still(decodeCube)},
}

func magic(prefixes ...string) func([]byte) bool {
	return func(head []byte) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return bytes.HasPrefix(head, []byte(p)) })
	}
}

// byContent returns nil for an unknown format.
func byContent(head []byte) *codec {
	for _, c := range codecs {
		if c.sniff != nil && c.sniff(head) {
			return c
		}
	}
	return nil
}

// byEnding returns nil for an unknown ending.
func byEnding(path string) *codec {
	ending := strings.ToLower(filepath.Ext(path))
	for _, c := range codecs {
		if slices.Contains(c.endings, ending) {
			return c
		}
	}
	return nil
}

func oneOf(words []string) string {
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}

// Sniff reports whether a file that starts with these bytes is in a format that is read here.
func Sniff(head []byte) bool { return byContent(head) != nil }

// Readable reports whether a name ends like a picture's.
func Readable(path string) bool { return byEnding(path) != nil }

// EndingOf returns the usual ending of the format that the bytes begin, with its dot, or "" if that is unknown.
func EndingOf(head []byte) string {
	c := byContent(head)
	switch {
	case c == nil:
		return ""
	case c.endings == nil: // A table is no picture by its name, which is therefore its ending.
		return c.Name
	}
	return c.endings[0]
}

func writerFor(path string) (*codec, error) {
	if c := byEnding(path); c != nil && c.encode != nil {
		return c, nil
	}
	var endings []string
	for _, c := range codecs {
		if c.encode != nil {
			endings = append(endings, c.endings...)
		}
	}
	return nil, fmt.Errorf("cannot tell the format in which to write %s; end its name in %s", path, oneOf(endings))
}

// Describe returns the format in which a file of that name is written.
func Describe(path string) (Format, error) {
	c, err := writerFor(path)
	if err != nil {
		return Format{}, err
	}
	return c.Format, nil
}

// Nearest returns the type in which the format best keeps samples of a given type.
func (f Format) Nearest(have pixel.SampleType) pixel.SampleType {
	preferred := []pixel.SampleType{have, pixel.SamplesFloat, pixel.SamplesUint16}
	if have == pixel.SamplesUint8 {
		preferred = []pixel.SampleType{have, pixel.SamplesHalf, pixel.SamplesFloat}
	}
	for _, samples := range preferred {
		if slices.Contains(f.Samples, samples) {
			return samples
		}
	}
	return pixel.SamplesUint8
}
