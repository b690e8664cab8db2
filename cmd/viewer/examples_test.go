package main

import (
	"fmt"
	"math"
	"testing"

	"example.com/kernelscope/internal/image/imagefile"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// plane is one channel of a picture, for the references of the examples.
type plane struct {
	size   pixel.Size
	values []float64
}

func newPlane(size pixel.Size, value func(x, y int) float64) plane {
	p := plane{size: size}
	for i := range size.Pixels() {
		p.values = append(p.values, value(i%size.W, i/size.W))
	}
	return p
}

func channelOf(m *pixel.Image, channel int) plane {
	return newPlane(m.Size, func(x, y int) float64 { return float64(m.At(x, y)[channel]) })
}

// at clamps to the edge.
func (p plane) at(x, y int) float64 {
	return p.values[min(max(y, 0), p.size.H-1)*p.size.W+min(max(x, 0), p.size.W-1)]
}

// convolve applies the same weights across and down.
func convolve(at func(x, y int) float64, weights []float64, x, y int) (sum float64) {
	radius := len(weights) / 2
	for j, down := range weights {
		for i, across := range weights {
			sum += across * down * at(x+i-radius, y+j-radius)
		}
	}
	return sum
}

var binomialWeights = []float64{1. / 16, 4. / 16, 6. / 16, 4. / 16, 1. / 16}

func (p plane) reduced() plane {
	half := pixel.Size{W: (p.size.W + 1) / 2, H: (p.size.H + 1) / 2}
	return newPlane(half, func(x, y int) float64 { return convolve(p.at, binomialWeights, 2*x, 2*y) })
}

// expanded puts zeros between the pixels, and blurs them.
func (p plane) expanded(size pixel.Size) plane {
	spread := func(x, y int) float64 {
		if x%2 != 0 || y%2 != 0 {
			return 0
		}
		return 4 * p.at(x/2, y/2)
	}
	return newPlane(size, func(x, y int) float64 { return convolve(spread, binomialWeights, x, y) })
}

// pyramidBlend blends over that many levels of detail. sharpen halves from level to level.
func pyramidBlend(left, right, mask plane, levels int, sharpen float64) plane {
	if levels == 0 {
		return newPlane(left.size, func(x, y int) float64 { return left.at(x, y) + mask.at(x, y)*(right.at(x, y)-left.at(x, y)) })
	}
	coarse := pyramidBlend(left.reduced(), right.reduced(), mask.reduced(), levels-1, sharpen/2).expanded(left.size)
	blurredLeft := left.reduced().expanded(left.size)
	blurredRight := right.reduced().expanded(left.size)
	return newPlane(left.size, func(x, y int) float64 {
		leftDetail := left.at(x, y) - blurredLeft.at(x, y)
		rightDetail := right.at(x, y) - blurredRight.at(x, y)
		return coarse.at(x, y) + (1+sharpen)*(leftDetail+mask.at(x, y)*(rightDetail-leftDetail))
	})
}

func (p plane) blurred(sigma float64) plane {
	radius := int(math.Ceil(3 * sigma))
	var weights []float64
	total := 0.0
	for i := -radius; i <= radius; i++ {
		weights = append(weights, math.Exp(-float64(i*i)/(2*sigma*sigma)))
		total += weights[len(weights)-1]
	}
	return newPlane(p.size, func(x, y int) float64 { return convolve(p.at, weights, x, y) / (total * total) })
}

func richardsonLucy(observed plane, sigma float64, iterations int) plane {
	estimate := observed
	for range iterations {
		blurred := estimate.blurred(sigma)
		correction := newPlane(observed.size, func(x, y int) float64 { return observed.at(x, y) / blurred.at(x, y) }).blurred(sigma)
		before := estimate
		estimate = newPlane(observed.size, func(x, y int) float64 { return before.at(x, y) * correction.at(x, y) })
	}
	return estimate
}

// writeOpaquePattern writes a picture of floats from 0.1 to 1.1, and returns it as it reads back.
func writeOpaquePattern(t *testing.T, path string, size pixel.Size, seed int) *pixel.Image {
	t.Helper()
	pattern := pixel.Pattern(size, pixel.RGBA8, seed)
	m := pixel.NewImage(size, pixel.RGBA32F)
	for i := range size.Pixels() {
		c := pattern.At(i%size.W, i/size.W)
		m.Set(i%size.W, i/size.W, [4]float32{c[0] + 0.1, c[1] + 0.1, c[2] + 0.1, 1})
	}
	testkit.Must(t, imagefile.Write(path, m))
	return readImage(t, path)
}

func compareColors(t *testing.T, got *pixel.Image, tolerance float32, want func(channel int) plane) {
	t.Helper()
	planes := []plane{want(0), want(1), want(2)}
	if got.Size != planes[0].size {
		t.Fatalf("the result is %v, and not %v", got.Size, planes[0].size)
	}
	testkit.Must(t, testkit.Compare(got, tolerance, func(x, y int) [4]float32 {
		return [4]float32{float32(planes[0].at(x, y)), float32(planes[1].at(x, y)), float32(planes[2].at(x, y)), 1}
	}))
}

func TestPyramidExampleMatchesItsReferenceAtTwoSizes(t *testing.T) {
	testkit.Slow(t, "it builds five kernels")
	for size, levels := range map[pixel.Size]int{{W: 64, H: 32}: 3, {W: 131, H: 203}: 5} {
		dir := t.TempDir()
		left := writeOpaquePattern(t, dir+"/left.pfm", size, 1)
		right := writeOpaquePattern(t, dir+"/right.pfm", size, 2)
		launch(t, dir, "render -i left.pfm -i right.pfm --set position=0.25 --set sharpen=0.5 -o out.pfm", examplePath(t, "pyramid.toml")).exits(t, 0)

		mask := newPlane(size, func(x, _ int) float64 { return math.Min(math.Floor((float64(x)+0.5)/(0.25*float64(size.W))), 1) })
		compareColors(t, readImage(t, dir+"/out.pfm"), 2e-5, func(channel int) plane {
			return pyramidBlend(channelOf(left, channel), channelOf(right, channel), mask, levels, 0.5)
		})
	}
}

func TestDeconvolutionExampleMatchesItsReferenceAtTwoSizes(t *testing.T) {
	testkit.Slow(t, "it builds four kernels")
	const fwhm = 3
	for size, iterations := range map[pixel.Size]int{{W: 48, H: 32}: 12, {W: 37, H: 101}: 5} {
		dir := t.TempDir()
		observed := writeOpaquePattern(t, dir+"/in.pfm", size, 1)
		line := fmt.Sprintf("render -i in.pfm --set fwhm=%d --set iterations=%d -o out.pfm", fwhm, iterations)
		launch(t, dir, line, examplePath(t, "deconvolve.toml")).exits(t, 0)

		compareColors(t, readImage(t, dir+"/out.pfm"), 1e-4, func(channel int) plane {
			return richardsonLucy(channelOf(observed, channel), fwhm/math.Sqrt(8*math.Ln2), iterations)
		})
	}
}
