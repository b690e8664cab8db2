package pixel

import "example.com/kernelscope/internal/image/colorspace"

// DecodeSRGB converts a colour from sRGB to linear light. Alpha is unchanged, and a negative value keeps its sign.
func Decoded(c [4]float32) [4]float32 { return applyCurve(c, colorspace.DecodeSRGB) }

// EncodeSRGB converts a colour from linear light to sRGB.
func Encoded(c [4]float32) [4]float32 { return applyCurve(c, colorspace.EncodeSRGB) }

func applyCurve(c [4]float32, curve func(float64) float64) [4]float32 {
	for i, v := range c[:3] {
		c[i] = float32(curve(float64(v)))
	}
	return c
}

// ToFloats converts the picture's pixels to RGBA32F. It returns m itself if m is in that format already.
func (m *Image) InFloats() *Image {
	if m.Format == RGBA32F {
		return m
	}
	out := NewImage(m.Size, RGBA32F)
	for y := range m.Size.H {
		for x := range m.Size.W {
			out.Set(x, y, m.At(x, y))
		}
	}
	return out
}

// Thumbnail scales the picture to cover the given size, and crops it to the middle. Each pixel averages a few samples.
func (m *Image) Thumbnail(size Size) *Image {
	const taps = 3
	out := NewImage(size, m.Format)
	out.SourceInfo = m.SourceInfo

	step := min(float64(m.Size.W)/float64(size.W), float64(m.Size.H)/float64(size.H))
	// at returns the source coordinate of one tap of pixel i, along an axis that has the lengths to and from.
	at := func(i, tap, to, from int) int {
		offset := float64(i) + (float64(tap)+0.5)/taps - float64(to)/2
		return min(max(int(float64(from)/2+step*offset), 0), from-1)
	}

	for i := range size.Pixels() {
		x := i % size.W
		y := i / size.W
		var sum [4]float32
		for tap := range taps * taps {
			sourceX := at(x, tap%taps, size.W, m.Size.W)
			sourceY := at(y, tap/taps, size.H, m.Size.H)
			for c, v := range m.At(sourceX, sourceY) {
				sum[c] += v / (taps * taps)
			}
		}
		out.Set(x, y, sum)
	}
	return out
}
