package imagefile

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/sys/files"
)

// DataPicture is a picture of plain numbers, with any number of named channels. No writer converts its colours or
// multiplies them by alpha.
type DataPicture struct {
	Size     pixel.Size
	Channels []string // R, G, B and A come first, as far as there are any. A single grey channel is Y.
	Samples  pixel.SampleType
	Meaning  IntegerMeaning
	Data     []byte // interleaved, top row first, in native byte order
}

// IntegerMeaning says what the integer samples of a DataPicture stand for.
type IntegerMeaning uint8

// The meanings.
const (
	WholeNumbers IntegerMeaning = iota
	Fractions                   // of the type's largest value
	Booleans                    // bytes of 0 and 1
)

// DataEndings lists the endings that WriteData takes, for messages.
const DataEndings = ".exr, .npy, .tif, .png or .csv"

// dataEncoder writes channels that have one type. The job describes the file, and its picture has no pixels.
type dataEncoder func(w io.Writer, job *encodeJob, channels []Channel) error

// dataFormat is a format that WriteData can write.
type dataFormat struct {
	encode dataEncoder
	// samples returns the type in which the file stores samples of the picture's type, unless the user chooses another.
	samples func(pixel.SampleType) pixel.SampleType
}

var dataFormats = map[string]dataFormat{
	".exr":  {encodeEXRData, alwaysFloats},
	".tif":  {encodeTIFFData, alwaysFloats},
	".tiff": {encodeTIFFData, alwaysFloats},
	".npy":  {encodeNPYData, sameSamples},
	".csv":  {encodeCSVData, sameSamples},
	".png":  {encodePNGData, pngSamples},
}

func alwaysFloats(pixel.SampleType) pixel.SampleType { return pixel.SamplesFloat }

func sameSamples(own pixel.SampleType) pixel.SampleType { return own }

func pngSamples(own pixel.SampleType) pixel.SampleType {
	if own == pixel.SamplesUint8 {
		return own
	}
	return pixel.SamplesUint16
}

// HoldsData reports whether WriteData can write a file of that name.
func HoldsData(path string) bool {
	_, known := dataFormats[strings.ToLower(filepath.Ext(path))]
	return known
}

// WriteData saves a DataPicture, and replaces the file atomically. A .npy or .csv file gets the picture's own type, OpenEXR
// and TIFF get floats, and PNG gets 8 or 16 bits. A depth other than zero overrides that, and the format must hold it. The
// notes tell the user what the file could not hold.
func WriteData(path string, m *DataPicture, depth pixel.SampleType) (notes []string, err error) {
	format, known := dataFormats[strings.ToLower(filepath.Ext(path))]
	if !known {
		return nil, fmt.Errorf("cannot write data to %s; end its name in %s", path, DataEndings)
	}
	if m.Size.Pixels() < 1 || len(m.Channels) == 0 || len(m.Data) != m.Size.Pixels()*len(m.Channels)*m.Samples.Bytes() {
		return nil, fmt.Errorf("cannot write %s: %d bytes are not %d channels of %v pixels", path, len(m.Data), len(m.Channels), m.Size)
	}

	job := &encodeJob{
		picture: &pixel.Image{Size: m.Size, SourceInfo: pixel.SourceInfo{Data: true}},
		source:  &extras{},
		samples: cmp.Or(depth, format.samples(m.Samples)),
	}
	job.source.array.boolean = m.Meaning == Booleans && depth == 0
	channels, exact := m.channelsAs(job.samples)
	if !exact {
		job.note("%s", m.describeLoss(job.samples))
	}
	err = files.Write(path, func(file io.Writer) error { return format.encode(file, job, channels) })
	return job.notes, err
}

func (m *DataPicture) holdsWholeNumbers() bool {
	return m.Meaning != Fractions && !m.Samples.Floating()
}

