package pixel

import "math"

// Pattern returns a test picture with no symmetry, so that a flip, a shift or swapped channels will show.
// Its values are multiples of 1/255, and a different seed changes every pixel.
func Pattern(size Size, format Format, seed int) *Image {
	m := NewImage(size, format)
	level := func(v int) float32 { return float32(v&0xff) / math.MaxUint8 }
	for y := range size.Rows() {
		for x := range size.W {
			red := level(3*x + y + seed)
			green := level(5*y + x/7 + 40)
			blue := level(x*y/3 + 11*seed + 90)
			alpha := level(255 - (x+2*y)%97)
			m.Set(x, y, [4]float32{red, green, blue, alpha})
		}
	}
	return m
}
