package builtins_test

import (
	"math"
	"slices"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
)

// countedSizes include one of several work-groups each way, and with more rows than statistics has groups.
var countedSizes = []pixel.Size{{W: 1, H: 1}, {W: 37, H: 19}, {W: 1100, H: 270}}

func channel(m *pixel.Image, c int) (values []float64) {
	for i := range m.Size.Pixels() {
		values = append(values, float64(m.At(i%m.Size.W, i/m.Size.W)[c]))
	}
	return values
}

// unruly has values beyond 0 and 1, far from 0, and not finite.
func unruly(size pixel.Size) *pixel.Image {
	noise := speckled(size.W, size.H, 5)
	return painted(size.W, size.H, func(x, y int) [4]float32 {
		c := noise.At(x, y)
		if x%7 == 3 {
			c[1] = float32([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}[y%3])
		}
		return [4]float32{c[0] * c[0], 2*c[1] - 0.5, 100 + c[2], 1}
	})
}

func TestHistogram(t *testing.T) {
	for _, size := range countedSizes {
		in := unruly(size)
		var counts [256][4]float64
		for c := range 4 {
			for _, v := range slices.DeleteFunc(channel(in, c), math.IsNaN) {
				counts[int(min(max(v*256, 0), 255))][c]++
			}
		}
		s := start(t, job{kernel: "histogram", inputs: []*pixel.Image{in}, size: pixel.Size{W: 256, H: 8}, set: set{"show": "2"}})
		expect(t, s.advance(2).picture(), 0, func(x, _ int) [4]float64 { return counts[x] })

		peak := 1.0
		for _, bin := range counts[1:255] {
			peak = max(peak, bin[0], bin[1], bin[2])
		}
		s.change("show", "1")
		expect(t, s.advance(1).picture(), 1e-6, func(x, y int) [4]float64 {
			bars := [4]float64{3: 1}
			for c, count := range counts[x][:3] {
				if count/peak > (7.5-float64(y))/8 {
					bars[c] = 0.9
				}
			}
			return bars
		})
	}
}

// ranked is each value's share of those that are no higher, counted from the lowest.
func ranked(values []float64) func(v float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	upTo := func(v float64) float64 {
		n, _ := slices.BinarySearch(sorted, v+1e-4)
		return float64(n)
	}
	return func(v float64) float64 {
		if first := upTo(sorted[0]); int(first) < len(sorted) {
			return (upTo(v) - first) / (float64(len(sorted)) - first)
		}
		return v
	}
}

func TestEqualize(t *testing.T) {
	for _, size := range countedSizes {
		noise := speckled(size.W, size.H, 6)
		level := func(v float32) float32 { return float32(int(40+120*v*v)) / 255 }
		colours := painted(size.W, size.H, func(x, y int) [4]float32 {
			c := noise.At(x, y)
			return [4]float32{level(c[0]), level(1 - c[1]/2), level(0), c[3]}
		})
		r := ranked(channel(colours, 0))
		g := ranked(channel(colours, 1))
		b := ranked(channel(colours, 2))
		expect(t, run(t, job{kernel: "equalize", inputs: []*pixel.Image{colours}, set: set{"by": "1"}}), 1e-5, func(x, y int) [4]float64 {
			c := clamped(colours, x, y)
			return [4]float64{r(c[0]), g(c[1]), b(c[2]), c[3]}
		})

		// A cast that has no luma of its own.
		cast := painted(size.W, size.H, func(x, y int) [4]float32 {
			v := colours.At(x, y)[0]
			return [4]float32{v + 0.0722, v, v - 0.2126, 1}
		})
		expect(t, run(t, job{kernel: "equalize", inputs: []*pixel.Image{cast}}), 1e-5, func(x, y int) [4]float64 {
			v := r(clamped(colours, x, y)[0])
			return [4]float64{v + 0.0722, v, v - 0.2126, 1}
		})
	}
}

func TestStatistics(t *testing.T) {
	for _, size := range countedSizes {
		in := unruly(size)
		var want [4][4]float64 // low, high, mean and deviation
		for c := range 4 {
			values := slices.DeleteFunc(channel(in, c), func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
			want[0][c], want[1][c] = slices.Min(values), slices.Max(values)
			for _, v := range values {
				want[2][c] += v / float64(len(values))
			}
			for _, v := range values {
				want[3][c] = math.Hypot(want[3][c], (v-want[2][c])/math.Sqrt(float64(len(values))))
			}
		}
		out := run(t, job{kernel: "statistics", inputs: []*pixel.Image{in}, size: pixel.Size{W: 4, H: 1}, set: set{"show": "2"}})
		expect(t, out, 2e-5, func(x, _ int) [4]float64 { return want[x] })
	}
}

func TestStatisticsLevelColours(t *testing.T) {
	in := painted(2, 1, func(x, _ int) [4]float32 { return [4]float32{3 + 4*float32(x), -float32(x), 0.25, 0.5 * float32(x)} })
	s := start(t, job{kernel: "statistics", set: asData(set{}), inputs: []*pixel.Image{in}})
	expect(t, s.advance(1).picture(), 1e-6, func(x, _ int) [4]float64 { return [][4]float64{{0, 1, 0.25, 0}, {1, 0, 0.25, 0.5}}[x] })
	s.change("show", "1")
	expect(t, s.advance(1).picture(), 1e-6, func(x, _ int) [4]float64 { return [][4]float64{{0.3, 0.7, 0.25, 0}, {0.7, 0.3, 0.25, 0.5}}[x] })
}
