package builtins_test

import (
	"fmt"
	"math"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
)

// resampleWeight returns the weight of input pixel i in output pixel p, when a line of from pixels is resized to a line
// of to pixels. The weights are not normalised.
type resampleWeight func(i, p, from, to float64) float64

func lanczosWeight(i, p, from, to float64) float64 {
	x := math.Pi * (i + 0.5 - (p+0.5)*from/to) / max(from/to, 1)
	if x == 0 {
		return 1
	}
	if math.Abs(x) >= 3*math.Pi {
		return 0
	}
	return math.Sin(x) / x * math.Sin(x/3) / (x / 3)
}

func areaWeight(i, p, from, to float64) float64 {
	return max(min(i+1, (p+1)*from/to)-max(i, p*from/to), 0)
}

// resampled is the reference implementation of resize, with colours weighted by alpha.
func resampled(in *pixel.Image, size pixel.Size, weight resampleWeight) func(x, y int) [4]float64 {
	return func(x, y int) (sum [4]float64) {
		total := 0.0
		for j := range in.Size.H {
			down := weight(float64(j), float64(y), float64(in.Size.H), float64(size.H))
			for i := 0; i < in.Size.W && down != 0; i++ {
				w := down * weight(float64(i), float64(x), float64(in.Size.W), float64(size.W))
				c := clampedAt(in, i, j)
				sum = [4]float64{sum[0] + w*c[0]*c[3], sum[1] + w*c[1]*c[3], sum[2] + w*c[2]*c[3], sum[3] + w*c[3]}
				total += w
			}
		}
		return [4]float64{sum[0] / sum[3], sum[1] / sum[3], sum[2] / sum[3], sum[3] / total}
	}
}

func TestResize(t *testing.T) { eachImplementation(t, "resize", checkResize) }

func checkResize(t *testing.T, j job) {
	noise := randomImage(62, 46, 4)
	in := newImage(62, 46, func(x, y int) [4]float32 {
		c := noise.At(x, y)
		return [4]float32{c[0], c[1], c[2], 0.5 + c[3]/4}
	})
	for _, size := range []pixel.Size{{W: 1, H: 1}, {W: 31, H: 23}, {W: 62, H: 46}, {W: 17, H: 61}, {W: 101, H: 9}} {
		j.inputs = []*pixel.Image{in}
		j.size = size
		s := start(t, j)
		for filter, weight := range []resampleWeight{lanczosWeight, areaWeight} {
			t.Run(fmt.Sprint(size, " ", filter), func(t *testing.T) {
				s.setControl("filter", fmt.Sprint(filter))
				got := s.advance(1).picture()
				if got.Size != size {
					t.Fatalf("the size is %v", got.Size)
				}
				expect(t, got, 2e-5, resampled(in, size, weight))
			})
		}
	}
}

func TestResizeKeepsHiddenColoursHidden(t *testing.T) {
	in := newImage(32, 8, func(x, _ int) [4]float32 { return [][4]float32{{1, 0, 0, 0}, {0, 1, 0, 1}}[x%2] })
	out := run(t, job{
		kernel: "resize", settings: settings{"filter": "1"}, inputs: []*pixel.Image{in}, size: pixel.Size{W: 8, H: 2},
	})
	expect(t, out, 1e-6, func(int, int) [4]float64 { return [4]float64{0, 1, 0, 0.5} })
}
