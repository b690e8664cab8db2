package imagefile

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
	"unsafe"

	"github.com/x448/float16"

	"example.com/kernelscope/internal/image/pixel"
)

// sample is the bits of one channel, whether they are an integer or a float.
type sample interface {
	uint8 | uint16 | uint32 | uint64
}

const (
	halfOne  = 0x3c00
	floatOne = 0x3f800000
)

// view sees bytes as wider values, in native order.
func view[T sample | float32 | float64 | [2]uint64](b []byte) []T {
	var one T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(one)))
}

// expand makes RGBA of grey, grey and alpha, RGB, or RGBA.
func expand[T sample](rgba, src []T, channels int, one T) {
	if channels == 4 {
		copy(rgba, src)
		return
	}
	for i := range len(rgba) / 4 {
		p := rgba[4*i:][:4]
		q := src[channels*i:]
		switch channels {
		case 1:
			p[0], p[1], p[2], p[3] = q[0], q[0], q[0], one
		case 2:
			p[0], p[1], p[2], p[3] = q[0], q[0], q[0], q[1]
		default:
			p[0], p[1], p[2], p[3] = q[0], q[1], q[2], one
		}
	}
}

// differences stores some channels of each RGBA pixel, less those of the pixel at the same place in base.
func differences(out, rgba, base []byte, slots []int) {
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

// halves holds the value of every half. Unlike package float16, it keeps a signalling NaN as it is.
var halves = sync.OnceValue(func() *[1 << 16]float32 {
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

func toHalf(v float32) uint16 {
	if v != v {
		h, _ := float16.FromNaN32ps(v)
		return h.Bits()
	}
	return float16.Fromfloat32(v).Bits()
}

// inFormat returns the picture in a format of integers, which may be the picture itself.
func inFormat(m *pixel.Image, format pixel.Format) *pixel.Image {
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

// holdsWholeNumbers reports whether a picture's red, green, blue or alpha is an array's own numbers. An alpha that the array lacks is not.
func holdsWholeNumbers(m *pixel.Image, slot int) bool {
	c := sourceOf(m).contents
	return m.SourceInfo.Whole && (slot < 3 || c != nil && c.chosen.hasAlpha())
}

// swapBytes reverses the byte order of samples, in place.
func swapBytes(data []byte, sampleBytes int) {
	for value := range slices.Chunk(data, sampleBytes) {
		slices.Reverse(value)
	}
}

// swap16 turns big-endian samples into native ones, or back, in place.
func swap16(samples []byte) []byte {
	for i := 0; i+1 < len(samples); i += 2 {
		binary.NativeEndian.PutUint16(samples[i:], binary.BigEndian.Uint16(samples[i:]))
	}
	return samples
}

// nativeBigEndian is whether this machine stores a number's highest byte first.
var nativeBigEndian = binary.NativeEndian.Uint16([]byte{0, 1}) == 1

// convertFloats takes RGBA16F or RGBA32F to either, passing each row through change, if any. It leaves m as it is.
func convertFloats(m *pixel.Image, format pixel.Format, change func(row []float32)) *pixel.Image {
	if m.Format == format && change == nil {
		return m
	}
	out := pixel.NewImage(m.Size, format)
	table := halves()
	out.SourceInfo = m.SourceInfo
	inStrips(m, func(_, top, bottom int) {
		row := make([]float32, 4*m.Size.W)
		for y := top; y < bottom; y++ {
			if m.Format == pixel.RGBA32F {
				copy(row, view[float32](m.Row(y)))
			} else {
				for i, h := range view[uint16](m.Row(y)) {
					row[i] = table[h]
				}
			}
			if change != nil {
				change(row)
			}
			if format == pixel.RGBA32F {
				copy(view[float32](out.Row(y)), row)
				continue
			}
			narrow := view[uint16](out.Row(y))
			for i, v := range row {
				narrow[i] = toHalf(v)
			}
		}
	})
	return out
}
