package builtins_test

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
)

// mixers lists the built-ins that combine pixels, each with settings that exercise all of its code paths.
var mixers = map[string][]settings{
	"affine":     {{"angle": "20"}, {"angle": "20", "filter": "Bicubic"}},
	"bilateral":  {{"tolerance": "1"}},
	"blend":      {{"mode": "Multiply", "opacity": "0.5"}},
	"bloom":      {{"threshold": "0.1"}},
	"box":        {{"radius": "2"}, {"radius": "9"}},
	"canny":      {{}},
	"dilate":     {{}},
	"equalize":   {{}, {"by": "Channels"}},
	"erode":      {{"radius": "1"}},
	"gaussian":   {{"sigma": "1"}, {"sigma": "3"}},
	"guided":     {{"radius": "2", "epsilon": "0.1"}},
	"histogram":  {{}},
	"median":     {{"radius": "1"}, {"radius": "2"}, {"radius": "3"}, {"radius": "4"}},
	"nlm":        {{"search": "2", "strength": "0.5"}},
	"resize":     {{}, {"filter": "Area"}},
	"sobel":      {{}},
	"statistics": {{}, {"show": "Standardize"}},
	"transition": {
		{"progress": "0.4"},
		{"progress": "0.7", "kind": "FadeBlack"},
		{"progress": "0.5", "kind": "Luma", "softness": "1"},
	},
	"unsharp": {{}, {"sigma": "3"}},
}

var mixedSize = pixel.Size{W: 37, H: 19}

// mixFunc runs a built-in with weigh_alpha "On" or "Off". A built-in with one input gets only the first.
type mixFunc func(weighAlpha string, inputs ...field) field

// eachMixer runs a test on every implementation and every setting of the mixers.
func eachMixer(t *testing.T, test func(t *testing.T, kernel string, mix mixFunc)) {
	for _, kernel := range slices.Sorted(maps.Keys(mixers)) {
		check := func(t *testing.T, j job) {
			for _, values := range mixers[kernel] {
				t.Run(fmt.Sprint(values), func(t *testing.T) {
					test(t, kernel, func(weighAlpha string, inputs ...field) field {
						j.settings = maps.Clone(values)
						j.settings["weigh_alpha"] = weighAlpha
						j.inputs = []*pixel.Image{inputs[0].image()}
						if kernel == "blend" || kernel == "transition" {
							j.inputs = append(j.inputs, inputs[len(inputs)-1].image())
						}
						if kernel == "resize" {
							j.size = pixel.Size{W: 23, H: 27}
						}
						return fieldOf(run(t, j))
					})
				})
			}
		}

		t.Run(kernel, func(t *testing.T) { eachImplementation(t, kernel, check) })
	}
}

// cutOut returns a random picture with an opaque part, a translucent part and a transparent part. hidden gives the
// colours of the transparent pixels.
func cutOut(seed uint64, hidden func(x, y int) rgba) field {
	noise := fieldOf(randomImage(mixedSize.W, mixedSize.H, seed))
	return newField(mixedSize, func(x, y int) rgba {
		c := noise.at(x, y)
		along := x + int(seed)*y/2
		switch {
		case along > 22 || x%9 == 4 && y%7 == 3:
			c = hidden(x, y)
			c[3] = 0
		case along < 14:
			c[3] = 1
		}
		return c
	})
}

func TestHiddenColoursChangeNothingVisible(t *testing.T) {
	green := func(int, int) rgba { return rgba{0, 1, 0} }
	noise := fieldOf(randomImage(mixedSize.W, mixedSize.H, 9)).at
	eachMixer(t, func(t *testing.T, kernel string, mix mixFunc) {
		a := []field{cutOut(1, green), cutOut(2, green)}
		b := []field{cutOut(1, noise), cutOut(2, noise)}
		expect(t, mix("On", a...).premultiplied().image(), 1e-6, mix("On", b...).premultiplied().at)

		// erode is exempt, because a pixel that it leaves visible has no transparent pixel in its window.
		if kernel != "erode" && rmsDifference(mix("Off", a...).premultiplied(), mix("Off", b...).premultiplied()) < 1e-4 {
			t.Error("with weigh_alpha off, the colours of transparent pixels still do not count")
		}
	})
}

