package imagefile

import (
	"math"

	"example.com/kernelscope/internal/image/pixel"
)

// widening is how many times its own bytes straighten may add to a picture of halves.
const widening = 3

// straighten divides associated alpha out, in place where it can. Halves widen if they cannot hold the quotients.
func straighten(m *pixel.Image) *pixel.Image {
	switch m.Format {
	case pixel.RGBA8:
		divideIntegers(m.Pix)
	case pixel.RGBA16:
		divideIntegers(view[uint16](m.Pix))
	case pixel.RGBA32F:
		divide(view[float32](m.Pix))
	default:
		if m.Opaque() {
			return m
		}
		wide := convertFloats(m, pixel.RGBA32F, divide)
		table := halves()
		for _, bits := range view[uint32](wide.Pix) {
			if math.Float32bits(table[toHalf(math.Float32frombits(bits))]) != bits {
				return wide
			}
		}
		return convertFloats(wide, pixel.RGBA16F, nil)
	}
	return m
}

func divideIntegers[T uint8 | uint16](rgba []T) {
	full := uint32(^T(0))
	for ; len(rgba) > 0; rgba = rgba[4:] {
		if a := uint32(rgba[3]); a != 0 && a != full {
			for c, v := range rgba[:3] {
				rgba[c] = T(min((uint32(v)*full+a/2)/a, full))
			}
		}
	}
}

// scales reports whether multiplying by an alpha changes a colour and can be undone.
func scales(a float32) bool { return a != 1 && a != 0 && a >= -math.MaxFloat32 && a <= math.MaxFloat32 }

func divide(rgba []float32) {
	for ; len(rgba) > 0; rgba = rgba[4:] {
		if a := rgba[3]; scales(a) {
			for c, v := range rgba[:3] {
				if v == v { // arithmetic would change a NaN's bits
					rgba[c] = v / a
				}
			}
		}
	}
}

func multiply(rgba []float32) {
	for ; len(rgba) > 0; rgba = rgba[4:] {
		if a := rgba[3]; scales(a) {
			for c, v := range rgba[:3] {
				if v == v {
					rgba[c] = v * a
				}
			}
		}
	}
}

// dividesExactly reports whether multiply would undo divide.
func dividesExactly(rgba []float32) bool {
	for ; len(rgba) > 0; rgba = rgba[4:] {
		if a := rgba[3]; scales(a) {
			for _, v := range rgba[:3] {
				if v == v && float32(v/a)*a != v {
					return false
				}
			}
		}
	}
	return true
}

// premultiplied returns a copy of a picture of integers, with its colours multiplied by its alpha.
func premultiplied(m *pixel.Image) *pixel.Image {
	out := pixel.NewImage(m.Size, m.Format)
	inRows(bounds(m.Size), func(y int) {
		for x := range m.Size.W {
			rgba := m.At(x, y)
			multiply(rgba[:])
			out.Set(x, y, rgba)
		}
	})
	return out
}
