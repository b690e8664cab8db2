package imagefile

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"slices"
	"time"

	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/metadata/ifd"
	"example.com/kernelscope/internal/sys/files"
)

// TIFF is written here and not by libtiff, which would compress one strip at a time. A file is laid out as its header, any
// maker note that must not move, the strips of all pages, and then all directories. The directories come last because
// only then is the file's size known, which decides between TIFF and BigTIFF.

// The values of ExtraSamples.
const (
	tiffOtherBand         = 0
	tiffAssociatedAlpha   = 1
	tiffUnassociatedAlpha = 2
)

// tiffPageWriter holds one page while it is being written.
type tiffPageWriter struct {
	tags            ifd.Directory
	strips          [][]byte // the compressed strips; nil once they are written
	offsets, counts []int    // each strip's position in the file, and its length
}

func encodeTIFF(w io.Writer, job *encodeJob) error {
	return writeTIFFBands(w, job, arrangeTIFFBands(job))
}

// writeTIFFBands writes a file of one page.
func writeTIFFBands(w io.Writer, job *encodeJob, bands tiffBands) error {
	page, err := newTIFFPage(job, bands)
	if err != nil {
		return err
	}
	start := ifd.PlacePinned(make([]byte, ifd.HeaderRoom), page.tags)
	end := page.placeStrips(len(start))
	pages := []*tiffPageWriter{page}
	layout := tiffLayout(pages, end)
	copy(start, layout.Header(end))
	if err := writeAll(w, append([][]byte{start}, page.strips...)...); err != nil {
		return err
	}
	return writeTIFFDirectories(w, layout, pages, end)
}

// placeStrips records the strips' offsets, starting from at. It pads them to an even length, and returns where they end.
func (p *tiffPageWriter) placeStrips(at int) (end int) {
	for _, strip := range p.strips {
		p.offsets = append(p.offsets, at)
		p.counts = append(p.counts, len(strip))
		at += len(strip)
	}
	p.strips = append(p.strips, make([]byte, at%2))
	return at + at%2
}

// tiffLayout chooses BigTIFF if the pages' directories, starting at the offset end, might reach past 4 GiB.
func tiffLayout(pages []*tiffPageWriter, end int) ifd.Layout {
	for _, p := range pages {
		end += p.tags.Bytes() + 8*len(p.offsets) + 256
	}
	return ifd.Layout{BigEndian: nativeBigEndian, BigTIFF: end > math.MaxUint32}
}

func writeTIFFDirectories(w io.Writer, layout ifd.Layout, pages []*tiffPageWriter, at int) error {
	numbers := ifd.Longs
	if layout.BigTIFF {
		numbers = ifd.Longs8
	}
	for i, p := range pages {
		tags := p.tags.With(numbers(tagStripOffsets, p.offsets...), numbers(tagStripByteCounts, p.counts...))
		encode := layout.AppendLinked
		if i == len(pages)-1 {
			encode = layout.Append
		}
		data := encode(nil, at, tags)
		if err := writeAll(w, data); err != nil {
			return err
		}
		at += len(data)
	}
	return nil
}

// tiffBands holds a page's channels in the order that TIFF requires, with the colours first.
type tiffBands struct {
	channels []Channel
	colours  int   // how many of the channels are colours
	extra    []int // the ExtraSamples value of each channel after the colours
}

func arrangeTIFFBands(job *encodeJob) tiffBands {
	// The colours are written premultiplied only where the source's samples can then come back exactly, or where the chosen
	// layer becomes further bands.
	c := job.source.channels
	alpha := job.source.alpha
	isBands := job.layered && c.chosen != c.primary
	if alpha == unpremultipliedAlpha && !isBands && (job.source.format != nameTIFF || !c.hasSamples()) {
		alpha = straightAlpha
	}

	b := tiffBands{channels: job.bands(alpha), colours: 3}
	alphaName := "A"
	premultiplied := alpha != straightAlpha
	if job.layered {
		alphaName = b.moveColoursFirst(job)
		premultiplied = premultiplied || isBands && c.premultiplied
	} else if job.grey {
		b.colours = 1
	}

	for _, channel := range b.channels[b.colours:] {
		switch {
		case channel.Name != alphaName:
			b.extra = append(b.extra, tiffOtherBand)
		case premultiplied:
			b.extra = append(b.extra, tiffAssociatedAlpha)
		default:
			b.extra = append(b.extra, tiffUnassociatedAlpha)
		}
	}
	return b
}

