package pixel

import "example.com/kernelscope/internal/image/colorspace"

// Decoded takes a colour from sRGB to linear light. Alpha stays, and a negative value keeps its sign.
func Decoded(c [4]float32) [4]float32 { return transfer(c, colorspace.DecodeSRGB) }

// Encoded undoes Decoded.
func Encoded(c [4]float32) [4]float32 { return transfer(c, colorspace.EncodeSRGB) }

func transfer(c [4]float32, curve func(float64) float64) [4]float32 {
	for i, v := range c[:3] {
		c[i] = float32(curve(float64(v)))
	}
	return c
}

// InFloats returns the picture as RGBA32F, which may be the picture itself.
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

// Thumbnail fills a size with the middle of the picture, from a few samples a pixel.
func (m *Image) Thumbnail(size Size) *Image {
	const taps = 3
	out := NewImage(size, m.Format)
	out.SourceInfo = m.SourceInfo
	step := min(float64(m.Size.W)/float64(size.W), float64(m.Size.H)/float64(size.H))
	at := func(i, tap, to, from int) int {
		return min(max(int(float64(from)/2+step*(float64(i)+(float64(tap)+0.5)/taps-float64(to)/2)), 0), from-1)
	}
	for i := range size.Pixels() {
		var sum [4]float32
		for tap := range taps * taps {
			for c, v := range m.At(at(i%size.W, tap%taps, size.W, m.Size.W), at(i/size.W, tap/taps, size.H, m.Size.H)) {
				sum[c] += v / (taps * taps)
			}
		}
		out.Set(i%size.W, i/size.W, sum)
	}
	return out
}