// channelsAs returns the picture's channels with samples of a type, and reports whether that has kept every value. Whole
// numbers stay whole numbers, and other values become fractions of an integer type's largest value.
func (m *DataPicture) channelsAs(samples pixel.SampleType) (channels []Channel, exact bool) {
	var changed atomic.Bool
	for i, own := range interleaved(m.Data, m.Size, m.Samples, len(m.Channels)) {
		own.Name = m.Channels[i]
		own.whole = m.holdsWholeNumbers()
		converted := own.converted(samples, own.Window)
		channels = append(channels, converted)
		if samples == m.Samples {
			continue
		}
		parallelRows(own.Window, func(y int) {
			for x := range m.Size.W {
				if !convertsBack(&own, &converted, x, y) {
					changed.Store(true)
				}
			}
		})
	}
	return channels, !changed.Load()
}

// convertsBack reports whether a converted sample still stands for the original one. All NaNs count as equal.
func convertsBack(original, converted *Channel, x, y int) bool {
	return original.bitsFrom(converted, x, y) == original.bits(x, y) || math.IsNaN(converted.Value(x, y))
}

func (m *DataPicture) describeLoss(samples pixel.SampleType) string {
	loss := "rounded"
	switch {
	case samples.Floating():
	case m.holdsWholeNumbers():
		loss = "clipped"
	case samples.Signed():
		loss = "rounded, and clipped to the range from -1 to 1"
	default:
		loss = "rounded, and clipped to the range from 0 to 1"
	}
	return fmt.Sprintf("the file gets %s, so some of the %s are %s; a .npy without --depth keeps them",
		sampleTypes[samples].words, sampleTypes[m.Samples].words, loss)
}

func encodeEXRData(w io.Writer, job *encodeJob, channels []Channel) error {
	return writeEXRParts(w, job, []part{{window: bounds(job.picture.Size), channels: channels}})
}

func encodeTIFFData(w io.Writer, job *encodeJob, channels []Channel) error {
	bands := tiffBands{channels: channels, colours: 1}
	if slices.ContainsFunc(channels, func(c Channel) bool { return c.Name == "B" }) {
		bands.colours = 3
	}
	for _, c := range channels[bands.colours:] {
		kind := tiffOtherBand
		if c.Name == "A" {
			kind = tiffUnassociatedAlpha
		}
		bands.extra = append(bands.extra, kind)
	}
	return writeTIFFBands(w, job, bands)
}

func encodeNPYData(w io.Writer, job *encodeJob, channels []Channel) error {
	size := job.picture.Size
	code := npyTypes[job.samples]
	if job.source.array.boolean {
		code = "b1"
	}
	header := npyHeader(code, size.H, size.W, len(channels))
	return writeRows(w, header, size.H, size.W*len(channels)*job.samples.Bytes(), func(row []byte, y int) { interleaveRow(row, channels, y) })
}

// encodeCSVData writes a line for each pixel.
func encodeCSVData(w io.Writer, job *encodeJob, channels []Channel) error {
	size := job.picture.Size
	rowBytes := size.W * len(channels) * job.samples.Bytes()
	data := make([]byte, size.H*rowBytes)
	for y := range size.H {
		interleaveRow(data[y*rowBytes:][:rowBytes], channels, y)
	}
	return writeCSV(w, len(channels), job.samples, data)
}

// encodePNGData writes the colours and alpha, and notes the channels that are left out.
func encodePNGData(w io.Writer, job *encodeJob, channels []Channel) error {
	slotsByName := map[string][]int{"R": {0}, "G": {1}, "B": {2}, "A": {3}, "Y": {0, 1, 2}}
	picture := pixel.NewImage(job.picture.Size, job.samples.Format())
	picture.SourceInfo = pixel.SourceInfo{Data: true, Grey: channels[0].Name == "Y"}
	picture.MakeOpaque()
	slots := pictureChannels(picture)

	var leftOut []string
	for _, c := range channels {
		if slotsByName[c.Name] == nil {
			leftOut = append(leftOut, c.Name)
		}
		for _, slot := range slotsByName[c.Name] {
			slots[slot].copyFrom(&c)
		}
	}
	if leftOut != nil {
		job.note("PNG holds colours and alpha alone, so it lacks %s; an .exr, .npy or .tif has every channel", strings.Join(leftOut, ", "))
	}

	png, err := codecForWriting(".png")
	if err != nil {
		return err
	}
	pngJob, err := Writer{}.prepare(png, picture, 1)
	if err != nil {
		return err
	}
	return png.encode(w, pngJob)
}
