package engine

import (
	"math"

	"example.com/kernelscope/internal/image/pixel"
)

type rgba = [4]float32

// mapped is the reference for a kernel whose result depends only on the input pixel at the same place.
func mapped(m *pixel.Image, change func(c rgba) rgba) func(x, y int) rgba {
	return func(x, y int) rgba { return change(m.At(x, y)) }
}

// solid is the reference for a picture of one colour.
func solid(c rgba) func(x, y int) rgba { return func(int, int) rgba { return c } }

// clamped returns the pixel at (x, y), or the nearest pixel of the edge.
func clamped(m *pixel.Image, x, y int) rgba {
	return m.At(min(max(x, 0), m.Size.W-1), min(max(y, 0), m.Size.H-1))
}

// addScaled returns a + weight * b.
func addScaled(a rgba, weight float32, b rgba) rgba {
	for c := range a {
		a[c] += weight * b[c]
	}
	return a
}

func near(got float32, want, tolerance float64) bool { return math.Abs(float64(got)-want) <= tolerance }
