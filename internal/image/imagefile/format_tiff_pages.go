package imagefile

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/metadata/ifd"
	"example.com/kernelscope/internal/image/pixel"
)

// The tags that describe how a TIFF stores its pixels.
const (
	tagNewSubfileType  = 254
	tagSubfileType     = 255
	tagWidth           = 256
	tagHeight          = 257
	tagBitsPerSample   = 258
	tagCompression     = 259
	tagPhotometric     = 262
	tagStripOffsets    = 273
	tagSamplesPerPixel = 277
	tagRowsPerStrip    = 278
	tagStripByteCounts = 279
	tagPlanarConfig    = 284
	tagPredictor       = 317
	tagWhitePoint      = 318
	tagPrimaries       = 319
	tagExtraSamples    = 338
	tagSampleFormat    = 339
	tagICCProfile      = 34675
	tagPhotoshopLayers = 37724
)

// The bits of NewSubfileType.
const (
	tiffReduced = 1
	tiffPage    = 2
	tiffMask    = 4
)

// The values of SampleFormat.
const (
	tiffUnsigned = 1
	tiffSigned   = 2
	tiffFloat    = 3
)

func tiffSampleFormat(s pixel.SampleType) int {
	switch {
	case s.Floating():
		return tiffFloat
	case sampleTypes[s].signed:
		return tiffSigned
	}
	return tiffUnsigned
}

// tiffPages lists those directories of a file that are frames.
type tiffPages struct {
	reader  *ifd.Reader
	offsets []uint64
	masks   bool  // the file has a mask page
	layered bool  // the file has Photoshop's layers
	fault   error // the error that ended the chain of directories early, if any
}

func probeTIFF(file *io.SectionReader) (FrameInfo, error) {
	pages, err := findTIFFPages(file)
	if err != nil {
		return FrameInfo{}, err
	}
	return FrameInfo{Frames: len(pages.offsets)}, nil
}

// findTIFFPages walks a file's chain of directories. It skips thumbnails, reduced copies and masks, unless the file has
// nothing else.
func findTIFFPages(file *io.SectionReader) (*tiffPages, error) {
	const reducedSubfile, maskPhotometric = 2, 4
	reader, err := ifd.NewReader(file, file.Size())
	if err != nil {
		return nil, fmt.Errorf("in the header: %w", err)
	}
	pages := &tiffPages{reader: reader}
	wanted := func(tag uint16, _ ifd.Type) bool {
		pages.layered = pages.layered || tag == tagPhotoshopLayers
		return tag == tagNewSubfileType || tag == tagSubfileType || tag == tagPhotometric
	}

	seen := map[uint64]bool{}
	room := int(file.Size())
	for offset := reader.First; offset != 0 && !seen[offset]; {
		seen[offset] = true
		d, next, err := reader.Read(offset, func(tag uint16, kind ifd.Type) bool {
			room-- // Each field takes bytes of its own, so more fields than bytes means that directories overlap.
			return wanted(tag, kind)
		})
		if err == nil && room < 0 {
			err = errors.New("its directories overlap")
		}
		if err != nil && offset == reader.First {
			return nil, fmt.Errorf("in the header: %w", err)
		}
		if err != nil {
			pages.fault = err
			break
		}

		kind := int(d.Get(tagNewSubfileType).Number(0))
		switch {
		case kind&tiffMask != 0 || d.Get(tagPhotometric).Number(0) == maskPhotometric:
			pages.masks = true
		case kind&tiffReduced == 0 && d.Get(tagSubfileType).Number(0) != reducedSubfile:
			pages.offsets = append(pages.offsets, offset)
		}
		offset = next
	}

	if reader.First == 0 {
		return nil, errors.New("in the header: it has no pages")
	}
	if len(pages.offsets) == 0 {
		pages.offsets = []uint64{reader.First}
	}
	return pages, nil
}

// tags returns a page's metadata, and the few other tags that are interpreted here and not by libtiff.
func (p *tiffPages) tags(frame int) (ifd.Directory, error) {
	d, _, err := p.reader.Read(p.offsets[frame], func(tag uint16, kind ifd.Type) bool {
		return metadata.IsDescriptive(tag, kind) || slices.Contains([]uint16{tagWhitePoint, tagPrimaries, tagExtraSamples}, tag)
	})
	return d, err
}

// recordOmissions adds to the extras whatever the file holds that is in none of its frames.
func (p *tiffPages) recordOmissions(e *extras) {
	if p.masks {
		e.omitted = append(e.omitted, "a mask page")
	}
	if p.layered {
		e.omitted = append(e.omitted, "Photoshop's layers")
	}
	if p.fault != nil {
		e.note("the pages after frame %d cannot be read: %v", len(p.offsets)-1, p.fault)
	}
}
