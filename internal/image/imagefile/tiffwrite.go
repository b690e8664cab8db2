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

// A file is laid out as its header, any maker note that must not move, the strips of all pages, and then all directories.
// Only then is its size known, which decides between TIFF and BigTIFF. libtiff would also compress one strip at a time.

// The values of ExtraSamples.
const (
	tiffOtherBand         = 0
	tiffAssociatedAlpha   = 1
	tiffUnassociatedAlpha = 2
)

// tiffPageWriter is a page on its way into a file.
type tiffPageWriter struct {
	tags            ifd.Directory
	strips          [][]byte // nil once they are written
	offsets, counts []int
}

func encodeTIFF(w io.Writer, o *encodeJob) error {
	page, err := newTIFFPage(o)
	if err != nil {
		return err
	}
	start := ifd.PlacePinned(make([]byte, ifd.HeaderRoom), page.tags)
	end := page.place(len(start))
	pages := []*tiffPageWriter{page}
	layout := tiffLayout(pages, end)
	copy(start, layout.Header(end))
	if err := writeAll(w, append([][]byte{start}, page.strips...)...); err != nil {
		return err
	}
	return writeTIFFDirectories(w, layout, pages, end)
}

// place gives the strips their offsets, pads them to an even length, and returns where they end.
func (p *tiffPageWriter) place(at int) (end int) {
	for _, strip := range p.strips {
		p.offsets = append(p.offsets, at)
		p.counts = append(p.counts, len(strip))
		at += len(strip)
	}
	p.strips = append(p.strips, make([]byte, at%2))
	return at + at%2
}

// tiffLayout chooses BigTIFF if directories that start at an offset might end past 4 GiB.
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

// tiffBands is a page's channels in the order that TIFF wants.
type tiffBands struct {
	channels []Channel
	colours  int
	extra    []int // what each channel after the colours is
}

func arrangeTIFFBands(o *encodeJob) tiffBands {
	// Alpha stays associated where the samples can then come back as they were, or where the layer becomes mere bands.
	c := o.source.contents
	alpha := o.source.alpha
	isBands := o.layered && c.chosen != c.primary
	if alpha == straightened && !isBands && (o.source.format != nameTIFF || !c.hasSamples()) {
		alpha = unassociated
	}
	b := tiffBands{channels: o.bands(alpha), colours: 3}
	alphaName := "A"
	premultiplied := alpha != unassociated
	if o.layered {
		alphaName = b.leadWithColours(o)
		premultiplied = premultiplied || isBands && c.premultiplied
	} else if o.grey {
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

// leadWithColours moves the colours of the primary layer to the front, or else those of the chosen one. It returns the name of their alpha.
func (b *tiffBands) leadWithColours(o *encodeJob) (alphaName string) {
	c := o.source.contents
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
		if l == c.chosen && !o.opaque {
			return c.qualified(l.part, o.newAlphaName())
		}
		return ""
	}
	b.colours = 1
	return ""
}

func newTIFFPage(o *encodeJob) (*tiffPageWriter, error) {
	const deflate, blackIsZero, rgb, interleaved = 8, 1, 2, 1
	b := arrangeTIFFBands(o)
	size := o.picture.Size
	count := len(b.channels)
	if count > math.MaxUint16 {
		return nil, fmt.Errorf("TIFF cannot hold %d channels; write an .exr", count)
	}
	profile, err := o.profile(b.colours == 1)
	if err != nil {
		return nil, err
	}

	photometric := rgb
	if b.colours == 1 {
		photometric = blackIsZero
	}
	division := stripsOf(size.H, size.W*max(count, 4)*o.samples.Bytes())
	tags := o.metadata.Directory(metadata.KindXMP|metadata.KindIPTC|metadata.KindResolution).With(
		ifd.Longs(tagWidth, size.W),
		ifd.Longs(tagHeight, size.H),
		ifd.Shorts(tagBitsPerSample, slices.Repeat([]int{8 * o.samples.Bytes()}, count)...),
		ifd.Shorts(tagCompression, deflate),
		ifd.Shorts(tagPhotometric, photometric),
		ifd.Shorts(tagSamplesPerPixel, count),
		ifd.Longs(tagRowsPerStrip, min(division.rows, size.H)),
		ifd.Shorts(tagPlanarConfig, interleaved),
		ifd.Shorts(tagPredictor, int(predictorFor(o))),
		ifd.Shorts(tagSampleFormat, slices.Repeat([]int{tiffSampleFormat(o.samples)}, count)...),
	)
	if len(b.extra) > 0 {
		tags = tags.With(ifd.Shorts(tagExtraSamples, b.extra...))
	}
	if len(profile) > 0 {
		tags = tags.With(ifd.Field{Tag: tagICCProfile, Type: ifd.Undefined, Data: profile})
	}
	if slices.Contains(b.extra, tiffOtherBand) && (o.source.format != nameTIFF || !tags.Has(metadata.TagGDAL)) {
		tags = tags.With(bandNamesField(b.channels))
	}
	return &tiffPageWriter{tags: tags, strips: compressTIFF(b.channels, predictorFor(o), division)}, nil
}

// tiffEncoder keeps only the directories of the pages that it has written.
type tiffEncoder struct {
	file  *files.PendingFile
	pages []*tiffPageWriter
	end   int
}

func newTIFFEncoder(file *files.PendingFile, _ string, _ int) (frameEncoder, error) {
	return &tiffEncoder{file: file}, nil
}

func (e *tiffEncoder) release() {}

func (e *tiffEncoder) add(o *encodeJob, _ time.Duration) error {
	page, err := newTIFFPage(o)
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
	end := page.place(e.end + len(start))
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
