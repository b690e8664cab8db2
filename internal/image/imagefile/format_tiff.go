package imagefile

// #cgo LDFLAGS: -ltiff
// #include <stdlib.h>
// #include "format_tiff_shim.h"
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/metadata/ifd"
	"example.com/kernelscope/internal/image/pixel"
)

var initTIFF = sync.OnceFunc(func() { C.ks_tiff_init() })

// newTIFF allocates the handle in C memory, because libtiff keeps its address.
func newTIFF() *C.ks_tiff {
	initTIFF()
	f := (*C.ks_tiff)(C.malloc(C.sizeof_ks_tiff))
	*f = C.ks_tiff{}
	return f
}

func tiffError(f *C.ks_tiff) error {
	text := strings.ReplaceAll(strings.TrimPrefix(C.GoString(&f.error[0]), "TIFF: "), "\n", "; ")
	return errors.New(cmp.Or(text, "libtiff failed without a reason"))
}

// tiffPageReader reads one page of a file that libtiff has open.
type tiffPageReader struct {
	f             *C.ks_tiff
	tags          ifd.Directory // the metadata, and the tags that libtiff does not interpret for us
	size          pixel.Size
	chunk         pixel.Size       // the size of one strip or tile
	samples       pixel.SampleType // the type that the samples are unpacked to
	format        pixel.Format
	colours       int  // how many of a pixel's samples are colours; they come first
	alpha         int  // the index of the alpha sample, or absent
	premultiplied bool // the colours are multiplied by alpha, which TIFF calls associated alpha
	palette       [3][]uint16
}

func openTIFF(r Reader, data []byte) (FrameInfo, frameDecoder, error) {
	pages, err := findTIFFPages(sectionReader(data))
	if err != nil {
		return FrameInfo{}, nil, err
	}
	return FrameInfo{Frames: len(pages.offsets)}, func(frame int) (*pixel.Image, error) { return decodeTIFF(r, data, pages, frame) }, nil
}

func decodeTIFF(r Reader, data []byte, pages *tiffPages, frame int) (*pixel.Image, error) {
	var pinner runtime.Pinner
	pinner.Pin(&data[0])
	defer pinner.Unpin()

	f := newTIFF()
	defer C.ks_tiff_close(f)
	if C.ks_tiff_open(f, (*C.uchar)(&data[0]), C.size_t(len(data)), C.uint64_t(pages.offsets[frame])) == 0 {
		return nil, fmt.Errorf("in the header: %w", tiffError(f))
	}
	tags, err := pages.tags(frame)
	if err != nil {
		return nil, fmt.Errorf("in the header: %w", err)
	}

	p := tiffPageReader{f: f, tags: tags}
	p.size = pixel.Size{W: int(f.width), H: int(f.height)}
	p.chunk = pixel.Size{W: int(f.chunk_width), H: int(f.chunk_height)}
	for _, step := range []func() error{p.size.Check, p.findSamples, p.findChannels, p.checkChunk} {
		if err := step(); err != nil {
			return nil, err
		}
	}

	m, err := p.read(r)
	if err != nil {
		return nil, err
	}

	e := ensureExtras(m)
	e.metadata.AddDirectory(tags, pages.reader.Layout)
	orientResolution(e, int(f.orientation))
	e.lossy = f.compression == C.COMPRESSION_JPEG || f.compression == C.COMPRESSION_OJPEG
	e.reordered = p.interleavedSamples() < int(f.samples) || isReoriented(int(f.orientation))
	pages.recordOmissions(e)
	p.setColorSpace(m)
	return m, nil
}

// read returns the upright picture. If the picture cannot hold all the page's samples, the channels are attached to it.
func (p *tiffPageReader) read(r Reader) (*pixel.Image, error) {
	c := p.fileChannels()
	if err := c.choose(r.Layer); err != nil {
		return nil, err
	}
	fitsPicture := c.fitsPicture()
	if err := p.cost(fitsPicture).check(); err != nil {
		return nil, err
	}

	if !fitsPicture {
		sourceInfo, err := p.readChannels(r, c)
		if err != nil {
			return nil, err
		}
		m := c.compose()
		m.SourceInfo = sourceInfo
		return r.finishLayer(m, c), nil
	}

	m, err := p.readPicture(r)
	if err != nil {
		return nil, err
	}
	if c.premultiplied {
		m = r.finishPremultiplied(m)
	}
	return r.upright(m, int(p.f.orientation)), nil
}

