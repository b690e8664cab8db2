package builtins_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
)

// partialTileSizes are smaller than a tile, or end partway through a tile.
var partialTileSizes = []pixel.Size{{W: 1, H: 1}, {W: 3, H: 70}, {W: 83, H: 37}}

// exactGaussian is the reference implementation of gaussian. It is separable, and so fast enough for a large sigma.
func exactGaussian(in *pixel.Image, sigma float64) func(x, y int) [4]float64 {
	radius := int(math.Ceil(3 * sigma))
	weights := []float64{}
	total := 0.0
	for i := -radius; i <= radius; i++ {
		weights = append(weights, math.Exp(-float64(i*i)/(2*max(sigma*sigma, 1e-30))))
		total += weights[i+radius]
	}

	along := func(at func(i int) [4]float64) (sum [4]float64) {
		for i, weight := range weights {
			for c, v := range at(i - radius) {
				sum[c] += weight / total * v
			}
		}
		return sum
	}

	var rows [][4]float64
	for i := range in.Size.Pixels() {
		rows = append(rows, along(func(d int) [4]float64 { return clampedAt(in, i%in.Size.W+d, i/in.Size.W) }))
	}
	return func(x, y int) [4]float64 {
		return along(func(d int) [4]float64 { return rows[min(max(y+d, 0), in.Size.H-1)*in.Size.W+x] })
	}
}

func TestGaussian(t *testing.T) { eachImplementation(t, "gaussian", checkGaussian) }

func checkGaussian(t *testing.T, j job) {
	for _, size := range append(slices.Clone(partialTileSizes), pixel.Size{W: 300, H: 270}) {
		in := randomImage(size.W, size.H, 1)
		j.inputs = []*pixel.Image{in}
		j.settings = asData(settings{})
		s := start(t, j)
		for _, sigma := range []float64{0, 0.3, 1.25, 2, 2.66, 2.67, 8, 32} {
			t.Run(fmt.Sprint(size, " ", sigma), func(t *testing.T) {
				s.setControl("sigma", fmt.Sprint(sigma))
				expect(t, s.advance(1).picture(), 1e-5, exactGaussian(in, sigma))
			})
		}
	}
}

func TestGaussianSpreadsNaNOverItsRadiusAlone(t *testing.T) {
	eachImplementation(t, "gaussian", checkGaussianNaN)
}

func checkGaussianNaN(t *testing.T, j job) {
	in := newImage(40, 40, func(int, int) [4]float32 { return [4]float32{0.25, 0.5, 0.75, 1} })
	in.Set(20, 17, [4]float32{float32(math.NaN()), 0.5, 0.75, 1})
	for sigma := 2; sigma <= 3; sigma++ {
		j.inputs = []*pixel.Image{in}
		j.settings = settings{"sigma": fmt.Sprint(sigma)}
		out := run(t, j)
		for i := range in.Size.Pixels() {
			x := i % 40
			y := i / 40
			c := out.At(x, y)
			withinRadius := max(x-20, 20-x, y-17, 17-y) <= 3*sigma
			if math.IsNaN(float64(c[0])) != withinRadius || c[3] != 1 {
				t.Fatalf("sigma %d: (%d, %d) is %v", sigma, x, y, c)
			}
		}
	}
}

func TestMedian(t *testing.T) { eachImplementation(t, "median", checkMedian) }

func checkMedian(t *testing.T, j job) {
	for _, size := range partialTileSizes {
		noise := randomImage(size.W, size.H, 2)
		// The channels test plain values, negative values, many ties, and only two levels.
		in := newImage(size.W, size.H, func(x, y int) [4]float32 {
			c := noise.At(x, y)
			return [4]float32{c[0], 8*c[1] - 4, float32(int(c[2] * 5)), float32(int(c[3] * 2))}
		})

		j.settings = asData(settings{})
		j.inputs = []*pixel.Image{in}
		s := start(t, j)
		for radius := range 5 {
			s.setControl("radius", fmt.Sprint(radius))
			expect(t, s.advance(1).picture(), 0, func(x, y int) (median [4]float64) {
				side := 2*radius + 1
				for c := range median {
					var values []float64
					for i := range side * side {
						values = append(values, clampedAt(in, x+i%side-radius, y+i/side-radius)[c])
					}
					slices.Sort(values)
					median[c] = values[len(values)/2]
				}
				return median
			})
		}
	}
}

func TestBilateral(t *testing.T) {
	for _, size := range partialTileSizes {
		in := randomImage(size.W, size.H, 3)
		s := start(t, job{kernel: "bilateral", settings: asData(settings{}), inputs: []*pixel.Image{in}})
		for _, c := range []struct{ sigma, tolerance float64 }{{0.4, 2}, {1.3, 1}, {2, 0.2}, {3.3, 0.7}} {
			s.setControl("sigma", fmt.Sprint(c.sigma))
			s.setControl("tolerance", fmt.Sprint(c.tolerance))
			radius := int(math.Ceil(2 * c.sigma))
			expect(t, s.advance(1).picture(), 2e-5, func(x, y int) (mean [4]float64) {
				centre := clampedAt(in, x, y)
				total := 0.0
				for i := range (2*radius + 1) * (2*radius + 1) {
					dx := i%(2*radius+1) - radius
					dy := i/(2*radius+1) - radius
					if dx*dx+dy*dy > radius*radius {
						continue
					}

					other := clampedAt(in, x+dx, y+dy)
					apart := 0.0
					for k := range other {
						apart += math.Abs(other[k] - centre[k])
					}
					weight := math.Exp(-float64(dx*dx+dy*dy)/(2*c.sigma*c.sigma) - apart*apart/(2*c.tolerance*c.tolerance))
					for k := range other {
						mean[k] += weight * other[k]
					}
					total += weight
				}
				return [4]float64{mean[0] / total, mean[1] / total, mean[2] / total, mean[3] / total}
			})
		}
	}
}
