package imagefile

import (
	"fmt"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/pixel"
)

// extras is what a picture's file held beside its pixels. It does not change once the picture has been read.
type extras struct {
	metadata metadata.Set
	contents *fileChannels // the file's channels; nil unless they have names or hold more than the picture does
	notes    []string      // on reading
	omitted  []string      // what the file held that no output gets
	pngColor []pngChunk
	storageDetails

	// The picture as it was read.
	format  string
	frames  int
	size    pixel.Size
	samples pixel.SampleType
	space   colorspace.Space
}

// storageDetails is how the file stored its pixels. The zero value is the usual way.
type storageDetails struct {
	lossy     bool
	reordered bool // a TIFF stored its samples in planes, or turned
	inks      bool // the pixels were converted from CMYK
	alpha     alphaMode
	xyze      bool    // Radiance's
	scale     float64 // PFM's
	maxValue  int     // Netpbm's
	array     npyTraits
}

// alphaMode is how a picture's alpha relates to its colours.
type alphaMode uint8

const (
	unassociated alphaMode = iota
	associated             // the picture is premultiplied, as its file is
	straightened           // the file is premultiplied, and the picture is not
)

// Bytes is the memory that the extras take.
func (e *extras) Bytes() int { return e.metadata.Bytes() + e.contents.bytes() }

func (e *extras) note(format string, values ...any) {
	e.notes = append(e.notes, fmt.Sprintf(format, values...))
}

// extrasOf returns the extras of a picture that is being read, for a decoder to fill.
func extrasOf(m *pixel.Image) *extras {
	e := sourceOf(m)
	m.SourceInfo.Extras = e
	return e
}

// sourceOf returns a picture's extras, or empty ones.
func sourceOf(m *pixel.Image) *extras {
	if e, ok := m.SourceInfo.Extras.(*extras); ok {
		return e
	}
	return &extras{}
}

// finishExtras records the picture as it was read, or removes extras that hold nothing.
func finishExtras(m *pixel.Image, format string, frames int) {
	e := sourceOf(m)
	e.format = format
	e.frames = frames
	e.size = m.Size
	e.samples = m.Samples()
	e.space = m.SourceInfo.Space
	m.SourceInfo.Aspect = e.metadata.Resolution.Aspect()
	if e.contents != nil && e.contents.picksData() {
		m.SourceInfo.Space = colorspace.Space{}
		m.SourceInfo.Data = true
	}
	if e.metadata.Empty() && e.contents == nil && len(e.notes)+len(e.omitted)+len(e.pngColor) == 0 && e.storageDetails == (storageDetails{}) {
		m.SourceInfo.Extras = nil
	}
}

// Notes returns what the user should know about how the picture was read.
func Notes(m *pixel.Image) []string { return sourceOf(m).notes }

// Associated reports whether the picture's file stores its colours multiplied by alpha.
func Associated(m *pixel.Image) bool { return sourceOf(m).alpha != unassociated }

// Straightened divides out the alpha that Reader.KeepAssociated has left in a picture. It may change the picture, or return a new one.
func Straightened(m *pixel.Image) *pixel.Image {
	e := *sourceOf(m)
	if e.alpha != associated {
		return m
	}
	e.alpha = straightened
	m.SourceInfo.Extras = &e
	return straighten(m)
}
