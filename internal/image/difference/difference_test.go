package difference_test

import (
	"math"
	"testing"

	"example.com/kernelscope/internal/image/difference"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/image/stats"
)

// The command line measures with this package, and the window with package stats.
func TestDiffAndTheWindowReportTheSameErrors(t *testing.T) {
	nan := float32(math.NaN())
	infinity := float32(math.Inf(1))
	cases := map[string]struct {
		a, b          [4]float32 // the first of two pixels; the second is opaque black in both pictures
		largest, rmse float64
	}{
		"equal":               {[4]float32{0.5, 0, 0, 1}, [4]float32{0.5, 0, 0, 1}, 0, 0},
		"opaque":              {[4]float32{0.5, 0, 0, 1}, [4]float32{0, 0, 0, 1}, 0.5, math.Sqrt(0.25 / 6)},
		"translucent":         {[4]float32{0.5, 0, 0, 0.5}, [4]float32{0, 0, 0, 0.5}, 0.5, math.Sqrt(0.25 / 8)},
		"equal non-finite":    {[4]float32{nan, infinity, 0, 1}, [4]float32{nan, infinity, 0, 1}, 0, 0},
		"NaN against numbers": {[4]float32{nan, 0.5, 0, 1}, [4]float32{0, 0, 0, 1}, math.Inf(1), math.Sqrt(0.25 / 6)},
	}
	picture := func(first [4]float32) *pixel.Image {
		m := pixel.NewImage(pixel.Size{W: 2, H: 1}, pixel.RGBA32F)
		m.MakeOpaque()
		m.Set(0, 0, first)
		return m
	}
	unconverted := func(rgba [4]float32) [4]float32 { return rgba }

	for name, c := range cases {
		result, err := difference.Measure(picture(c.a), picture(c.b))
		if err != nil || result.Max != c.largest || math.Abs(result.RMSE()-c.rmse) > 1e-12 {
			t.Errorf("%s: diff gives %v and %v (%v), want %v and %v", name, result.Max, result.RMSE(), err, c.largest, c.rmse)
		}
		largest, rmse := stats.Measure(picture(c.a), picture(c.b), unconverted, 0, 1).Errors()
		if largest != c.largest || math.Abs(rmse-c.rmse) > 1e-12 {
			t.Errorf("%s: the window gives %v and %v, want %v and %v", name, largest, rmse, c.largest, c.rmse)
		}
	}
}
