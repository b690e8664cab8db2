package video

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
	edgeSamples = C.ks_edge
)

var formatsInC = map[pixel.Format]C.ks_format{
	pixel.RGBA8:   C.ks_rgba8,
	pixel.RGBA16:  C.ks_rgba16,
	pixel.RGBA16F: C.ks_rgba16f,
	pixel.RGBA32F: C.ks_rgba32f,
}

// Frame is a frame of planar YUV, together with the filters and scratch memory that convert it.
type yuvFrame struct {
	data []byte // the planes, one after the other with no padding, as they go through a pipe

	shape  C.ks_planes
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
func newYUVFrame(f yuvFormat, design filterDesign) *yuvFrame {
	p := &yuvFrame{shape: f.shape(), data: make([]byte, f.layout.frameBytes(f.size))}
	chroma := f.layout.chromaSize(f.size)
	p.across = filtersInC(design(chromaAxis{pixels: f.size.W, samples: chroma.W, offset: f.siting.x}))

	fields := int(p.shape.fields)
	for field := range fields {
		fieldRows := func(rows int) int { return (rows - field + fields - 1) / fields }
		// A field's rows are twice as far apart as the frame's, and the second field's chroma starts one chroma row lower.
		offset := (f.siting.y + float64(field)) / float64(fields)
		column := chromaAxis{pixels: fieldRows(f.size.H), samples: fieldRows(chroma.H), offset: offset}
		p.down = append(p.down, filtersInC(design(column)))
		p.addBands(field, column.pixels)
	}
	return p
}

// cPlanes describes the format to the C code.
func (f yuvFormat) shape() C.ks_planes {
	step := C.float(int(1) << (f.layout.depth - 8)) // one 8-bit level, in code values of this depth
	shiftX, shiftY := f.layout.chroma.shifts()
	s := C.ks_planes{
		width:        C.int(f.size.W),
		height:       C.int(f.size.H),
		shift_x:      C.int(shiftX),
		shift_y:      C.int(shiftY),
		fields:       1,
		black:        16 * step,
		neutral:      128 * step,
		top:          256*step - 1,
		luma_range:   219 * step,
		chroma_range: 224 * step,
		kr:           C.float(f.matrix.kr),
		kb:           C.float(f.matrix.kb),
	}

	if f.fullRange {
		s.black = 0
		s.luma_range = s.top
		s.chroma_range = s.top
	}
	if f.interlaced && shiftY > 0 && f.size.H > 2 {
		s.fields = 2
	}
	if f.layout.depth > 8 {
		s.deep = 1
	}
	if f.layout.alpha {
		s.alpha = 1
	}
	return s
}

func filtersInC(filters []filterTaps) []C.ks_filter {
	inC := make([]C.ks_filter, len(filters))
	for i, f := range filters {
		inC[i].first = C.int(f.first)
		for tap, weight := range f.weights {
			inC[i].weights[tap] = C.float(weight)
		}
	}
	return inC
}

// addBands divides the rows of a field among a few cores. The other cores are left to the codecs and the kernels.
func (p *yuvFrame) addBands(field, rows int) {
	const mostBands, leastRows = 4, 128
	count := max(1, min(mostBands, runtime.GOMAXPROCS(0)/2, rows/leastRows))
	step := (rows / count) &^ 1 // a band starts at an even row
	for i := range count {
		b := rowBand{
			rows:    C.ks_band{field: C.int(field), from: C.int(i * step), to: C.int((i + 1) * step)},
			scratch: make([]C.float, C.ks_scratch_rows*(p.shape.width+1)),
		}
		if i == count-1 {
			b.rows.to = C.int(rows)
		}
		p.bands = append(p.bands, b)
	}
}

// eachBand calls convert for all the bands in parallel, and waits for the calls to return.
func (p *yuvFrame) eachBand(format pixel.Format, convert func(i int, b rowBand)) {
	var running sync.WaitGroup
	for i, b := range p.bands {
		b.rows.format = formatsInC[format]
		if i == len(p.bands)-1 {
			convert(i, b)
		} else {
			running.Go(func() { convert(i, b) })
		}
	}
	running.Wait()
}

// ToRGB converts the planes into a picture. RGBA8 and RGBA16 clamp the values, and RGBA32F does not.
// The picture must not be RGBA16F.
func (p *yuvFrame) toRGB(m *pixel.Image) {
	p.eachBand(m.Format, func(_ int, b rowBand) {
		C.ks_to_rgba(p.shape, b.rows, &p.across[0], &p.down[b.rows.field][0],
			(*C.uint8_t)(&p.data[0]), (*C.uint8_t)(&m.Pix[0]), &b.scratch[0])
	})
}

// FromRGB converts a picture into the planes, and reports whether any of its pixels is translucent.
func (p *yuvFrame) fromRGB(m *pixel.Image) (translucent bool) {
	// At sharp edges, interpolated chroma overshoots the range of the code values, and subsampling takes the overshoot
	// back. Colours are therefore confined to that range only if a first conversion had to clip.
	const unconfined, confined = 0, 1
	found := p.convertFromRGB(m, unconfined)
	if found&C.ks_clipped != 0 && m.Format.Floating() {
		p.convertFromRGB(m, confined)
	}
	return found&C.ks_translucent != 0
}

// convertFromRGB runs ks_from_rgba on every band, and returns the union of the flags that the calls return.
func (p *yuvFrame) convertFromRGB(m *pixel.Image, confine C.int) (found C.int) {
	flags := make([]C.int, len(p.bands))
	p.eachBand(m.Format, func(i int, b rowBand) {
		b.rows.confine = confine
		flags[i] = C.ks_from_rgba(p.shape, b.rows, &p.across[0], &p.down[b.rows.field][0],
			(*C.uint8_t)(&m.Pix[0]), (*C.uint8_t)(&p.data[0]), &b.scratch[0])
	})
	for _, bits := range flags {
		found |= bits
	}
	return found
}

// Quantize clamps and rounds the RGBA picture m into an RGBA8 or RGBA16 picture of the same size.
func quantize(into, m *pixel.Image) {
	C.ks_quantize((*C.uint8_t)(&m.Pix[0]), formatsInC[m.Format],
		(*C.uint8_t)(&into.Pix[0]), formatsInC[into.Format], C.size_t(m.Size.Pixels()))
}