func TestWeighingAlphaLeavesOpaquePicturesAlone(t *testing.T) {
	opaque := func(seed uint64) field {
		noise := fieldOf(randomImage(mixedSize.W, mixedSize.H, seed))
		return newField(mixedSize, func(x, y int) rgba {
			c := noise.at(x, y)
			c[3] = 1
			return c
		})
	}

	eachMixer(t, func(t *testing.T, kernel string, mix mixFunc) {
		on := mix("On", opaque(1), opaque(2))
		off := mix("Off", opaque(1), opaque(2))
		switch kernel {
		case "affine": // Its result has transparent edges.
			on = on.premultiplied()
			expect(t, on.image(), 1e-6, off.mapChannels(func(x, y, c int) float64 {
				alpha := off.at(x, y)[3]
				switch {
				case alpha <= 0:
					return 0
				case alpha > 1:
					return off.at(x, y)[c] / alpha
				}
				return off.at(x, y)[c]
			}).at)
		case "resize", "blend": // They divide by an alpha that has been rounded.
			expect(t, on.image(), 1e-6, off.at)
		default:
			if !bytes.Equal(on.image().Pix, off.image().Pix) {
				t.Errorf("the pictures are %g apart", rmsDifference(on, off))
			}
		}
	})
}

func TestFiltersKeepAUniformColourUnderAnyAlpha(t *testing.T) {
	colour := rgba{0.8, 0.3, 0.1}
	shape := cutOut(1, func(int, int) rgba { return rgba{0, 1, 0} })
	in := shape.mapColours(func(x, y, c int) float64 {
		if shape.at(x, y)[3] == 0 {
			return shape.at(x, y)[c]
		}
		return colour[c]
	})

	filters := []string{"gaussian", "box", "guided", "bilateral", "nlm", "median", "erode", "dilate", "unsharp"}
	for _, kernel := range filters {
		t.Run(kernel, func(t *testing.T) {
			got := fieldOf(run(t, job{kernel: kernel, inputs: []*pixel.Image{in.image()}}))
			want := got.mapColours(func(_, _, c int) float64 { return colour[c] })
			expect(t, got.premultiplied().image(), 2e-5, want.premultiplied().at)
		})
	}
}

func TestMeansAreThoseOfPremultipliedPixels(t *testing.T) {
	in := cutOut(1, func(int, int) rgba { return rgba{0, 1, 0} })
	boxed := fieldOf(runFilter(t, "box", settings{"radius": "3"}, in))
	expect(t, boxed.premultiplied().image(), 2e-6, in.premultiplied().boxed(3).at)

	eachImplementation(t, "gaussian", func(t *testing.T, j job) {
		for _, sigma := range []float64{1.25, 4} {
			j.inputs = []*pixel.Image{in.image()}
			j.settings = settings{"sigma": fmt.Sprint(sigma)}
			expect(t, fieldOf(run(t, j)).premultiplied().image(), 1e-5, in.premultiplied().blurred(sigma).at)
		}
	})

	other := cutOut(2, func(int, int) rgba { return rgba{0, 0, 1} })
	first := in.premultiplied()
	second := other.premultiplied()
	faded := fieldOf(runFilter(t, "transition", settings{"progress": "0.25"}, in, other))
	expect(t, faded.premultiplied().image(), 1e-6, func(x, y int) rgba {
		return lerp(first.at(x, y), second.at(x, y), 0.75)
	})
}

func TestStatisticsWeighColoursByAlpha(t *testing.T) {
	pixels := [][4]float32{{1, 1, 1, 0.25}, {5, 5, 5, 0.75}, {90, 90, 90, 0}}
	in := newImage(3, 1, func(x, _ int) [4]float32 { return pixels[x] })
	out := run(t, job{
		kernel: "statistics", settings: settings{"show": "Values"}, inputs: []*pixel.Image{in},
		size: pixel.Size{W: 4, H: 1},
	})

	deviation := math.Sqrt(3)
	want := []rgba{
		{1, 1, 1, 0},       // lowest
		{5, 5, 5, 0.75},    // highest
		{4, 4, 4, 1.0 / 3}, // mean
		{deviation, deviation, deviation, math.Sqrt(7.0 / 72)},
	}
	expect(t, out, 2e-6, func(x, _ int) rgba { return want[x] })
}
