package imagefile

import (
	"fmt"

	"example.com/kernelscope/internal/image/colorspace"
	"example.com/kernelscope/internal/image/metadata"
	"example.com/kernelscope/internal/image/pixel"
)

// extras implements pixel.PassThroughData: it holds everything that a picture's file contained apart from the pixels.
// It does not change once the picture has been read.
type extras struct {
	metadata metadata.Set
	channels *fileChannels // nil unless the file's channels have names, or hold more than the picture does
	notes    []string      // what the user should know about how the file was read
	omitted  []string      // the things in the file that no output can get
	pngColor []pngChunk    // a PNG's colour chunks, for an output in the same colour space
	storageDetails

	// sliceChannels replaces channels in a volume. It is nil unless each slice has one layer, with the same channels.
	sliceChannels []*fileChannels

	// These describe the picture as it was read, so that an encoder can tell what has changed since.
	format  string // the codec's name
	frames  int
	size    pixel.Size
	samples pixel.SampleType
	space   colorspace.Space
}

// storageDetails records what was unusual about how the file stored its pixels. The zero value means nothing was.
type storageDetails struct {
	lossy     bool
	reordered bool // a TIFF stored its samples in separate planes, or rotated or flipped
	cmyk      bool // the pixels were converted from CMYK
	alpha     alphaMode
	xyze      bool    // a Radiance file stored XYZE and not RGBE
	scale     float64 // a PFM's scale, if it is not 1
	maxValue  int     // a Netpbm file's largest value, if it is not 255 or 65535
	array     npyTraits
}

// alphaMode says whether a picture's colours, and those in its file, are multiplied by alpha.
type alphaMode uint8

const (
	straightAlpha        alphaMode = iota // neither the file nor the picture is premultiplied
	premultipliedAlpha                    // both the file and the picture are premultiplied
	unpremultipliedAlpha                  // the file is premultiplied, and the picture is not
)

// Bytes returns the memory that the extras take.
func (e *extras) Bytes() int {
	total := e.metadata.Bytes() + e.channels.bytes()
	for _, c := range e.sliceChannels {
		total += c.bytes()
	}
	return total
}

func (e *extras) note(format string, values ...any) {
	e.notes = append(e.notes, fmt.Sprintf(format, values...))
}

// ensureExtras returns a picture's extras for a decoder to fill, and attaches empty extras if it has none.
func ensureExtras(m *pixel.Image) *extras {
	e := extrasOf(m)
	m.SourceInfo.Extras = e
	return e
}

// ensureExtras returns a picture's extras for reading. If it has none, the result is empty and is not attached.
func extrasOf(m *pixel.Image) *extras {
	if e, ok := m.SourceInfo.Extras.(*extras); ok {
		return e
	}
	return &extras{}
}

// finishExtras records the state of a picture that has just been read. It removes extras that hold nothing.
func finishExtras(m *pixel.Image, format string, frames int) {
	e := extrasOf(m)
	e.format = format
	e.frames = frames
	e.size = m.Size
	e.samples = m.Samples()
	e.space = m.SourceInfo.Space
	m.SourceInfo.Aspect = e.metadata.Resolution.Aspect()

	if e.channels != nil && e.channels.picksData() {
		m.SourceInfo.Space = colorspace.Space{}
		m.SourceInfo.Data = true
	}
	listsAreEmpty := len(e.notes) == 0 && len(e.omitted) == 0 && len(e.pngColor) == 0
	if e.metadata.Empty() && e.channels == nil && listsAreEmpty && e.storageDetails == (storageDetails{}) {
		m.SourceInfo.Extras = nil
	}
}

// Notes returns what the user should know about how the picture was read.
func Notes(m *pixel.Image) []string { return extrasOf(m).notes }

// Premultiplied reports whether the picture's file stores its colours multiplied by alpha.
func Premultiplied(m *pixel.Image) bool { return extrasOf(m).alpha != straightAlpha }

// Unpremultiplied returns a picture that was read with Reader.KeepPremultiplied, with its colours divided by alpha.
// It may change the picture in place or return a new picture.
func Unpremultiplied(m *pixel.Image) *pixel.Image {
	e := *extrasOf(m)
	if e.alpha != premultipliedAlpha {
		return m
	}
	e.alpha = unpremultipliedAlpha
	m.SourceInfo.Extras = &e
	return unpremultiply(m)
}
