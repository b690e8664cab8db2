package builtins_test

import (
	"math"
	"testing"

	"example.com/kernelscope/internal/image/pixel"
)

// keysCubic is the cubic convolution kernel with a = -1/2.
func keysCubic(d float64) float64 {
	d = math.Abs(d)
	if d < 1 {
		return 1.5*d*d*d - 2.5*d*d + 1
	}
	return -0.5*d*d*d + 2.5*d*d - 4*d + 2
}

// wrapped returns i modulo n, which is never negative.
func wrapped(i, n int) int { return (i%n + n) % n }

// extended returns a function that reads the field at any position. Outside the field it follows the named item of
// affine's menu "edges".
func (f field) extended(edges string) func(x, y int) rgba {
	fold := func(i, n int) int {
		switch edges {
		case "repeat":
			return wrapped(i, n)
		case "mirror":
			return min(wrapped(i, 2*n), wrapped(-1-i, 2*n))
		}
		return i
	}
	return func(x, y int) rgba {
		c := f.at(fold(x, f.size.W), fold(y, f.size.H))
		if edges == "transparent" && (x != wrapped(x, f.size.W) || y != wrapped(y, f.size.H)) {
			return rgba{}
		}
		return c
	}
}

func (f field) premultiplied() field {
	return f.mapColours(func(x, y, c int) float64 { return f.at(x, y)[c] * f.at(x, y)[3] })
}

func TestAffineInvertsItsMatrix(t *testing.T) {
	sin, cos := math.Sincos(25 * math.Pi / 180)
	// The matrix [a b; c d] is the product rotation x shear x scale.
	a := 0.4 * cos
	b := -1.3 * (0.3*cos - sin)
	c := 0.4 * sin
	d := -1.3 * (0.3*sin + cos)
	for filter, weight := range map[string]func(float64) float64{
		"nearest":  func(d float64) float64 { return math.Round(tent(d)) },
		"bilinear": tent,
		"bicubic":  keysCubic,
	} {
		for _, edges := range []string{"transparent", "clamp", "repeat", "mirror"} {
			values := settings{
				"scale": "0.4,-1.3", "shear": "0.3", "angle": "25", "shift": "2.5,-1", "pivot": "0.25,0.625",
				"filter": filter, "edges": edges,
			}
			for _, size := range oddSizes {
				t.Run(filter+"/"+edges+"/"+size.String(), func(t *testing.T) {
					in := fieldOf(randomImage(size.W, size.H, 7))
					source := in.premultiplied().extended(edges)
					px := 0.25*float64(size.W) - 0.5
					py := 0.625*float64(size.H) - 0.5
					got := fieldOf(runFilter(t, "affine", values, in))
					expect(t, got.premultiplied().image(), 1e-4, func(x, y int) rgba {
						u := float64(x) - px - 2.5
						v := float64(y) - py + 1
						mixed := interpolate(source, px+(d*u-b*v)/(a*d-b*c), py+(a*v-c*u)/(a*d-b*c), weight)
						if mixed[3] <= 0 {
							return rgba{}
						}
						return lerp(rgba{}, mixed, min(1/mixed[3], 1))
					})
				})
			}
		}
	}
}

func TestAffineIsExactForTheIdentityAndAQuarterTurn(t *testing.T) {
	expectFilter(t, "affine", nil, 0, func(in field) field { return in })

	in := randomImage(37, 19, 1)
	turned := run(t, job{
		kernel: "affine", settings: settings{"angle": "90"}, inputs: []*pixel.Image{in},
		size: pixel.Size{W: 19, H: 37}, local: fixedGroup,
	})
	expect(t, turned, 0, func(x, y int) rgba { return clampedAt(in, y, 18-x) })
}
