package builtins_test

import (
	"math"
	"slices"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
)

// countedSizes are the picture sizes for the built-ins that count pixels. The largest needs several work-groups in each
// direction, and has more rows than statistics has work-groups.
var countedSizes = []pixel.Size{{W: 1, H: 1}, {W: 37, H: 19}, {W: 1100, H: 270}}

func channelValues(m *pixel.Image, c int) (values []float64) {
	for i := range m.Size.Pixels() {
		values = append(values, float64(m.At(i%m.Size.W, i/m.Size.W)[c]))
	}
	return values
}

// outOfRangeImage returns a picture with values outside 0 to 1, values far from 0, and values that are not finite.
func outOfRangeImage(size pixel.Size) *pixel.Image {
	noise := randomImage(size.W, size.H, 5)
	return newImage(size.W, size.H, func(x, y int) [4]float32 {
		c := noise.At(x, y)
		if x%7 == 3 {
			c[1] = float32([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}[y%3])
		}
		return [4]float32{c[0] * c[0], 2*c[1] - 0.5, 100 + c[2], 1}
	})
}

func TestHistogram(t *testing.T) {
	for _, size := range countedSizes {
		in := outOfRangeImage(size)
		var counts [256][4]float64
		for c := range 4 {
			for _, v := range slices.DeleteFunc(channelValues(in, c), math.IsNaN) {
				counts[int(min(max(v*256, 0), 255))][c]++
			}
		}
		s := start(t, job{
			kernel: "histogram", settings: settings{"show": "2"}, inputs: []*pixel.Image{in},
			size: pixel.Size{W: 256, H: 8},
		})
		expect(t, s.advance(2).picture(), 0, func(x, _ int) [4]float64 { return counts[x] })

		// The chart's bars are scaled by the tallest, not counting the end bins.
		peak := 1.0
		for _, bin := range counts[1:255] {
			peak = max(peak, bin[0], bin[1], bin[2])
		}
		s.setControl("show", "1")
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

// cumulativeCurve returns a function that gives the share of the values that are no higher than v. Values equal to the
// lowest are left out. If all the values are equal, the function returns v.
func cumulativeCurve(values []float64) func(v float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	upTo := func(v float64) float64 {
		n, _ := slices.BinarySearch(sorted, v+1e-4)
		return float64(n)
	}
	return func(v float64) float64 {
		first := upTo(sorted[0])
		if int(first) < len(sorted) {
			return (upTo(v) - first) / (float64(len(sorted)) - first)
		}
		return v
	}
}

func TestEqualize(t *testing.T) {
	for _, size := range countedSizes {
		noise := randomImage(size.W, size.H, 6)
		level := func(v float32) float32 { return float32(int(40+120*v*v)) / 255 }
		colours := newImage(size.W, size.H, func(x, y int) [4]float32 {
			c := noise.At(x, y)
			return [4]float32{level(c[0]), level(1 - c[1]/2), level(0), c[3]}
		})
		r := cumulativeCurve(channelValues(colours, 0))
		g := cumulativeCurve(channelValues(colours, 1))
		b := cumulativeCurve(channelValues(colours, 2))
		got := run(t, job{kernel: "equalize", inputs: []*pixel.Image{colours}, settings: settings{"by": "1"}})
		expect(t, got, 1e-5, func(x, y int) [4]float64 {
			c := clampedAt(colours, x, y)
			return [4]float64{r(c[0]), g(c[1]), b(c[2]), c[3]}
		})

		// Equalising by luma keeps a colour cast. This cast does not change the luma.
		cast := newImage(size.W, size.H, func(x, y int) [4]float32 {
			v := colours.At(x, y)[0]
			return [4]float32{v + 0.0722, v, v - 0.2126, 1}
		})
		expect(t, run(t, job{kernel: "equalize", inputs: []*pixel.Image{cast}}), 1e-5, func(x, y int) [4]float64 {
			v := r(clampedAt(colours, x, y)[0])
			return [4]float64{v + 0.0722, v, v - 0.2126, 1}
		})
	}
}

func TestStatistics(t *testing.T) {
	for _, size := range countedSizes {
		in := outOfRangeImage(size)
		var want [4][4]float64 // low, high, mean and deviation
		for c := range 4 {
			values := slices.DeleteFunc(channelValues(in, c), func(v float64) bool {
				return math.IsNaN(v) || math.IsInf(v, 0)
			})
			want[0][c] = slices.Min(values)
			want[1][c] = slices.Max(values)
			for _, v := range values {
				want[2][c] += v / float64(len(values))
			}
			for _, v := range values {
				want[3][c] = math.Hypot(want[3][c], (v-want[2][c])/math.Sqrt(float64(len(values))))
			}
		}

		out := run(t, job{
			kernel: "statistics", settings: settings{"show": "2"}, inputs: []*pixel.Image{in}, size: pixel.Size{W: 4, H: 1},
		})
		expect(t, out, 2e-5, func(x, _ int) [4]float64 { return want[x] })
	}
}

func TestStatisticsLevelColours(t *testing.T) {
	in := newImage(2, 1, func(x, _ int) [4]float32 {
		return [4]float32{3 + 4*float32(x), -float32(x), 0.25, 0.5 * float32(x)}
	})
	s := start(t, job{kernel: "statistics", settings: asData(settings{}), inputs: []*pixel.Image{in}})
	stretched := []rgba{{0, 1, 0.25, 0}, {1, 0, 0.25, 0.5}}
	expect(t, s.advance(1).picture(), 1e-6, func(x, _ int) rgba { return stretched[x] })

	s.setControl("show", "1")
	standardized := []rgba{{0.3, 0.7, 0.25, 0}, {0.7, 0.3, 0.25, 0.5}}
	expect(t, s.advance(1).picture(), 1e-6, func(x, _ int) rgba { return standardized[x] })
}
