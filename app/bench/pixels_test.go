package bench

import (
	"math"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/testkit"
)

// greens returns a row of opaque pixels.
func greens(values ...float32) *pixel.Image {
	picture := pixel.NewImage(pixel.Size{W: len(values), H: 1}, pixel.RGBA32F)
	for x, green := range values {
		picture.Set(x, 0, [4]float32{0, green, 0, 1})
	}
	return picture
}

func TestPixelsSayHowMuchAndWhere(t *testing.T) {
	nan := float32(math.NaN())
	otherNaN := math.Float32frombits(0xffc00001)
	type outputs = []*pixel.Image
	for want, c := range map[string]struct{ a, b outputs }{
		"the same pixels in rgba32f": {outputs{greens(1, nan)}, outputs{greens(1, otherNaN)}},
		"2 of 3 pixels differ in rgba32f, by up to 0.5 (128/255) in g at (2, 0); RMSE 0.186": {
			outputs{greens(0, 0, 0)}, outputs{greens(0, 0.25, 0.5)},
		},
		"1 of 2 pixels differ in rgba32f; 1 of them by a NaN or an infinity, first in g at (1, 0)": {
			outputs{greens(0, 0)}, outputs{greens(0, nan)},
		},
		"2 of 3 pixels differ in rgba32f; 1 of them by a NaN or an infinity, first in g at (1, 0); the numbers differ by up to 1 (255/255); RMSE 0.333": {
			outputs{greens(0, nan, 0)}, outputs{greens(1, 0, 0)},
		},
		"1 of 2 pixels differ in rgba32f, by up to 1 (255/255) in g at (0, 0) of output 2; RMSE 0.577": {
			outputs{greens(0), greens(0)}, outputs{greens(0), greens(1)},
		},
	} {
		got, err := comparePixels(c.a, c.b)
		testkit.Must(t, err)
		if got.String() != want {
			t.Errorf("got  %v\nwant %s", got, want)
		}
	}

	_, err := comparePixels(outputs{greens(0)}, outputs{greens(0, 0)})
	testkit.WantError(t, err, "1x1", "2x1")
	_, err = comparePixels(outputs{greens(0)}, outputs{greens(0), greens(0)})
	testkit.WantError(t, err, "outputs")
}