// moveColoursFirst moves the colours of the primary layer to the front, or failing that the colours of the chosen layer.
// It returns the name of that layer's alpha channel.
func (b *tiffBands) moveColoursFirst(job *encodeJob) (alphaName string) {
	c := job.source.channels
	for _, l := range []layer{c.primary, c.chosen} {
		name := func(i int) string { return c.qualified(l.part, c.parts[l.part].channels[i].Name) }
		var colours []Channel
		for _, i := range l.rgba[:3] {
			if at := slices.IndexFunc(b.channels, func(band Channel) bool { return i != absent && band.Name == name(i) }); at >= 0 {
				colours = append(colours, b.channels[at])
			}
		}
		if l.kind == luminanceChroma || len(colours) != 3 && (len(colours) != 1 || !l.grey()) {
			continue
		}

		leads := func(band Channel) bool {
			return slices.ContainsFunc(colours, func(colour Channel) bool { return colour.Name == band.Name })
		}
		b.colours = len(colours)
		b.channels = slices.Concat(colours, slices.DeleteFunc(b.channels, leads))
		if l.hasAlpha() {
			return name(l.rgba[3])
		}
		if l == c.chosen && !job.opaque {
			return c.qualified(l.part, job.newAlphaName())
		}
		return ""
	}
	b.colours = 1
	return ""
}

// newTIFFPage compresses a page's strips, and builds its tags.
func newTIFFPage(job *encodeJob, b tiffBands) (*tiffPageWriter, error) {
	const deflate, blackIsZero, rgb, interleaved = 8, 1, 2, 1
	size := job.picture.Size
	count := len(b.channels)
	if count > math.MaxUint16 {
		return nil, fmt.Errorf("TIFF cannot hold %d channels; write an .exr", count)
	}
	profile, err := job.iccProfile(b.colours == 1)
	if err != nil {
		return nil, err
	}

	photometric := rgb
	if b.colours == 1 {
		photometric = blackIsZero
	}
	division := stripsOf(size.H, size.W*max(count, 4)*job.samples.Bytes())
	tags := job.metadata.Directory(metadata.KindXMP|metadata.KindIPTC|metadata.KindResolution).With(
		ifd.Longs(tagWidth, size.W),
		ifd.Longs(tagHeight, size.H),
		ifd.Shorts(tagBitsPerSample, slices.Repeat([]int{8 * job.samples.Bytes()}, count)...),
		ifd.Shorts(tagCompression, deflate),
		ifd.Shorts(tagPhotometric, photometric),
		ifd.Shorts(tagSamplesPerPixel, count),
		ifd.Longs(tagRowsPerStrip, min(division.rows, size.H)),
		ifd.Shorts(tagPlanarConfig, interleaved),
		ifd.Shorts(tagPredictor, int(predictorFor(job))),
		ifd.Shorts(tagSampleFormat, slices.Repeat([]int{tiffSampleFormat(job.samples)}, count)...),
	)
	if len(b.extra) > 0 {
		tags = tags.With(ifd.Shorts(tagExtraSamples, b.extra...))
	}
	if len(profile) > 0 {
		tags = tags.With(ifd.Field{Tag: tagICCProfile, Type: ifd.Undefined, Data: profile})
	}
	if slices.Contains(b.extra, tiffOtherBand) && (job.source.format != nameTIFF || !tags.Has(metadata.TagGDAL)) {
		tags = tags.With(bandNamesField(b.channels))
	}
	return &tiffPageWriter{tags: tags, strips: compressTIFF(b.channels, predictorFor(job), division)}, nil
}

// tiffEncoder writes a TIFF of several pages. It writes each page's strips at once, and keeps only the directories in memory.
type tiffEncoder struct {
	file  *files.PendingFile
	pages []*tiffPageWriter
	end   int
}

func newTIFFEncoder(file *files.PendingFile, _ string, _ int) (frameEncoder, error) {
	return &tiffEncoder{file: file}, nil
}

func (e *tiffEncoder) release() {}

func (e *tiffEncoder) add(job *encodeJob, _ time.Duration) error {
	page, err := newTIFFPage(job, arrangeTIFFBands(job))
	if err != nil {
		return err
	}
	page.tags = page.tags.With(ifd.Longs(tagNewSubfileType, tiffPage))

	var start []byte
	if len(e.pages) == 0 {
		start = ifd.PlacePinned(make([]byte, ifd.HeaderRoom), page.tags)
	} else {
		page.tags = page.tags.Unpinned()
	}

	end := page.placeStrips(e.end + len(start))
	if err := writeAll(io.NewOffsetWriter(e.file, int64(e.end)), append([][]byte{start}, page.strips...)...); err != nil {
		return err
	}
	page.strips = nil
	e.pages = append(e.pages, page)
	e.end = end
	return nil
}

func (e *tiffEncoder) finish() error {
	layout := tiffLayout(e.pages, e.end)
	if _, err := e.file.WriteAt(layout.Header(e.end), 0); err != nil {
		return err
	}
	w := bufio.NewWriter(io.NewOffsetWriter(e.file, int64(e.end)))
	if err := writeTIFFDirectories(w, layout, e.pages, e.end); err != nil {
		return err
	}
	return w.Flush()
}
