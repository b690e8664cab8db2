package yuv

// #cgo CFLAGS: -O3
// #include "convert.h"
import "C"

import (
	"runtime"
	"sync"

	"example.com/kernelscope/internal/image/pixel"
)

const (
	upTaps      = C.ks_up_taps
	downTaps    = C.ks_down_taps
	edgeSamples = C.ks_edge_samples
)

var cFormats = map[pixel.Format]C.ks_format{
	pixel.RGBA8:   C.ks_rgba8,
	pixel.RGBA16:  C.ks_rgba16,
	pixel.RGBA16F: C.ks_rgba16f,
	pixel.RGBA32F: C.ks_rgba32f,
}

// Frame is a frame of planar YUV, together with the filters and scratch memory that convert it.
type Frame struct {
	Data []byte // the planes, one after the other with no padding, as they go through a pipe

	planes C.ks_planes
	across []C.ks_filter   // the horizontal chroma filters
	down   [][]C.ks_filter // the vertical chroma filters of each field
	bands  []rowBand
}

// rowBand is a range of rows that one goroutine converts.
type rowBand struct {
	rows    C.ks_band
	scratch []C.float
}

// NewFrame allocates a frame. The filter decides in which direction the frame can be converted: Upsampling suits
// ToRGB, and Downsampling and ExactDownsampling suit FromRGB.
func NewFrame(f Format, filter ChromaFilter) *Frame {
	frame := &Frame{planes: f.cPlanes(), Data: make([]byte, f.Layout.FrameBytes(f.Size))}
	chroma := f.Layout.chromaSize(f.Size)
	frame.across = cFilters(filter(ChromaAxis{pixels: f.Size.W, samples: chroma.W, offset: f.Siting.X}))

	fields := int(frame.planes.fields)
	for field := range fields {
		fieldRows := func(rows int) int { return (rows - field + fields - 1) / fields }
		// A field's rows are twice as far apart as the frame's, and the second field's chroma starts one chroma row lower.
		offset := (f.Siting.Y + float64(field)) / float64(fields)
		column := ChromaAxis{pixels: fieldRows(f.Size.H), samples: fieldRows(chroma.H), offset: offset}
		frame.down = append(frame.down, cFilters(filter(column)))
		frame.addBands(field, column.pixels)
	}
	return frame
}

// cPlanes describes the format to the C code.
func (f Format) cPlanes() C.ks_planes {
	step := C.float(int(1) << (f.Layout.Depth - 8)) // one 8-bit level, in code values of this depth
	shiftX, shiftY := f.Layout.Chroma.Shifts()
	s := C.ks_planes{
		width:        C.int(f.Size.W),
		height:       C.int(f.Size.H),
		shift_x:      C.int(shiftX),
		shift_y:      C.int(shiftY),
		fields:       1,
		black:        16 * step,
		neutral:      128 * step,
		max_code:     256*step - 1,
		luma_range:   219 * step,
		chroma_range: 224 * step,
		kr:           C.float(f.Matrix.KR),
		kb:           C.float(f.Matrix.KB),
	}

	if f.FullRange {
		s.black = 0
		s.luma_range = s.max_code
		s.chroma_range = s.max_code
	}
	if f.Interlaced && shiftY > 0 && f.Size.H > 2 {
		s.fields = 2
	}
	if f.Layout.Depth > 8 {
		s.two_bytes = 1
	}
	if f.Layout.Alpha {
		s.alpha = 1
	}
	return s
}

func cFilters(filters []FilterTaps) []C.ks_filter {
	converted := make([]C.ks_filter, len(filters))
	for i, f := range filters {
		converted[i].first = C.int(f.first)
		for tap, weight := range f.weights {
			converted[i].weights[tap] = C.float(weight)
		}
	}
	return converted
}

// addBands divides the rows of a field among a few cores. The other cores are left to the codecs and the kernels.
func (f *Frame) addBands(field, rows int) {
	const maxBands, minRows = 4, 128
	count := max(1, min(maxBands, runtime.GOMAXPROCS(0)/2, rows/minRows))
	step := (rows / count) &^ 1 // a band starts at an even row
	for i := range count {
		b := rowBand{
			rows:    C.ks_band{field: C.int(field), from: C.int(i * step), to: C.int((i + 1) * step)},
			scratch: make([]C.float, C.ks_scratch_rows*(f.planes.width+1)),
		}
		if i == count-1 {
			b.rows.to = C.int(rows)
		}
		f.bands = append(f.bands, b)
	}
}

// eachBand calls convert for all the bands in parallel, and waits for the calls to return.
func (f *Frame) eachBand(format pixel.Format, convert func(i int, b rowBand)) {
	var running sync.WaitGroup
	for i, b := range f.bands {
		b.rows.format = cFormats[format]
		if i == len(f.bands)-1 {
			convert(i, b)
		} else {
			running.Go(func() { convert(i, b) })
		}
	}
	running.Wait()
}

// ToRGB converts the planes into a picture. RGBA8 and RGBA16 clamp the values, and RGBA32F does not.
// The picture must not be RGBA16F.
func (f *Frame) ToRGB(m *pixel.Image) {
	f.eachBand(m.Format, func(_ int, b rowBand) {
		C.ks_to_rgba(f.planes, b.rows, &f.across[0], &f.down[b.rows.field][0],
			(*C.uint8_t)(&f.Data[0]), (*C.uint8_t)(&m.Pix[0]), &b.scratch[0])
	})
}

// FromRGB converts a picture into the planes, and reports whether any of its pixels is translucent.
func (f *Frame) FromRGB(m *pixel.Image) (translucent bool) {
	// At sharp edges, interpolated chroma overshoots the range of the code values, and subsampling takes the overshoot
	// back. Colours are therefore confined to that range only if a first conversion had to clip.
	const unconfined, confined = 0, 1
	found := f.convertFromRGB(m, unconfined)
	if found&C.ks_clipped != 0 && m.Format.Floating() {
		f.convertFromRGB(m, confined)
	}
	return found&C.ks_translucent != 0
}

// convertFromRGB runs ks_from_rgba on every band, and returns the union of the flags that the calls return.
func (f *Frame) convertFromRGB(m *pixel.Image, confine C.int) (found C.int) {
	flags := make([]C.int, len(f.bands))
	f.eachBand(m.Format, func(i int, b rowBand) {
		b.rows.confine = confine
		flags[i] = C.ks_from_rgba(f.planes, b.rows, &f.across[0], &f.down[b.rows.field][0],
			(*C.uint8_t)(&m.Pix[0]), (*C.uint8_t)(&f.Data[0]), &b.scratch[0])
	})
	for _, bits := range flags {
		found |= bits
	}
	return found
}

// Quantize clamps and rounds the RGBA picture m into an RGBA8 or RGBA16 picture of the same size.
func Quantize(into, m *pixel.Image) {
	C.ks_quantize((*C.uint8_t)(&m.Pix[0]), cFormats[m.Format],
		(*C.uint8_t)(&into.Pix[0]), cFormats[into.Format], C.size_t(m.Size.Pixels()))
}
