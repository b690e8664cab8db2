package pixel

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"
)

// Image is an RGBA picture in host memory: top row first, no padding, straight alpha, native byte order.
// In a volume the slices follow each other, so row y of slice z has the number z*Size.H + y.
type Image struct {
	Size       Size
	Format     Format
	Pix        []byte
	SourceInfo SourceInfo
}

// NewImage returns a transparent black picture.
func NewImage(size Size, format Format) *Image {
	return &Image{Size: size, Format: format, Pix: make([]byte, size.Pixels()*format.Bytes())}
}

// Bytes returns the memory that the picture takes, including the extras from its file.
func (m *Image) Bytes() int {
	if m.SourceInfo.Extras == nil {
		return len(m.Pix)
	}
	return len(m.Pix) + m.SourceInfo.Extras.Bytes()
}

// Row returns the bytes of row y.
func (m *Image) Row(y int) []byte {
	stride := m.Size.W * m.Format.Bytes()
	return m.Pix[y*stride : (y+1)*stride]
}

// Slice returns slice z of a volume as a picture that shares the volume's memory.
func (m *Image) Slice(z int) *Image {
	size := m.Size.Flat()
	bytes := size.Pixels() * m.Format.Bytes()
	return &Image{Size: size, Format: m.Format, Pix: m.Pix[z*bytes : (z+1)*bytes : (z+1)*bytes], SourceInfo: m.SourceInfo}
}

// At returns a pixel as a kernel reads it.
func (m *Image) At(x, y int) (rgba [4]float32) {
	p := m.Pix[(y*m.Size.W+x)*m.Format.Bytes():]
	for c := range rgba {
		switch m.Format.Type {
		case UNorm8:
			rgba[c] = float32(p[c]) / math.MaxUint8
		case UNorm16:
			rgba[c] = float32(binary.NativeEndian.Uint16(p[2*c:])) / math.MaxUint16
		case Half:
			rgba[c] = float16.Frombits(binary.NativeEndian.Uint16(p[2*c:])).Float32()
		default:
			rgba[c] = math.Float32frombits(binary.NativeEndian.Uint32(p[4*c:]))
		}
	}
	return rgba
}

// Set stores a pixel as a kernel writes it: for normalised types, the values are clamped and rounded.
func (m *Image) Set(x, y int, rgba [4]float32) {
	p := m.Pix[(y*m.Size.W+x)*m.Format.Bytes():]
	for c, v := range rgba {
		switch m.Format.Type {
		case UNorm8:
			p[c] = uint8(min(max(v, 0), 1)*math.MaxUint8 + 0.5)
		case UNorm16:
			binary.NativeEndian.PutUint16(p[2*c:], uint16(min(max(v, 0), 1)*math.MaxUint16+0.5))
		case Half:
			binary.NativeEndian.PutUint16(p[2*c:], float16.Fromfloat32(v).Bits())
		default:
			binary.NativeEndian.PutUint32(p[4*c:], math.Float32bits(v))
		}
	}
}

// Every reports whether all pixels pass the test. It stops at the first pixel that fails.
func (m *Image) Every(test func(rgba [4]float32) bool) bool {
	for y := range m.Size.Rows() {
		for x := range m.Size.W {
			if !test(m.At(x, y)) {
				return false
			}
		}
	}
	return true
}

// ToFloats converts the picture's pixels to RGBA32F. It returns m itself if m is in that format already.
func (m *Image) ToFloats() *Image {
	if m.Format == RGBA32F {
		return m
	}
	out := NewImage(m.Size, RGBA32F)
	for y := range m.Size.Rows() {
		for x := range m.Size.W {
			out.Set(x, y, m.At(x, y))
		}
	}
	return out
}
