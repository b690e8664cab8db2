package builtins_test

import (
	"fmt"
	"math"
	"testing"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

// oddSizes are not multiples of any tile or work-group size.
var oddSizes = []pixel.Size{{W: 37, H: 19}, {W: 1, H: 1}}

// fixedGroup is a work-group size that makes launches extend past the picture, as they do on a GPU. It also saves PoCL
// from compiling again for each picture size.
var fixedGroup = plan.Extent{8, 4}

type rgba = [4]float64

// field is a picture in float64 whose edges are clamped. The reference implementations work on fields.
type field struct {
	size   pixel.Size
	pixels []rgba
}

// newField returns a field whose pixels are given by a function.
func newField(size pixel.Size, at func(x, y int) rgba) field {
	f := field{size: size}
	for i := range size.Pixels() {
		f.pixels = append(f.pixels, at(i%size.W, i/size.W))
	}
	return f
}

func fieldOf(m *pixel.Image) field {
	return newField(m.Size, func(x, y int) rgba { return clampedAt(m, x, y) })
}

func (f field) at(x, y int) rgba {
	return f.pixels[min(max(y, 0), f.size.H-1)*f.size.W+min(max(x, 0), f.size.W-1)]
}

func (f field) image() *pixel.Image {
	return newImage(f.size.W, f.size.H, func(x, y int) [4]float32 {
		c := f.at(x, y)
		return [4]float32{float32(c[0]), float32(c[1]), float32(c[2]), float32(c[3])}
	})
}

// perChannel returns the pixel whose channel c is value(c).
func perChannel(value func(c int) float64) rgba { return rgba{value(0), value(1), value(2), value(3)} }

// mapChannels returns a field of the same size, in which value gives each channel of each pixel.
func (f field) mapChannels(value func(x, y, c int) float64) field {
	return newField(f.size, func(x, y int) rgba { return perChannel(func(c int) float64 { return value(x, y, c) }) })
}

// mapColours is like mapChannels, but keeps alpha.
func (f field) mapColours(value func(x, y, c int) float64) field {
	return f.mapChannels(func(x, y, c int) float64 {
		if c == 3 {
			return f.at(x, y)[3]
		}
		return value(x, y, c)
	})
}

// forSquare calls visit with each offset in a square of side 2*radius+1.
func forSquare(radius int, visit func(dx, dy int)) {
	for dy := -radius; dy <= radius; dy++ {
		for dx := -radius; dx <= radius; dx++ {
			visit(dx, dy)
		}
	}
}

func (f field) weightedMean(radius int, weight func(dx, dy int) float64) field {
	return f.mapChannels(func(x, y, c int) float64 {
		var sum, total float64
		forSquare(radius, func(dx, dy int) {
			w := weight(dx, dy)
			sum += w * f.at(x+dx, y+dy)[c]
			total += w
		})
		return sum / total
	})
}

func (f field) boxed(radius int) field {
	return f.weightedMean(radius, func(int, int) float64 { return 1 })
}

func (f field) blurred(sigma float64) field {
	if sigma == 0 {
		return f
	}
	return f.weightedMean(int(math.Ceil(3*sigma)), func(dx, dy int) float64 {
		return math.Exp(-float64(dx*dx+dy*dy) / (2 * sigma * sigma))
	})
}

func (f field) sobel(x, y, c int) (across, down float64) {
	forSquare(1, func(dx, dy int) {
		v := f.at(x+dx, y+dy)[c]
		across += v * float64(dx*(2-dy*dy))
		down += v * float64(dy*(2-dx*dx))
	})
	return across, down
}

// interpolate returns the weighted sum of the 4x4 pixels around a position. Pixel centres are at whole numbers.
func interpolate(at func(x, y int) rgba, x, y float64, weight func(float64) float64) (sum rgba) {
	for i := range 16 {
		px := math.Floor(x) + float64(i%4-1)
		py := math.Floor(y) + float64(i/4-1)
		for c, v := range at(int(px), int(py)) {
			sum[c] += weight(px-x) * weight(py-y) * v
		}
	}
	return sum
}

// flatField returns a field of one colour.
func flatField(size pixel.Size, c rgba) field {
	return newField(size, func(int, int) rgba { return c })
}

// lerp interpolates linearly from a, where t is 0, to b, where t is 1.
func lerp(a, b rgba, t float64) rgba {
	return perChannel(func(c int) float64 { return a[c] + t*(b[c]-a[c]) })
}

func squared(v float64) float64 { return v * v }

// tent is the weight function of linear interpolation.
func tent(d float64) float64 { return max(1-math.Abs(d), 0) }

func rec709(c rgba) float64 { return 0.2126*c[0] + 0.7152*c[1] + 0.0722*c[2] }

func grey(v float64) rgba { return rgba{v, v, v, 1} }

func saturate(v float64) float64 { return min(max(v, 0), 1) }

// rmsDifference returns the root mean square of the differences between two fields' colour channels.
func rmsDifference(a, b field) float64 {
	var sum float64
	for i, p := range a.pixels {
		for c := range 3 {
			sum += squared(p[c] - b.pixels[i][c])
		}
	}
	return math.Sqrt(sum / float64(3*len(a.pixels)))
}

// runFilter runs a built-in on fields, and returns its frame 0.
func runFilter(t *testing.T, kernel string, values settings, inputs ...field) *pixel.Image {
	t.Helper()
	j := job{kernel: kernel, settings: values, local: fixedGroup}
	for _, in := range inputs {
		j.inputs = append(j.inputs, in.image())
	}
	return run(t, j)
}

// asData adds the setting that makes a built-in treat alpha like any other channel, and returns values.
func asData(values settings) settings {
	values["weigh_alpha"] = "Off"
	return values
}

// expectFilter checks each implementation of a built-in against a reference, on a random picture of each of the oddSizes.
func expectFilter(t *testing.T, kernel string, values settings, tolerance float32, want func(in field) field) {
	t.Helper()
	expectFilterAt(t, oddSizes, kernel, values, tolerance, want)
}

func expectFilterAt(t *testing.T, sizes []pixel.Size, kernel string, values settings, tolerance float32, want func(in field) field) {
	t.Helper()
	for _, size := range sizes {
		in := randomImage(size.W, size.H, 7)
		wanted := want(fieldOf(in))
		t.Run(fmt.Sprint(kernel, values, size), func(t *testing.T) {
			eachImplementation(t, kernel, func(t *testing.T, j job) {
				j.settings = values
				j.local = fixedGroup
				j.inputs = []*pixel.Image{in}
				expect(t, run(t, j), tolerance, wanted.at)
			})
		})
	}
}
