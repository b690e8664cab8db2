package builtins_test

import (
	"maps"
	"math"
	"slices"
	"testing"
)

// The reference implementations follow the pseudocode of the W3C's Compositing and Blending Level 1, and use its names:
// b is the backdrop and s is the source.

func screenMode(b, s float64) float64 { return 1 - (1-b)*(1-s) }

func hardLightMode(b, s float64) float64 {
	if s <= 0.5 {
		return b * 2 * s
	}
	return screenMode(b, 2*s-1)
}

var separableModes = map[string]func(b, s float64) float64{
	"Normal":     func(_, s float64) float64 { return s },
	"Multiply":   func(b, s float64) float64 { return b * s },
	"Screen":     screenMode,
	"Overlay":    func(b, s float64) float64 { return hardLightMode(s, b) },
	"Darken":     math.Min,
	"Lighten":    math.Max,
	"HardLight":  hardLightMode,
	"Difference": func(b, s float64) float64 { return math.Abs(b - s) },
	"Exclusion":  func(b, s float64) float64 { return b + s - 2*b*s },
	"Add":        func(b, s float64) float64 { return b + s },
	"Subtract":   math.Dim,
	"Dodge": func(b, s float64) float64 {
		if b == 0 {
			return 0
		}
		return min(1, b/(1-s))
	},
	"Burn": func(b, s float64) float64 {
		if b == 1 {
			return 1
		}
		return 1 - min(1, (1-b)/s)
	},
	"SoftLight": func(b, s float64) float64 {
		switch {
		case s <= 0.5:
			return b - (1-2*s)*b*(1-b)
		case b <= 0.25:
			return b + (2*s-1)*(((16*b-12)*b+4)*b-b)
		}
		return b + (2*s-1)*(math.Sqrt(b)-b)
	},
}

func luminosity(c rgba) float64 { return 0.3*c[0] + 0.59*c[1] + 0.11*c[2] }

func setLum(c, from rgba) rgba {
	l := luminosity(from)
	moved := perChannel(func(i int) float64 { return c[i] + l - luminosity(c) })
	low := slices.Min(moved[:3])
	high := slices.Max(moved[:3])
	return perChannel(func(i int) float64 {
		v := moved[i]
		if low < -1e-12 {
			v = l + (v-l)*l/(l-low)
		}
		if high > 1+1e-12 {
			v = l + (v-l)*(1-l)/(high-l)
		}
		return v
	})
}

func setSat(c, from rgba) rgba {
	low := slices.Min(c[:3])
	high := slices.Max(c[:3])
	if low == high {
		return rgba{}
	}
	return perChannel(func(i int) float64 {
		return (c[i] - low) * (slices.Max(from[:3]) - slices.Min(from[:3])) / (high - low)
	})
}

func blendModes() map[string]func(b, s rgba) rgba {
	modes := map[string]func(b, s rgba) rgba{
		"Hue":        func(b, s rgba) rgba { return setLum(setSat(s, b), b) },
		"Saturation": func(b, s rgba) rgba { return setLum(setSat(b, s), b) },
		"Color":      func(b, s rgba) rgba { return setLum(s, b) },
		"Luminosity": setLum,
	}
	for name, mode := range separableModes {
		modes[name] = func(b, s rgba) rgba { return perChannel(func(c int) float64 { return mode(b[c], s[c]) }) }
	}
	return modes
}

// expectMenu fails the test unless names lists exactly the items of a control's menu, in any order.
func expectMenu(t *testing.T, j job, control string, names []string) {
	t.Helper()
	s := start(t, j)
	menu := s.node.Controls[s.controlIndex(control)].Menu
	if !slices.Equal(slices.Sorted(slices.Values(menu)), slices.Sorted(slices.Values(names))) {
		t.Errorf("the menu has %v, and the test %v", menu, names)
	}
}

func TestBlendFollowsTheW3C(t *testing.T) {
	modes := blendModes()
	expectMenu(t, job{kernel: "blend", inputs: twoPictures()}, "mode", slices.Collect(maps.Keys(modes)))

	corners := []rgba{grey(0), grey(1), grey(0.5), {0, 1, 0.25, 1}, {1, 0.5, 0, 0}}
	for _, size := range oddSizes {
		base := fieldOf(randomImage(size.W, size.H, 1))
		layer := fieldOf(randomImage(size.W, size.H, 2))
		// Include every pair of the corner cases.
		for i := 1; i <= 25 && i < size.Pixels(); i++ {
			base.pixels[i] = corners[i%5]
			layer.pixels[i] = corners[i/5%5]
		}

		for name, mode := range modes {
			t.Run(name+"/"+size.String(), func(t *testing.T) {
				got := runFilter(t, "blend", settings{"mode": name, "opacity": "0.75"}, base, layer)
				expect(t, got, 2e-5, func(x, y int) rgba {
					b := base.at(x, y)
					s := layer.at(x, y)
					ab := b[3]
					as := 0.75 * s[3]
					alpha := as + ab*(1-as)
					if alpha == 0 {
						return b
					}
					c := perChannel(func(c int) float64 {
						return (as*(1-ab)*s[c] + as*ab*mode(b, s)[c] + (1-as)*ab*b[c]) / alpha
					})
					c[3] = alpha
					return c
				})
			})
		}
	}
}
