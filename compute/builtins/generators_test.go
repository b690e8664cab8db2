package builtins_test

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
)

// startGenerator starts a session for a built-in that has no input.
func startGenerator(t *testing.T, kernel string, size pixel.Size, values settings) *session {
	t.Helper()
	return start(t, job{kernel: kernel, size: size, settings: values, local: fixedGroup})
}

// escapeColour returns the colour that mandelbrot should give the point c when its hue is 0.25.
func escapeColour(c complex128, limit int) rgba {
	var z complex128
	for n := 1; n <= limit; n++ {
		z = z*z + c
		if cmplx.Abs(z) >= 16 {
			depth := math.Sqrt(float64(n) + 2 - math.Log2(math.Log2(cmplx.Abs(z))))
			colour := perChannel(func(i int) float64 {
				return (1 + math.Cos(0.8*depth+math.Pi/2+rgba{1.6, 2.2, 2.9}[i])) / 2 * depth * depth / (depth*depth + 4)
			})
			colour[3] = 1
			return colour
		}
	}
	return grey(0)
}

func TestMandelbrotColoursByEscapeTime(t *testing.T) {
	for _, size := range oddSizes {
		values := settings{"real": "-0.6", "imaginary": "0.5", "zoom": "1.5", "hue": "0.25", "iterations": "30"}
		got := startGenerator(t, "mandelbrot", size, values).advance(1).picture()
		expect(t, got, 2e-3, func(x, y int) rgba {
			offset := complex(float64(x-size.W/2), float64(size.H/2-y))
			pixelSize := complex(2.5/1.5/float64(size.H), 0)
			return escapeColour(-0.6+0.5i+offset*pixelSize, 30)
		})
	}
}

func TestMandelbrotHasItsKnownArea(t *testing.T) {
	size := pixel.Size{W: 301, H: 299}
	got := startGenerator(t, "mandelbrot", size, settings{"iterations": "4000"}).advance(1).picture()
	black := 0.0
	for _, c := range fieldOf(got).pixels {
		if c == grey(0) {
			black++
		}
	}
	if area := black * squared(2.5/float64(size.H)); math.Abs(area-1.5066) > 0.02 {
		t.Errorf("the area is %.4f", area)
	}
}

// scramble is the hash function of the same name in random.h.
func scramble(x uint32) uint32 {
	x += 0x9e3779b9
	x = (x ^ x>>16) * 0x85ebca6b
	x = (x ^ x>>13) * 0xc2b2ae35
	return x ^ x>>16
}

// perlin sums the ramps of the cell's eight corners, each multiplied by its own window function. It shares only the
// choice of gradients with the kernel.
func perlin(at [3]float64, seed uint32) (sum float64) {
	gradients := [12][3]float64{
		{1, 1, 0}, {-1, 1, 0}, {1, -1, 0}, {-1, -1, 0},
		{1, 0, 1}, {-1, 0, 1}, {1, 0, -1}, {-1, 0, -1},
		{0, 1, 1}, {0, -1, 1}, {0, 1, -1}, {0, -1, -1},
	}
	for corner := range 8 {
		hash := scramble(seed)
		window := 1.0
		ramp := 0.0
		var offset [3]float64
		for axis, v := range slices.Backward(at[:]) {
			lattice := math.Floor(v) + float64(corner>>axis&1)
			hash = scramble(hash + uint32(lattice))
			offset[axis] = v - lattice
			s := tent(offset[axis])
			window *= (6*s*s - 15*s + 10) * s * s * s
		}
		for axis, g := range gradients[hash%12] {
			ramp += g * offset[axis]
		}
		sum += window * ramp
	}
	return sum
}

func TestNoiseSumsOctavesOfPerlinNoise(t *testing.T) {
	for kind, shape := range map[string]func(float64) float64{
		"clouds":     func(n float64) float64 { return 0.5 + n },
		"turbulence": func(n float64) float64 { return 2 * math.Abs(n) },
		"ridges":     func(n float64) float64 { return squared(1-math.Abs(n)) * (1 - math.Abs(n)) },
	} {
		for _, size := range oddSizes {
			values := settings{"kind": kind, "scale": "11", "octaves": "3", "roughness": "0.6", "speed": "2", "seed": "5"}
			s := startGenerator(t, "noise", size, values)
			expect(t, s.advance(4).picture(), 2e-5, func(x, y int) rgba {
				var sum float64
				for octave, f := range []float64{1, 2, 4} {
					at := [3]float64{f * (float64(x) + 0.5) / 11, f * (float64(y) + 0.5) / 11, f * (0.37 + 2*3.0/fps)}
					sum += math.Pow(0.6, float64(octave)) * shape(perlin(at, uint32(5*12+octave)))
				}
				return grey(saturate(sum / (1 + 0.6 + 0.36)))
			})
		}
	}
}

func TestWhiteNoiseIsUniformAndUncorrelated(t *testing.T) {
	size := pixel.Size{W: 201, H: 199}
	s := startGenerator(t, "noise", size, settings{"kind": "white"})
	first := fieldOf(s.advance(1).picture())
	second := fieldOf(s.advance(1).picture())

	var tenths [10]float64
	for _, c := range first.pixels {
		tenths[int(10*c[0])] += 1 / float64(size.Pixels())
	}
	if slices.Min(tenths[:]) < 0.094 || slices.Max(tenths[:]) > 0.106 {
		t.Errorf("the tenths hold %.3f", tenths)
	}

	for name, other := range map[string]field{
		"the next frame": second,
		"the next pixel": newField(size, func(x, y int) rgba { return first.at((x+1)%size.W, y) }),
		"the next row":   newField(size, func(x, y int) rgba { return first.at(x, (y+1)%size.H) }),
	} {
		if apart := rmsDifference(first, other); math.Abs(apart-math.Sqrt(1.0/6)) > 0.005 {
			t.Errorf("%s is %.4f away, and independent values would be 0.4082", name, apart)
		}
	}
}
