package imagefile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/kernelscope/internal/image/pixel"
)

const npyMagic = "\x93NUMPY"

// npyTypes are NumPy's codes for the types of samples.
var npyTypes = [...]string{
	pixel.SamplesUint8: "u1", pixel.SamplesUint16: "u2", pixel.SamplesUint32: "u4", pixel.SamplesUint64: "u8",
	pixel.SamplesInt8: "i1", pixel.SamplesInt16: "i2", pixel.SamplesInt32: "i4", pixel.SamplesInt64: "i8",
	pixel.SamplesHalf: "f2", pixel.SamplesFloat: "f4", pixel.SamplesDouble: "f8",
}

// npyTraits records what a NumPy file said beyond the type and the number of its channels.
type npyTraits struct {
	channelAxis bool // the shape has an axis for the channels, even if there is one channel
	boolean     bool // the values are booleans, and true is read as white
	complex     bool // the values are complex; the real part is read as red, and the imaginary part as green
}

// These find the entries of the header, which is a Python dictionary.
var (
	npyDescr   = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([<>|=]?)([^'"]*)['"]`)
	npyFortran = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	npyShape   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([^)]*)\)`)
)

// npyFile is the parsed header of a NumPy file, with the bytes of the array.
type npyFile struct {
	npyTraits
	samples  pixel.SampleType
	size     pixel.Size
	slices   int // the length of an axis before the rows, or zero if there is none
	channels int
	swapped  bool // the byte order is not this machine's
	fortran  bool // the first index varies fastest
	body     []byte

	mayBePicture bool // the array is read as a volume, and has the shape of a picture in RGB or RGBA
}

// parseNPY reads the header. If asVolume is set, a shape of three numbers is a depth, a height and a width even if the last
// could count channels.
func parseNPY(data []byte, asVolume bool) (*npyFile, error) {
	lengthAt := len(npyMagic) + 2
	lengthBytes := 2
	if len(data) > len(npyMagic) && data[len(npyMagic)] > 1 { // Later versions allow a longer header.
		lengthBytes = 4
	}
	start := lengthAt + lengthBytes
	if len(data) < start || len(data)-start < readLittleEndian(data[lengthAt:start]) {
		return nil, fmt.Errorf("%w in the header", errTruncated)
	}
	end := start + readLittleEndian(data[lengthAt:start])
	header := string(data[start:end])

	descr := npyDescr.FindStringSubmatch(header)
	fortran := npyFortran.FindStringSubmatch(header)
	shape := npyShape.FindStringSubmatch(header)
	if descr == nil || fortran == nil || shape == nil {
		return nil, errors.New("the header does not give a plain dtype, an order and a shape; save an array of numbers")
	}
	f := &npyFile{fortran: fortran[1] == "True", body: data[end:]}
	f.swapped = descr[1] == ">" && !nativeBigEndian || descr[1] == "<" && nativeBigEndian
	if err := f.setType(descr[2]); err != nil {
		return nil, err
	}
	return f, f.setShape(shape[1], asVolume)
}

func (f *npyFile) setType(code string) error {
	index := slices.Index(npyTypes[:], code)
	switch {
	case index > 0:
		f.samples = pixel.SampleType(index)
	case code == "b1":
		f.samples = pixel.SamplesUint8
		f.boolean = true
	case code == "c8":
		f.samples = pixel.SamplesFloat
		f.complex = true
	case code == "c16":
		f.samples = pixel.SamplesDouble
		f.complex = true
	default:
		return fmt.Errorf("dtype %.20q is not supported; convert it with astype(float)", code)
	}
	return nil
}

func (f *npyFile) setShape(text string, asVolume bool) error {
	var shape []int
	for _, word := range strings.Fields(strings.ReplaceAll(text, ",", " ")) {
		length, err := strconv.Atoi(strings.TrimSuffix(word, "L")) // Python 2 marked long integers.
		if err != nil {
			return fmt.Errorf("shape (%.40s) is not of whole numbers", text)
		}
		shape = append(shape, length)
	}

	if len(shape) == 4 || len(shape) == 3 && (asVolume || f.complex || shape[2] > 4) {
		f.mayBePicture = len(shape) == 3 && !f.complex && (shape[2] == 3 || shape[2] == 4)
		f.slices = shape[0]
		shape = shape[1:]
		if f.slices < 1 || f.slices > maxNPYSlices {
			return fmt.Errorf("shape (%.40s) does not have 1 to %d slices", text, maxNPYSlices)
		}
	}

	f.channelAxis = len(shape) == 3
	switch {
	case len(shape) == 2 && f.complex:
		f.channels = 2
	case len(shape) == 2:
		f.channels = 1
	case f.complex:
		return fmt.Errorf("shape (%.40s) is not (height, width) or (depth, height, width), as complex numbers need", text)
	case len(shape) == 3 && shape[2] >= 1 && shape[2] <= 4:
		f.channels = shape[2]
	default:
		return fmt.Errorf("shape (%.40s) is not (height, width) or (depth, height, width), or one of those with 1 to 4 channels last; reshape or transpose it", text)
	}
	f.size = pixel.Size{W: shape[1], H: shape[0]}
	return f.size.Check()
}

// holdsWholeNumbers reports whether the array has an integer type that pictures do not use. Such arrays hold counts or
// labels, which would mean nothing as fractions.
func (f *npyFile) holdsWholeNumbers() bool { return isWide(f.samples) && !f.samples.Floating() }

// fileChannels returns the array's channels as views of body, which must be in native byte order.
func (f *npyFile) fileChannels(body []byte) *fileChannels {
	channels := interleaved(body, f.size, f.samples, f.channels)
	for i := range channels {
		c := &channels[i]
		c.whole = f.holdsWholeNumbers()
		switch {
		case f.fortran && f.complex:
			c.stride = 2
			c.step = 2 * f.size.H
		case f.fortran:
			c.data = body[i*f.size.Pixels()*f.samples.Bytes():]
			c.stride = 1
			c.step = f.size.H
		}
	}

	if f.complex {
		channels[0].Name = "R"
		channels[1].Name = "G"
		c := &fileChannels{size: f.size, parts: []part{{window: bounds(f.size), channels: channels}}}
		c.findLayers()
		return c
	}

	// With two or four channels, the last is alpha.
	colours := [...]int{1: 1, 2: 1, 3: 3, 4: 3}[f.channels]
	if colours == f.channels {
		return bandChannels(f.size, channels, colours, absent)
	}
	return bandChannels(f.size, channels, colours, colours)
}

// decode returns the picture of an array that has no slices.
func (f *npyFile) decode(r Reader) (*pixel.Image, error) {
	length := f.size.Pixels() * f.channels * f.samples.Bytes()
	c := decodeCost{
		size:           f.size,
		memoryBytes:    length + f.size.Pixels()*f.samples.Format().Bytes(),
		storedBytes:    len(f.body),
		minStoredBytes: length,
	}
	if err := c.check(); err != nil {
		return nil, err
	}

	body := f.body[:length]
	switch {
	case f.boolean:
		body = bytes.Clone(body)
		for i, b := range body {
			body[i] = 255 * min(b, 1)
		}
	case f.swapped:
		body = bytes.Clone(body)
		swapBytes(body, f.samples.Bytes())
	}

	bands := f.fileChannels(body)
	if err := bands.choose(r.Layer); err != nil {
		return nil, err
	}
	m := r.finishLayer(bands.compose(), bands)
	if bands.fitsPicture() {
		bands.dropSamples()
	}
	m.SourceInfo.Data = true
	m.SourceInfo.Whole = f.holdsWholeNumbers()
	ensureExtras(m).array = f.npyTraits
	if f.mayBePicture {
		ensureExtras(m).note("its last axis of %[1]d is read as the width of a volume, and not as channels; for a picture with channels, "+
			"save an array of 1 x height x width x %[1]d", f.size.W)
	}
	return m, nil
}
