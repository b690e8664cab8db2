package builtins_test

import (
	"fmt"
	"math"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
)

// windowRadii take each path of window.h, and reach past the picture.
var windowRadii = []int{0, 1, 2, 5, 23}

func TestBoxIsTheMeanOfASquare(t *testing.T) {
	for _, radius := range windowRadii {
		expectFilter(t, "box", asData(set{"radius": fmt.Sprint(radius)}), 2e-6, func(in field) field { return in.boxed(radius) })
	}
}

func TestBoxKeepsAHugePixelToItsSquare(t *testing.T) {
	in := fieldOf(speckled(37, 19, 1))
	in.pixels[9*37+17] = grey(1e30)
	got := fieldOf(filtered(t, "box", asData(set{"radius": "3"}), in))
	want := in.boxed(3)
	expect(t, got.each(func(x, y, c int) float64 { return got.at(x, y)[c] / want.at(x, y)[c] }).image(), 1e-5, func(int, int) rgba { return grey(1) })
}

func TestErodeAndDilateTakeTheExtremesOfASquare(t *testing.T) {
	for kernel, pick := range map[string]func(a, b float64) float64{"erode": math.Min, "dilate": math.Max} {
		for _, radius := range windowRadii {
			expectFilter(t, kernel, asData(set{"radius": fmt.Sprint(radius)}), 0, func(in field) field {
				return in.each(func(x, y, c int) float64 {
					v := in.at(x, y)[c]
					square(radius, func(dx, dy int) { v = pick(v, in.at(x+dx, y+dy)[c]) })
					return v
				})
			})
		}
	}
}

func TestGuidedFollowsItsDefinition(t *testing.T) {
	for radius, epsilon := range map[int]float64{1: 0.002, 6: 0.1} {
		expectFilter(t, "guided", asData(set{"radius": fmt.Sprint(radius), "epsilon": fmt.Sprint(epsilon)}), 2e-5, func(in field) field {
			mean := in.boxed(radius)
			a := in.each(func(x, y, c int) float64 {
				var variance float64
				square(radius, func(dx, dy int) { variance += squared((in.at(x+dx, y+dy)[c] - mean.at(x, y)[c]) / float64(2*radius+1)) })
				return variance / (variance + epsilon)
			})
			b := in.each(func(x, y, c int) float64 { return (1 - a.at(x, y)[c]) * mean.at(x, y)[c] })
			a = a.boxed(radius)
			b = b.boxed(radius)
			return in.each(func(x, y, c int) float64 { return a.at(x, y)[c]*in.at(x, y)[c] + b.at(x, y)[c] })
		})
	}
}

func TestNonLocalMeansFollowsItsDefinition(t *testing.T) {
	const search, strength = 3, 0.3
	for _, patch := range []int{0, 2} {
		expectFilter(t, "nlm", asData(set{"search": fmt.Sprint(search), "patch": fmt.Sprint(patch), "strength": fmt.Sprint(strength)}), 1e-5, func(in field) field {
			return tabulate(in.size, func(x, y int) rgba {
				var sum rgba
				var total float64
				square(search, func(dx, dy int) {
					var distance, terms float64
					square(patch, func(i, j int) {
						for c := range 3 {
							distance = distance + squared(in.at(x+i, y+j)[c]-in.at(x+dx+i, y+dy+j)[c])
							terms = terms + 1
						}
					})
					weight := math.Exp(-distance / terms / (strength * strength))
					sum = channels(func(c int) float64 { return sum[c] + weight*in.at(x+dx, y+dy)[c] })
					total = total + weight
				})
				return channels(func(c int) float64 { return sum[c] / total })
			})
		})
	}
}

func TestNonLocalMeansAtItsDefaultsLowersNoiseBesideEdges(t *testing.T) {
	clean := tabulate(oddSizes[0], func(x, _ int) rgba { return grey(float64(x / 13 % 2)) })
	noise := speckled(clean.size.W, clean.size.H, 3)
	noisy := clean.colours(func(x, y, c int) float64 { return clean.at(x, y)[c] + 0.2*(clamped(noise, x, y)[c]-0.5) })
	before := rmsApart(noisy, clean)
	after := rmsApart(fieldOf(filtered(t, "nlm", nil, noisy)), clean)
	if after > before/2.5 {
		t.Errorf("the error went from %.4f to %.4f", before, after)
	}
}

func TestUnsharpAddsTheDifferenceFromABlur(t *testing.T) {
	for sigma, threshold := range map[float64]float64{0: 0, 0.7: 0.1, 8: 0} {
		expectFilter(t, "unsharp", asData(set{"sigma": fmt.Sprint(sigma), "amount": "1.5", "threshold": fmt.Sprint(threshold)}), 1e-5, func(in field) field {
			blur := in.blurred(sigma)
			return in.colours(func(x, y, c int) float64 {
				v := in.at(x, y)[c]
				if detail := v - blur.at(x, y)[c]; math.Abs(detail) >= threshold {
					return v + 1.5*detail
				}
				return v
			})
		})
	}
}

func TestSobelIsItsTwoConvolutions(t *testing.T) {
	for part, pick := range map[string]func(across, down float64) float64{
		"magnitude": math.Hypot,
		"across":    func(across, _ float64) float64 { return across },
		"down":      func(_, down float64) float64 { return down },
	} {
		expectFilter(t, "sobel", asData(set{"part": part, "gain": "0.5"}), 2e-6, func(in field) field {
			return in.colours(func(x, y, c int) float64 { return 0.5 * pick(in.sobel(x, y, c)) })
		})
	}
}

func TestBloomAddsABlurOfTheHighlights(t *testing.T) {
	expectFilter(t, "bloom", set{"threshold": "0.3", "sigma": "6", "amount": "3"}, 1e-5, func(in field) field {
		glow := tabulate(pixel.Size{W: (in.size.W + 3) / 4, H: (in.size.H + 3) / 4}, func(x, y int) rgba {
			return channels(func(c int) (mean float64) {
				for i := range 16 {
					p := in.at(4*x+i%4, 4*y+i/4)
					mean += p[3] * max(p[c]-0.3, 0) / 16
				}
				return mean
			})
		}).blurred(1.5)
		return in.colours(func(x, y, c int) float64 {
			return in.at(x, y)[c] + 3*interpolate(glow.at, (float64(x)+0.5)/4-0.5, (float64(y)+0.5)/4-0.5, tent)[c]
		})
	})
}
