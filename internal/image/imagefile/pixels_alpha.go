package imagefile

import (
	"math"

	"example.com/kernelscope/internal/image/pixel"
)

// halfWidening is how many times its own size unpremultiply may allocate, on top of a picture of halves.
const halfWidening = 3

// unpremultiply divides the colours by alpha, in place where it can. A picture of halves becomes a picture of floats if
// halves cannot hold the quotients exactly.
func unpremultiply(m *pixel.Image) *pixel.Image {
	switch m.Format {
	case pixel.RGBA8:
		unpremultiplyIntegers(m.Pix)
	case pixel.RGBA16:
		unpremultiplyIntegers(viewAs[uint16](m.Pix))
	case pixel.RGBA32F:
		unpremultiplyFloats(viewAs[float32](m.Pix))
	default:
		if m.Opaque() {
			return m
		}
		wide := convertFloats(m, pixel.RGBA32F, unpremultiplyFloats)
		table := halfTable()
		for _, bits := range viewAs[uint32](wide.Pix) {
			if math.Float32bits(table[toHalf(math.Float32frombits(bits))]) != bits {
				return wide
			}
		}
		return convertFloats(wide, pixel.RGBA16F, nil)
	}
	return m
}

// unpremultiplyIntegers divides RGBA pixels by their alpha in place, rounding to the nearest level.
func unpremultiplyIntegers[T uint8 | uint16](rgba []T) {
	full := uint32(^T(0))
	for ; len(rgba) > 0; rgba = rgba[4:] {
		if a := uint32(rgba[3]); a != 0 && a != full {
			for c, v := range rgba[:3] {
				rgba[c] = T(min((uint32(v)*full+a/2)/a, full))
			}
		}
	}
}

// isInvertibleAlpha reports whether multiplying by the alpha changes a colour in a way that dividing can undo.
func isInvertibleAlpha(a float32) bool {
	return a != 1 && a != 0 && a >= -math.MaxFloat32 && a <= math.MaxFloat32
}

// unpremultiplyFloats divides RGBA pixels by their alpha in place.
func unpremultiplyFloats(rgba []float32) {
	for ; len(rgba) > 0; rgba = rgba[4:] {
		if a := rgba[3]; isInvertibleAlpha(a) {
			for c, v := range rgba[:3] {
				if v == v { // A NaN is skipped, since arithmetic would change its bits.
					rgba[c] = v / a
				}
			}
		}
	}
}

// premultiplyFloats multiplies RGBA pixels by their alpha in place. It leaves NaNs as they are.
func premultiplyFloats(rgba []float32) {
	for ; len(rgba) > 0; rgba = rgba[4:] {
		if a := rgba[3]; isInvertibleAlpha(a) {
			for c, v := range rgba[:3] {
				if v == v {
					rgba[c] = v * a
				}
			}
		}
	}
}

// unpremultipliesExactly reports whether premultiplyFloats would exactly undo unpremultiplyFloats for these pixels.
func unpremultipliesExactly(rgba []float32) bool {
	for ; len(rgba) > 0; rgba = rgba[4:] {
		if a := rgba[3]; isInvertibleAlpha(a) {
			for _, v := range rgba[:3] {
				if v == v && float32(v/a)*a != v {
					return false
				}
			}
		}
	}
	return true
}

// premultiplied returns a copy of a picture of integers in which the colours are multiplied by alpha.
func premultiplied(m *pixel.Image) *pixel.Image {
	out := pixel.NewImage(m.Size, m.Format)
	parallelRows(bounds(m.Size), func(y int) {
		for x := range m.Size.W {
			rgba := m.At(x, y)
			premultiplyFloats(rgba[:])
			out.Set(x, y, rgba)
		}
	})
	return out
}
