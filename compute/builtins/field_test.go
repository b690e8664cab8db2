package builtins_test

import (
	"fmt"
	"math"
	"testing"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/image/pixel"
)

// oddSizes divide into no tile or work-group.
var oddSizes = []pixel.Size{{W: 37, H: 19}, {W: 1, H: 1}}

// oneGroup makes launches reach past the picture, as a GPU's do, and saves PoCL from compiling again for each size.
var oneGroup = plan.Extent{8, 4}

type rgba = [4]float64

// field is a picture in float64 whose edge repeats, from which the references are built.
type field struct {
	size   pixel.Size
	pixels []rgba
}

func tabulate(size pixel.Size, at func(x, y int) rgba) field {
	f := field{size: size}
	for i := range size.Pixels() {
		f.pixels = append(f.pixels, at(i%size.W, i/size.W))
	}
	return f
}

func fieldOf(m *pixel.Image) field {
	return tabulate(m.Size, func(x, y int) rgba { return clamped(m, x, y) })
}

func (f field) at(x, y int) rgba {
	return f.pixels[min(max(y, 0), f.size.H-1)*f.size.W+min(max(x, 0), f.size.W-1)]
}

func (f field) image() *pixel.Image {
	return painted(f.size.W, f.size.H, func(x, y int) [4]float32 {
		c := f.at(x, y)
		return [4]float32{float32(c[0]), float32(c[1]), float32(c[2]), float32(c[3])}
	})
}

func channels(value func(c int) float64) rgba { return rgba{value(0), value(1), value(2), value(3)} }

// each makes a field of the same size, channel by channel.
func (f field) each(value func(x, y, c int) float64) field {
	return tabulate(f.size, func(x, y int) rgba { return channels(func(c int) float64 { return value(x, y, c) }) })
}

// colours is each, but keeps alpha.
func (f field) colours(value func(x, y, c int) float64) field {
	return f.each(func(x, y, c int) float64 {
		if c == 3 {
			return f.at(x, y)[3]
		}
		return value(x, y, c)
	})
}

func square(radius int, visit func(dx, dy int)) {
	for dy := -radius; dy <= radius; dy++ {
		for dx := -radius; dx <= radius; dx++ {
			visit(dx, dy)
		}
	}
}

func (f field) weightedMean(radius int, weight func(dx, dy int) float64) field {
	return f.each(func(x, y, c int) float64 {
		var sum, total float64
		square(radius, func(dx, dy int) {
			w := weight(dx, dy)
			sum = sum + w*f.at(x+dx, y+dy)[c]
			total = total + w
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
	return f.weightedMean(int(math.Ceil(3*sigma)), func(dx, dy int) float64 { return math.Exp(-float64(dx*dx+dy*dy) / (2 * sigma * sigma)) })
}

func (f field) sobel(x, y, c int) (across, down float64) {
	square(1, func(dx, dy int) {
		v := f.at(x+dx, y+dy)[c]
		across = across + v*float64(dx*(2-dy*dy))
		down = down + v*float64(dy*(2-dx*dx))
	})
	return across, down
}

// interpolate weighs the sixteen pixels around a place, with pixel centres at whole numbers.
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

func squared(v float64) float64 { return v * v }

func tent(d float64) float64 { return max(1-math.Abs(d), 0) }

func rec709(c rgba) float64 { return 0.2126*c[0] + 0.7152*c[1] + 0.0722*c[2] }

func grey(v float64) rgba { return rgba{v, v, v, 1} }

func saturate(v float64) float64 { return min(max(v, 0), 1) }

// rmsApart is the root mean square of the difference in colour.
func rmsApart(a, b field) float64 {
	var sum float64
	for i, p := range a.pixels {
		for c := range 3 {
			sum += squared(p[c] - b.pixels[i][c])
		}
	}
	return math.Sqrt(sum / float64(3*len(a.pixels)))
}

// filtered runs a built-in on fields.
func filtered(t *testing.T, kernel string, values set, inputs ...field) *pixel.Image {
	t.Helper()
	j := job{kernel: kernel, set: values, local: oneGroup}
	for _, in := range inputs {
		j.inputs = append(j.inputs, in.image())
	}
	return run(t, j)
}

// asData adds the setting under which a built-in takes each channel by itself.
func asData(values set) set {
	values["weigh_alpha"] = "Off"
	return values
}

// expectFilter holds a built-in against a reference, on random pictures of the odd sizes.
func expectFilter(t *testing.T, kernel string, values set, tolerance float32, want func(in field) field) {
	t.Helper()
	for _, size := range oddSizes {
		in := fieldOf(speckled(size.W, size.H, 7))
		t.Run(fmt.Sprint(kernel, values, size), func(t *testing.T) { expect(t, filtered(t, kernel, values, in), tolerance, want(in).at) })
	}
}
