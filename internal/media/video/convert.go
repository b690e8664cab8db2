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
	pixel.RGBA8: C.ks_rgba8, pixel.RGBA16: C.ks_rgba16, pixel.RGBA16F: C.ks_rgba16f, pixel.RGBA32F: C.ks_rgba32f,
}

// yuvFormat is all that is needed to convert between planar YUV and RGB.
type yuvFormat struct {
	size       pixel.Size
	layout     pixelLayout
	matrix     matrix
	fullRange  bool
	siting     chromaSiting
	interlaced bool
}

// yuvFrame is a frame of planar YUV, as it goes through a pipe. The conversion is not left to ffmpeg, which clamps to the RGB cube,
// is off by a few codes past 8 bits, and places chroma differently from one version to the next.
type yuvFrame struct {
	data []byte

	shape  C.ks_planes
	across []C.ks_filter
	down   [][]C.ks_filter // by field
	bands  []rowBand
}

// rowBand is the rows that one goroutine converts.
type rowBand struct {
	rows    C.ks_band
	scratch []C.float
}

// newYUVFrame makes a frame whose chroma is resampled by the given filters, and so is converted in one direction only.
func newYUVFrame(f yuvFormat, design filterDesign) *yuvFrame {
	p := &yuvFrame{shape: f.shape(), data: make([]byte, f.layout.frameBytes(f.size))}
	chroma := f.layout.chromaSize(f.size)
	p.across = filtersInC(design(chromaAxis{f.size.W, chroma.W, f.siting.x}))

	fields := int(p.shape.fields)
	for field := range fields {
		ofField := func(rows int) int { return (rows - field + fields - 1) / fields }
		// A field's rows are twice as far apart as the frame's, and the second field's chroma is one chroma row further down.
		offset := (f.siting.y + float64(field)) / float64(fields)
		p.down = append(p.down, filtersInC(design(chromaAxis{ofField(f.size.H), ofField(chroma.H), offset})))
		p.addBands(field, ofField(f.size.H))
	}
	return p
}

func (f yuvFormat) shape() C.ks_planes {
	step := C.float(int(1) << (f.layout.depth - 8))
	shiftX, shiftY := f.layout.chroma.shifts()
	s := C.ks_planes{
		width: C.int(f.size.W), height: C.int(f.size.H), shift_x: C.int(shiftX), shift_y: C.int(shiftY), fields: 1,
		black: 16 * step, neutral: 128 * step, top: 256*step - 1, luma_range: 219 * step, chroma_range: 224 * step,
		kr: C.float(f.matrix.kr), kb: C.float(f.matrix.kb),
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

// addBands divides a field among a few cores, and leaves the rest to the codecs and the kernels.
func (p *yuvFrame) addBands(field, rows int) {
	const mostBands, leastRows = 4, 128
	count := max(1, min(mostBands, runtime.GOMAXPROCS(0)/2, rows/leastRows))
	step := rows / count &^ 1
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

// toRGB fills a picture of RGBA8 or RGBA16, which clamp, or of RGBA32F, which does not.
func (p *yuvFrame) toRGB(m *pixel.Image) {
	p.eachBand(m.Format, func(_ int, b rowBand) {
		C.ks_to_rgba(p.shape, b.rows, &p.across[0], &p.down[b.rows.field][0], (*C.uint8_t)(&p.data[0]), (*C.uint8_t)(&m.Pix[0]), &b.scratch[0])
	})
}

// fromRGB fills the planes, and reports whether any pixel of the picture is translucent.
func (p *yuvFrame) fromRGB(m *pixel.Image) (translucent bool) {
	pass := func(confine C.int) (all C.int) {
		found := make([]C.int, len(p.bands))
		p.eachBand(m.Format, func(i int, b rowBand) {
			b.rows.confine = confine
			found[i] = C.ks_from_rgba(p.shape, b.rows, &p.across[0], &p.down[b.rows.field][0], (*C.uint8_t)(&m.Pix[0]), (*C.uint8_t)(&p.data[0]), &b.scratch[0])
		})
		for _, bits := range found {
			all |= bits
		}
		return all
	}

	// Interpolated chroma overshoots the codes' range at sharp edges, and subsampling takes that back. So colours are confined only if they must be.
	found := pass(0)
	if found&C.ks_clipped != 0 && m.Format.Floating() {
		pass(1)
	}
	return found&C.ks_translucent != 0
}

// quantize clamps and rounds a picture into one of RGBA8 or RGBA16.
func quantize(into, m *pixel.Image) {
	C.ks_quantize((*C.uint8_t)(&m.Pix[0]), formatsInC[m.Format], (*C.uint8_t)(&into.Pix[0]), formatsInC[into.Format], C.size_t(m.Size.Pixels()))
}
