package builtins_test

import (
	"fmt"
	"math"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
)

// expectCurve checks a built-in against a function that maps each colour channel c, on values from -0.25 to top.
func expectCurve(t *testing.T, kernel string, values settings, top float64, curve func(v float64, c int) float64) {
	t.Helper()
	for _, size := range oddSizes {
		random := fieldOf(randomImage(size.W, size.H, 5))
		in := random.mapColours(func(x, y, c int) float64 { return (top+0.25)*squared(random.at(x, y)[c]) - 0.25 })
		want := in.mapColours(func(x, y, c int) float64 { return curve(in.at(x, y)[c], c) })
		t.Run(fmt.Sprint(kernel, values, size), func(t *testing.T) {
			expect(t, runFilter(t, kernel, values, in), 1e-5, want.at)
		})
	}
}

func TestColourDefaultsChangeNothing(t *testing.T) {
	for _, kernel := range []string{"exposure", "levels", "curves", "white_balance", "saturation"} {
		expectFilter(t, kernel, nil, 1e-7, func(in field) field { return in })
	}
}

func TestExposureDoublesForEachStop(t *testing.T) {
	for _, stops := range []float64{-2.5, 1} {
		expectCurve(t, "exposure", settings{"stops": fmt.Sprint(stops)}, 4, func(v float64, _ int) float64 {
			return v * math.Pow(2, stops)
		})
	}
}

func TestLevelsStretchesClipsAndBends(t *testing.T) {
	values := settings{"black": "0.125", "white": "0.75", "gamma": "1.8", "out_black": "0.9", "out_white": "0.2"}
	expectCurve(t, "levels", values, 1.25, func(v float64, _ int) float64 {
		return 0.9 - 0.7*math.Pow(saturate((v-0.125)/0.625), 1/1.8)
	})
	expectCurve(t, "levels", settings{"black": "0.5", "white": "0.5"}, 1.25, func(v float64, _ int) float64 {
		return math.Ceil(saturate(v - 0.5))
	})
}

func TestCurvesIsAMonotoneHermiteSpline(t *testing.T) {
	knots := [3][5]float64{{0, 0.1, 0.5, 0.95, 1}, {0.2, 0.8, 0.3, 0.3, 0.9}, {1, 0.98, 0.6, 0.1, 0}}
	values := settings{}
	for i, name := range []string{"blacks", "shadows", "midtones", "highlights", "whites"} {
		values[name] = fmt.Sprint(knots[0][i], knots[1][i], knots[2][i])
	}

	expectCurve(t, "curves", values, 1.5, func(v float64, c int) float64 {
		k := knots[c]
		slopes := [5]float64{0: k[1] - k[0], 4: k[4] - k[3]}
		for i := 1; i < 4; i++ {
			before := k[i] - k[i-1]
			after := k[i+1] - k[i]
			if before*after > 0 {
				slopes[i] = 2 / (1/before + 1/after)
			}
		}

		switch {
		case v < 0:
			return k[0] + 4*v*slopes[0]
		case v >= 1:
			return k[4] + 4*(v-1)*slopes[4]
		}
		i := int(4 * v)
		s := 4*v - float64(i)
		return (2*s*s*s-3*s*s+1)*k[i] + (s*s*s-2*s*s+s)*slopes[i] + (3*s*s-2*s*s*s)*k[i+1] + (s*s*s-s*s)*slopes[i+1]
	})
}

func TestSaturationScalesTheDistanceFromLuma(t *testing.T) {
	for _, amount := range []float64{0, 2.5} {
		expectFilter(t, "saturation", settings{"amount": fmt.Sprint(amount)}, 1e-6, func(in field) field {
			return in.mapColours(func(x, y, c int) float64 {
				luma := rec709(in.at(x, y))
				return luma + amount*(in.at(x, y)[c]-luma)
			})
		})
	}
}

func TestTonemapHasEachPublishedCurve(t *testing.T) {
	const white = 6
	hable := func(x float64) float64 {
		const a, b, c, d, e, f = 0.15, 0.50, 0.10, 0.20, 0.02, 0.30
		return (x*(a*x+c*b)+d*e)/(x*(a*x+b)+d*f) - e/f
	}
	for name, curve := range map[string]func(float64) float64{
		"aces":        func(x float64) float64 { return x * (2.51*x + 0.03) / (x*(2.43*x+0.59) + 0.14) },
		"hable":       func(x float64) float64 { return hable(x) / hable(white) },
		"reinhard":    func(x float64) float64 { return x * (1 + x/(white*white)) / (1 + x) },
		"exponential": func(x float64) float64 { return -math.Expm1(-x) },
		"clip":        func(x float64) float64 { return x },
	} {
		values := settings{"curve": name, "stops": "-1", "white": fmt.Sprint(white)}
		expectCurve(t, "tonemap", values, 20, func(v float64, _ int) float64 { return saturate(curve(max(v/2, 0))) })
	}
}

type matrix [3][3]float64

func (m matrix) times(v rgba) rgba {
	out := v
	for i, row := range m {
		out[i] = row[0]*v[0] + row[1]*v[1] + row[2]*v[2]
	}
	return out
}

func TestWhiteBalanceIsABradfordAdaptation(t *testing.T) {
	toXYZ := matrix{{0.4124, 0.3576, 0.1805}, {0.2126, 0.7152, 0.0722}, {0.0193, 0.1192, 0.9505}}
	bradford := matrix{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}
	cones := func(x, y float64) rgba { return bradford.times(rgba{x / y, 1, (1 - x - y) / y}) }

	// These chromaticities of black bodies come from published tables, and not from the kernel's fit. The last light is
	// daylight with a CIE 1960 v that is 0.01 higher.
	daylight := cones(0.3135, 0.3237)
	for _, light := range []struct {
		values settings
		x, y   float64
	}{
		{settings{"temperature": "2856"}, 0.44757, 0.40745},
		{settings{"temperature": "10000"}, 0.2807, 0.2884},
		{settings{"tint": "0.5"}, 0.3271, 0.3487},
	} {
		for _, size := range oddSizes {
			in := fieldOf(randomImage(size.W, size.H, 2))
			out := fieldOf(runFilter(t, "white_balance", light.values, in))
			seen := cones(light.x, light.y)
			ratios := out.mapChannels(func(x, y, c int) float64 {
				gain := rgba{daylight[0] / seen[0], daylight[1] / seen[1], daylight[2] / seen[2], 1}[c]
				return bradford.times(toXYZ.times(out.at(x, y)))[c] / (gain * bradford.times(toXYZ.times(in.at(x, y)))[c])
			})
			expect(t, ratios.image(), 0.006, flatField(size, grey(1)).at) // The fit is off by up to 0.0004 in x and y.
		}
	}
}

func TestTonemapMapsInfinityToWhite(t *testing.T) {
	in := newField(pixel.Size{W: 1, H: 1}, func(int, int) rgba { return rgba{math.Inf(1), 1e30, 0, 1} })
	for curve := range 5 {
		got := runFilter(t, "tonemap", settings{"curve": fmt.Sprint(curve)}, in)
		expect(t, got, 1e-6, func(int, int) rgba { return rgba{1, 1, 0, 1} })
	}
}
