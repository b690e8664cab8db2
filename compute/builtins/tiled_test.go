package builtins_test

import (
	"fmt"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// The implementations for a CPU work in tiles, strips and blocks. These tests use pictures that span several of them.

func TestGaussianAcrossTilesAndStrips(t *testing.T) {
	for _, c := range []struct {
		w, h  int
		sigma float64
	}{{261, 731, 1.5}, {131, 420, 70}, {23, 9, 1000}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			in := randomImage(c.w, c.h, 5)
			s := start(t, job{kernel: "gaussian", settings: asData(settings{}), inputs: []*pixel.Image{in}})
			*s.control("sigma") = []float64{c.sigma}
			expect(t, s.advance(1).picture(), 1e-4, exactGaussian(in, c.sigma))
		})
	}
}

func TestResizeAcrossTilesAndBlocks(t *testing.T) {
	testkit.Slow(t, "its reference resamples large pictures in Go")
	noise := randomImage(301, 150, 6)
	in := newImage(301, 150, func(x, y int) [4]float32 {
		c := noise.At(x, y)
		return [4]float32{c[0], c[1], c[2], 1}
	})
	for _, size := range []pixel.Size{{W: 140, H: 71}, {W: 2, H: 1}, {W: 390, H: 7}, {W: 5, H: 200}} {
		s := start(t, job{kernel: "resize", inputs: []*pixel.Image{in}, size: size})
		for filter, weight := range []resampleWeight{lanczosWeight, areaWeight} {
			t.Run(fmt.Sprint(size, " ", filter), func(t *testing.T) {
				s.setControl("filter", fmt.Sprint(filter))
				got := s.advance(1).picture()
				expect(t, got, 2e-5, resampled(in, size, weight))
				if !got.Every(func(c [4]float32) bool { return c[3] == 1 }) {
					t.Error("it is no longer opaque")
				}
			})
		}
	}
}