func (p *tiffPageReader) profile() []byte { return unsafe.Slice((*byte)(p.f.icc), p.f.icc_size) }

// setColorSpace sets the picture's colour space from the page's profile or tags, or marks the picture as data.
func (p *tiffPageReader) setColorSpace(m *pixel.Image) {
	switch {
	case p.colours == 4: // CMYK has been converted already.
	case len(p.profile()) > 0:
		setProfile(m, p.profile())
	case p.colours == 3 && p.tags.Has(tagPrimaries) && p.tags.Has(tagWhitePoint):
		var xy []float64
		for i := range 6 {
			xy = append(xy, p.tags.Get(tagPrimaries).Number(i))
		}
		// ImageMagick states sRGB's primaries in every file, even in a file of data, so they count as no description.
		white := p.tags.Get(tagWhitePoint)
		if setPrimaries(m, append(xy, white.Number(0), white.Number(1))) && m.SourceInfo.Space.Primaries.ApproxEqual(colorspace.Rec709) {
			m.SourceInfo.Space = colorspace.Space{}
		}
	}
	if !m.SourceInfo.Space.Tagged() && p.colours == 3 && extrasOf(m).metadata.AdobeRGB() {
		m.SourceInfo.Space = adobeRGB
	}

	markWideIntegers(m)
	if c := extrasOf(m).channels; c != nil && c.primary.kind == loneChannel && !m.SourceInfo.Space.Tagged() {
		m.SourceInfo.Data = true
	}
}

// findSamples chooses the sample type and the picture's format. Unsigned integers of odd sizes are widened to 8 or 16 bits.
func (p *tiffPageReader) findSamples() error {
	bits := int(p.f.bits)
	kind := int(p.f.sample_format)
	if kind == C.SAMPLEFORMAT_VOID {
		kind = tiffUnsigned
	}
	if kind == tiffUnsigned && bits <= 16 {
		bits = (bits + 7) / 8 * 8
	}
	if kind == tiffUnsigned && bits == 32 && p.f.photometric == C.PHOTOMETRIC_SEPARATED { // CMYK is converted in 16 bits.
		bits = 16
	}

	for _, samples := range allSamples {
		if 8*samples.Bytes() == bits && tiffSampleFormat(samples) == kind {
			p.samples = samples
			p.format = samples.Format()
			return nil
		}
	}
	name := map[int]string{tiffUnsigned: "unsigned", tiffSigned: "signed", tiffFloat: "float"}[kind]
	return fmt.Errorf("%d-bit %s samples are not supported; convert it to 32-bit integers or floats", p.f.bits, cmp.Or(name, "complex"))
}

// findChannels works out which of a pixel's samples are colours, and which is alpha.
func (p *tiffPageReader) findChannels() error {
	f := p.f
	unsigned := tiffSampleFormat(p.samples) == tiffUnsigned
	model := f.photometric
	switch {
	case model == C.PHOTOMETRIC_MINISBLACK, model == C.PHOTOMETRIC_MINISWHITE && unsigned:
		p.colours = 1
	case model == C.PHOTOMETRIC_RGB, model == C.PHOTOMETRIC_YCBCR && f.bits == 8 && unsigned:
		p.colours = 3
	case model == C.PHOTOMETRIC_SEPARATED && f.ink_set == C.INKSET_CMYK && unsigned && f.bits <= 32:
		p.colours = 4
	case model == C.PHOTOMETRIC_PALETTE && f.palette[2] != nil && f.bits <= 16 && unsigned:
		p.colours = 1
		p.findPalette()
	default:
		return fmt.Errorf("its colour model (photometric interpretation %d, %d bits) is not supported; convert it to RGB", model, f.bits)
	}
	if int(f.samples) < p.colours {
		return fmt.Errorf("it has %d samples a pixel, and its colour model needs %d", f.samples, p.colours)
	}

	p.alpha = absent
	for i, kind := range unsafe.Slice(f.extra, f.extra_count) {
		// Some programs write RGBA without saying that there is a fourth sample.
		unstated := p.colours == 3 && f.samples == 4 && !p.tags.Has(tagExtraSamples)
		at := int(f.samples) - int(f.extra_count) + i
		if at >= p.colours && (kind != C.EXTRASAMPLE_UNSPECIFIED || unstated) {
			p.alpha = at
			p.premultiplied = kind == C.EXTRASAMPLE_ASSOCALPHA
			break
		}
	}
	return nil
}

