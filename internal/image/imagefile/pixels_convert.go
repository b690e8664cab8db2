package imagefile

import (
	"math"
	"sync"
	"unsafe"

	"github.com/x448/float16"

	"example.com/kernelscope/internal/image/pixel"
)

// sample is the bits of one channel of a pixel, whether they hold an integer or a float.
type sample interface {
	uint8 | uint16 | uint32 | uint64
}

// The bits of 1.0 as a half and as a float.
const (
	halfOne  = 0x3c00
	floatOne = 0x3f800000
)

// viewAs reinterprets bytes as a slice of wider values in native byte order, without copying them.
func viewAs[T sample | float32 | float64 | [2]uint64](b []byte) []T {
	var one T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(one)))
}

// expandToRGBA fills rgba from pixels of grey, grey and alpha, RGB, or RGBA, according to the number of channels.
// one is the alpha of an opaque pixel.
func expandToRGBA[T sample](rgba, src []T, channels int, one T) {
	if channels == 4 {
		copy(rgba, src)
		return
	}
	for i := range len(rgba) / 4 {
		p := rgba[4*i:][:4]
		q := src[channels*i:]
		switch channels {
		case 1:
			grey := q[0]
			p[0] = grey
			p[1] = grey
			p[2] = grey
			p[3] = one
		case 2:
			grey := q[0]
			p[0] = grey
			p[1] = grey
			p[2] = grey
			p[3] = q[1]
		default:
			rgb := q[:3]
			p[0] = rgb[0]
			p[1] = rgb[1]
			p[2] = rgb[2]
			p[3] = one
		}
	}
}

// subtractRows stores the given slots of each RGBA pixel in out, after subtracting the pixel at the same place in base.
func subtractRows(out, rgba, base []byte, slots []int) {
	switch len(slots) {
	case 4:
		out = out[:len(rgba)]
		base = base[:len(rgba)]
		for i, v := range rgba {
			out[i] = v - base[i]
		}
	case 3:
		for i := range len(rgba) / 4 {
			d := out[3*i:][:3]
			p := rgba[4*i:][:4]
			q := base[4*i:][:4]
			d[0] = p[0] - q[0]
			d[1] = p[1] - q[1]
			d[2] = p[2] - q[2]
		}
	default:
		for c, slot := range slots {
			for i := range len(rgba) / 4 {
				out[len(slots)*i+c] = rgba[4*i+slot] - base[4*i+slot]
			}
		}
	}
}

// halfTable returns the value of every half, indexed by its bits. Unlike package float16, it preserves a signalling NaN.
var halfTable = sync.OnceValue(func() *[1 << 16]float32 {
	var table [1 << 16]float32
	for bits := range uint32(len(table)) {
		h := float16.Frombits(uint16(bits))
		table[bits] = h.Float32()
		if h.IsNaN() {
			table[bits] = math.Float32frombits(bits>>15<<31 | 0x7f800000 | bits&0x3ff<<13)
		}
	}
	return &table
})

// toHalf returns the bits of the nearest half. It preserves as much of a NaN as a half holds.
func toHalf(v float32) uint16 {
	if v != v {
		h, _ := float16.FromNaN32ps(v)
		return h.Bits()
	}
	return float16.Fromfloat32(v).Bits()
}

// toIntegerFormat converts a picture to RGBA8 or RGBA16. It returns m itself if m is in that format already.
func toIntegerFormat(m *pixel.Image, format pixel.Format) *pixel.Image {
	if m.Format == format {
		return m
	}
	out := pixel.NewImage(m.Size, format)
	out.SourceInfo = m.SourceInfo
	sources := pictureChannels(m)
	for slot, target := range pictureChannels(out) {
		target.whole = holdsWholeNumbers(m, slot)
		target.copyFrom(&sources[slot])
	}
	return out
}

// holdsWholeNumbers reports whether a slot of the picture holds an array's own integers, and not fractions.
// An alpha channel that the array did not have is a fraction.
func holdsWholeNumbers(m *pixel.Image, slot int) bool {
	c := extrasOf(m).channels
	return m.SourceInfo.Whole && (slot < 3 || c != nil && c.chosen.hasAlpha())
}

// rescale maps a level from the range 0 to from onto the range 0 to to, rounding to the nearest.
func rescale(level, from, to int) int { return (level*to + from/2) / from }

// convertFloats converts a picture between RGBA16F and RGBA32F, passing each row through change unless that is nil.
// It does not modify m, but returns m itself if there is nothing to do.
func convertFloats(m *pixel.Image, format pixel.Format, change func(row []float32)) *pixel.Image {
	if m.Format == format && change == nil {
		return m
	}

	out := pixel.NewImage(m.Size, format)
	table := halfTable()
	out.SourceInfo = m.SourceInfo
	parallelStrips(m, func(_, top, bottom int) {
		row := make([]float32, 4*m.Size.W)
		for y := top; y < bottom; y++ {
			if m.Format == pixel.RGBA32F {
				copy(row, viewAs[float32](m.Row(y)))
			} else {
				for i, h := range viewAs[uint16](m.Row(y)) {
					row[i] = table[h]
				}
			}
			if change != nil {
				change(row)
			}
			if format == pixel.RGBA32F {
				copy(viewAs[float32](out.Row(y)), row)
				continue
			}
			narrow := viewAs[uint16](out.Row(y))
			for i, v := range row {
				narrow[i] = toHalf(v)
			}
		}
	})
	return out
}
