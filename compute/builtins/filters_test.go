package builtins_test

import (
	"fmt"
	"math"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
)

// windowRadii exercise each code path of window.h. The largest radius exceeds the picture's height.
var windowRadii = []int{0, 1, 2, 5, 23}

// groupSizes span several work-groups of the kernels that share their sums.
var groupSizes = append([]pixel.Size{{W: 387, H: 5}, {W: 5, H: 387}}, oddSizes...)

func TestBoxIsTheMeanOfASquare(t *testing.T) {
	for _, radius := range windowRadii {
		values := asData(settings{"radius": fmt.Sprint(radius)})
		expectFilter(t, "box", values, 2e-6, func(in field) field { return in.boxed(radius) })
	}
}

func TestBoxConfinesAHugePixelToItsWindow(t *testing.T) {
	in := fieldOf(randomImage(37, 19, 1))
	in.pixels[9*37+17] = grey(1e30)
	got := fieldOf(runFilter(t, "box", asData(settings{"radius": "3"}), in))
	want := in.boxed(3)
	ratios := got.mapChannels(func(x, y, c int) float64 { return got.at(x, y)[c] / want.at(x, y)[c] })
	expect(t, ratios.image(), 1e-5, func(int, int) rgba { return grey(1) })
}

func TestErodeAndDilateTakeTheExtremesOfASquare(t *testing.T) {
	for kernel, pick := range map[string]func(a, b float64) float64{"erode": math.Min, "dilate": math.Max} {
		for _, radius := range windowRadii {
			expectFilter(t, kernel, asData(settings{"radius": fmt.Sprint(radius)}), 0, func(in field) field {
				return in.mapChannels(func(x, y, c int) float64 {
					v := in.at(x, y)[c]
					forSquare(radius, func(dx, dy int) { v = pick(v, in.at(x+dx, y+dy)[c]) })
					return v
				})
			})
		}
	}
}

func TestGuidedFollowsItsDefinition(t *testing.T) {
	for radius, epsilon := range map[int]float64{1: 0.002, 6: 0.1} {
		values := asData(settings{"radius": fmt.Sprint(radius), "epsilon": fmt.Sprint(epsilon)})
		expectFilterAt(t, groupSizes, "guided", values, 2e-5, func(in field) field {
			// As in the paper, each window's model is a*value + b.
			mean := in.boxed(radius)
			a := in.mapChannels(func(x, y, c int) float64 {
				var variance float64
				forSquare(radius, func(dx, dy int) {
					variance += squared((in.at(x+dx, y+dy)[c] - mean.at(x, y)[c]) / float64(2*radius+1))
				})
				return variance / (variance + epsilon)
			})
			b := in.mapChannels(func(x, y, c int) float64 { return (1 - a.at(x, y)[c]) * mean.at(x, y)[c] })
			a = a.boxed(radius)
			b = b.boxed(radius)
			return in.mapChannels(func(x, y, c int) float64 { return a.at(x, y)[c]*in.at(x, y)[c] + b.at(x, y)[c] })
		})
	}
}

func TestNonLocalMeansFollowsItsDefinition(t *testing.T) {
	const search, strength = 3, 0.3
	for _, patch := range []int{0, 1, 2} {
		values := asData(settings{
			"search": fmt.Sprint(search), "patch": fmt.Sprint(patch), "strength": fmt.Sprint(strength),
		})
		expectFilterAt(t, groupSizes, "nlm", values, 1e-5, func(in field) field {
			return newField(in.size, func(x, y int) rgba {
				var sum rgba
				var total float64
				forSquare(search, func(dx, dy int) {
					var distance, terms float64
					forSquare(patch, func(i, j int) {
						for c := range 3 {
							distance += squared(in.at(x+i, y+j)[c] - in.at(x+dx+i, y+dy+j)[c])
							terms++
						}
					})
					weight := math.Exp(-distance / terms / (strength * strength))
					sum = perChannel(func(c int) float64 { return sum[c] + weight*in.at(x+dx, y+dy)[c] })
					total += weight
				})
				return perChannel(func(c int) float64 { return sum[c] / total })
			})
		})
	}
}

func TestNonLocalMeansAtItsDefaultsLowersNoiseBesideEdges(t *testing.T) {
	clean := newField(oddSizes[0], func(x, _ int) rgba { return grey(float64(x / 13 % 2)) })
	noise := randomImage(clean.size.W, clean.size.H, 3)
	noisy := clean.mapColours(func(x, y, c int) float64 { return clean.at(x, y)[c] + 0.2*(clampedAt(noise, x, y)[c]-0.5) })
	before := rmsDifference(noisy, clean)
	after := rmsDifference(fieldOf(runFilter(t, "nlm", nil, noisy)), clean)
	if after > before/2.5 {
		t.Errorf("the error went from %.4f to %.4f", before, after)
	}
}

func TestUnsharpAddsTheDifferenceFromABlur(t *testing.T) {
	for sigma, threshold := range map[float64]float64{0: 0, 0.7: 0.1, 2: 0, 2.5: 0, 8: 0} {
		values := asData(settings{"sigma": fmt.Sprint(sigma), "amount": "1.5", "threshold": fmt.Sprint(threshold)})
		expectFilterAt(t, groupSizes, "unsharp", values, 1e-5, func(in field) field {
			blur := in.blurred(sigma)
			return in.mapColours(func(x, y, c int) float64 {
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
		expectFilter(t, "sobel", asData(settings{"part": part, "gain": "0.5"}), 2e-6, func(in field) field {
			return in.mapColours(func(x, y, c int) float64 { return 0.5 * pick(in.sobel(x, y, c)) })
		})
	}
}

func TestBloomAddsABlurOfTheHighlights(t *testing.T) {
	expectFilter(t, "bloom", settings{"threshold": "0.3", "sigma": "6", "amount": "3"}, 1e-5, func(in field) field {
		glow := newField(pixel.Size{W: (in.size.W + 3) / 4, H: (in.size.H + 3) / 4}, func(x, y int) rgba {
			return perChannel(func(c int) (mean float64) {
				for i := range 16 {
					p := in.at(4*x+i%4, 4*y+i/4)
					mean += p[3] * max(p[c]-0.3, 0) / 16
				}
				return mean
			})
		}).blurred(1.5)
		return in.mapColours(func(x, y, c int) float64 {
			return in.at(x, y)[c] + 3*interpolate(glow.at, (float64(x)+0.5)/4-0.5, (float64(y)+0.5)/4-0.5, tent)[c]
		})
	})
}
