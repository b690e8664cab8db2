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

// Format describes what a file format can hold.
type Format struct {
	Name    string
	Tags    colorspace.TagKinds // the kinds of colour description that it can carry
	Alpha   bool
	Frames  bool               // it can hold several frames
	Pages   bool               // each frame has its own size, depth and colour description
	Volumes bool               // it can hold the slices of a volume as they are
	Raw     bool               // it holds plain numbers, which are not converted as colours
	Lossy   bool               // it is always lossy
	Quality bool               // it takes Writer.Quality
	Samples []pixel.SampleType // the sample types that it can be written with
}

// codec is one row of the table of formats: what the format can hold, and the functions that read and write it.
type codec struct {
	Format
	extensions []string       // the file extensions, with the usual extension first
	metadata   metadata.Kinds // the kinds of metadata that the format can hold

	// sniff reports whether a file that starts with head is in this format. It is nil if the format is only written.
	sniff func(head []byte) bool
	// probe counts the frames without decoding them. It is nil if a file is always a still.
	probe func(file *io.SectionReader) (FrameInfo, error)
	// open parses a whole file, and returns the decoder of its frames. openStill makes it from a still's decoder.
	open func(r Reader, data []byte) (FrameInfo, frameDecoder, error)

	// encode writes a still. It is nil if the format is only read.
	encode func(w io.Writer, job *encodeJob) error
	// animate starts a file of several frames. It is nil unless Format.Frames is set.
	animate func(file *files.PendingFile, path string, plays int) (frameEncoder, error)
}

// The names of the formats that the shared code treats specially, because they can hold layers or plain numbers.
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

// codecs is the table of formats. Files are sniffed in this order, and messages list the formats in this order.
var codecs = []*codec{
	{
		Format:     Format{Name: "PNG", Tags: colorspace.TagProfile | colorspace.TagCodePoints, Alpha: true, Frames: true, Samples: eightOrSixteen},
		extensions: []string{".png", ".apng"},
		metadata:   commonMetadata | metadata.KindText,
		sniff:      sniffPrefix(pngMagic),
		probe:      probePNG,
		open:       openPNG,
		encode:     encodePNG,
		animate:    newAPNGEncoder,
	},
	{
		Format:     Format{Name: "JPEG", Tags: colorspace.TagProfile, Lossy: true, Quality: true, Samples: eightBits},
		extensions: []string{".jpg", ".jpeg"},
		metadata:   commonMetadata | metadata.KindComment,
		sniff:      sniffPrefix("\xff\xd8\xff"),
		open:       openStill(decodeJPEG),
		encode:     encodeJPEG,
	},
	{
		Format:     Format{Name: nameTIFF, Tags: colorspace.TagProfile, Alpha: true, Frames: true, Pages: true, Volumes: true, Samples: allSamples},
		extensions: []string{".tif", ".tiff"},
		metadata:   commonMetadata,
		sniff:      sniffPrefix("II*\x00", "MM\x00*", "II+\x00", "MM\x00+"),
		probe:      probeTIFF,
		open:       openTIFF,
		encode:     encodeTIFF,
		animate:    newTIFFEncoder,
	},
	{
		Format:     Format{Name: "WebP", Tags: colorspace.TagProfile, Alpha: true, Frames: true, Quality: true, Samples: eightBits},
		extensions: []string{".webp"},
		metadata:   commonMetadata,
		sniff:      sniffWebP,
		probe:      probeWebP,
		open:       openWebP,
		encode:     encodeWebP,
		animate:    newWebPEncoder,
	},
	{
		Format:     Format{Name: "BMP"},
		extensions: []string{".bmp"},
		sniff:      sniffBMP,
		open:       openStill(decodeBMP),
	},
	{
		Format: Format{Name: nameEXR, Tags: colorspace.TagPrimaries, Alpha: true,
			Samples: []pixel.SampleType{pixel.SamplesHalf, pixel.SamplesFloat, pixel.SamplesUint32}},
		extensions: []string{".exr"},
		metadata:   commonMetadata | metadata.KindText | metadata.KindAttributes,
		sniff:      sniffPrefix("v/1\x01"),
		open:       openStill(decodeEXR),
		encode:     encodeEXR,
	},
	{
		Format:     Format{Name: "Radiance HDR", Tags: colorspace.TagPrimaries | colorspace.TagExposure, Samples: floatsOnly},
		extensions: []string{".hdr"},
		metadata:   metadata.KindAspect,
		sniff:      sniffHDR,
		open:       openStill(decodeHDR),
		encode:     encodeHDR,
	},
	{
		Format:     Format{Name: "PFM", Samples: floatsOnly},
		extensions: []string{".pfm"},
		sniff:      pfmMagic.Match,
		open:       openStill(decodePFM),
		encode:     encodePFM,
	},
	{
		Format:     Format{Name: "PBM"},
		extensions: []string{".pbm"},
		sniff:      sniffNetpbm("14"),
		open:       openStill(decodeNetpbm),
	},
	{
		Format:     Format{Name: "PGM", Samples: eightOrSixteen},
		extensions: []string{".pgm"},
		sniff:      sniffNetpbm("25"),
		open:       openStill(decodeNetpbm),
		encode:     encodePGM,
	},
	{
		Format:     Format{Name: "PPM", Samples: eightOrSixteen},
		extensions: []string{".ppm"},
		sniff:      sniffNetpbm("36"),
		open:       openStill(decodeNetpbm),
		encode:     encodePPM,
	},
	{
		Format:     Format{Name: "PNM", Samples: eightOrSixteen},
		extensions: []string{".pnm"},
		encode:     encodePNM,
	},
	{
		Format:     Format{Name: "PAM", Alpha: true, Samples: eightOrSixteen},
		extensions: []string{".pam"},
		sniff:      pamMagic.Match,
		open:       openStill(decodeNetpbm),
		encode:     encodePAM,
	},
	{
		Format:     Format{Name: nameNumPy, Alpha: true, Volumes: true, Raw: true, Samples: allSamples},
		extensions: []string{".npy"},
		sniff:      sniffPrefix(npyMagic),
		probe:      probeNPY,
		open:       openNPY,
		encode:     encodeNPY,
	},
	{
		Format: Format{Name: ".cube"},
		sniff:  cube.Sniff,
		open:   openStill(decodeCube),
	},
}