// pictureSamples returns the indices of a pixel's colour samples, followed by that of its alpha if it has any.
func (p *tiffPageReader) pictureSamples() []int {
	kept := []int{0, 1, 2, 3}[:p.colours]
	if p.alpha != absent {
		kept = append(kept, p.alpha)
	}
	return kept
}

// findPalette loads the palette. It widens the format to 16 bits only if the colours did not come from 8-bit values.
func (p *tiffPageReader) findPalette() {
	for c := range p.palette {
		p.palette[c] = unsafe.Slice((*uint16)(p.f.palette[c]), 1<<p.f.bits)
		if slices.ContainsFunc(p.palette[c], func(v uint16) bool { return v%257 != 0 && v%256 != 0 }) {
			p.format = pixel.RGBA16
		}
	}
}

// interleavedSamples returns how many of a pixel's samples lie together in a chunk.
func (p *tiffPageReader) interleavedSamples() int {
	if p.f.planar == C.PLANARCONFIG_SEPARATE {
		return 1
	}
	return int(p.f.samples)
}

// stride returns the bytes in one row of a chunk.
func (p *tiffPageReader) stride() int {
	return (p.chunk.W*p.interleavedSamples()*int(p.f.bits) + 7) / 8
}

func (p *tiffPageReader) checkChunk() error {
	if p.chunk.Check() != nil || p.chunk.Pixels() > max(4*p.size.Pixels(), 1<<24) || p.stride()*p.chunk.H > maxFileBytes {
		return fmt.Errorf("strips or tiles of %v with %d samples a pixel are too large or empty", p.chunk, p.f.samples)
	}
	return nil
}

// tiffMaxRatios holds the largest ratio that each compression method can reach. The other methods have no bound.
var tiffMaxRatios = map[C.uint16_t]int{
	C.COMPRESSION_NONE: 1, C.COMPRESSION_PACKBITS: 64, C.COMPRESSION_DEFLATE: deflateRatio, C.COMPRESSION_ADOBE_DEFLATE: deflateRatio,
	C.COMPRESSION_LZW: 4096, C.COMPRESSION_JPEG: 8192, C.COMPRESSION_LZMA: 8192, C.COMPRESSION_ZSTD: 32768,
}

// cost returns the cost of decoding the page. Unless fitsPicture is set, that includes a copy of all the page's samples.
func (p *tiffPageReader) cost(fitsPicture bool) decodeCost {
	picture := p.size.Pixels() * p.format.Bytes()
	pixelBytes := int(p.f.samples) * p.samples.Bytes()
	band := p.size.W * min(p.chunk.H, p.size.H) * pixelBytes
	c := decodeCost{size: p.size, memoryBytes: picture, storedBytes: int(p.f.stored)}
	if !fitsPicture {
		c.memoryBytes += p.size.Pixels() * pixelBytes
	}
	c.memoryBytes = orientationCopies(int(p.f.orientation))*c.memoryBytes + band + p.stride()*p.chunk.H
	if p.premultiplied && p.format == pixel.RGBA16F {
		c.memoryBytes += halfWidening * picture
	}
	if ratio := tiffMaxRatios[p.f.compression]; ratio > 0 {
		const subsampled = 2 // at most this many of a pixel's samples are subsampled
		c.minStoredBytes = p.size.Pixels() * max(int(p.f.samples)-subsampled, 1) * int(p.f.bits) / 8 / ratio
	}
	return c
}