// sniffPrefix returns a sniff function that accepts a file which starts with any of the prefixes.
func sniffPrefix(prefixes ...string) func([]byte) bool {
	return func(head []byte) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return bytes.HasPrefix(head, []byte(p)) })
	}
}

// codecByContent returns the codec for a file that starts with these bytes, or nil.
func codecByContent(head []byte) *codec {
	for _, c := range codecs {
		if c.sniff != nil && c.sniff(head) {
			return c
		}
	}
	return nil
}

// codecByExtension returns the codec for a path's extension, or nil.
func codecByExtension(path string) *codec {
	extension := strings.ToLower(filepath.Ext(path))
	for _, c := range codecs {
		if slices.Contains(c.extensions, extension) {
			return c
		}
	}
	return nil
}

// joinWithOr lists two or more words as in "a, b or c".
func joinWithOr(words []string) string {
	return strings.Join(words[:len(words)-1], ", ") + " or " + words[len(words)-1]
}

// Sniff reports whether a file that starts with these bytes is in a format that is read here.
func Sniff(head []byte) bool { return codecByContent(head) != nil }

// HasPictureExtension reports whether a path has the extension of one of the formats.
func HasPictureExtension(path string) bool { return codecByExtension(path) != nil }

// ExtensionOf returns the usual extension, with its dot, for a file that starts with these bytes, or "" if the format is unknown.
func ExtensionOf(head []byte) string {
	c := codecByContent(head)
	switch {
	case c == nil:
		return ""
	case c.extensions == nil: // .cube lists no extension, since a lookup table's name must not pass for a picture's.
		return c.Name
	}
	return c.extensions[0]
}

// codecForWriting returns the codec that writes files with a path's extension.
func codecForWriting(path string) (*codec, error) {
	if c := codecByExtension(path); c != nil && c.encode != nil {
		return c, nil
	}
	var extensions []string
	for _, c := range codecs {
		if c.encode != nil {
			extensions = append(extensions, c.extensions...)
		}
	}
	return nil, fmt.Errorf("cannot tell the format in which to write %s; end its name in %s", path, joinWithOr(extensions))
}

// OutputFormat returns the format in which a file of that name is written.
func OutputFormat(path string) (Format, error) {
	c, err := codecForWriting(path)
	if err != nil {
		return Format{}, err
	}
	return c.Format, nil
}

// NearestSamples returns the format's sample type that best preserves samples of the given type.
func (f Format) NearestSamples(have pixel.SampleType) pixel.SampleType {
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
