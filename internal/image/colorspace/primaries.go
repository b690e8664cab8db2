package colorspace

import (
	"cmp"
	"math"
)

// Chromaticity is a point of the CIE 1931 diagram.
type Chromaticity struct{ X, Y float64 }

// Primaries are the chromaticities of a space's red, green, blue and white. The zero value stands for Rec709.
type Primaries struct{ Red, Green, Blue, White Chromaticity }

var d65 = Chromaticity{0.3127, 0.3290}

// Well-known primaries. Rec709's are also sRGB's.
var (
	Rec709  = Primaries{Chromaticity{0.64, 0.33}, Chromaticity{0.30, 0.60}, Chromaticity{0.15, 0.06}, d65}
	Rec2020 = Primaries{Chromaticity{0.708, 0.292}, Chromaticity{0.170, 0.797}, Chromaticity{0.131, 0.046}, d65}
	XYZ     = Primaries{Chromaticity{1, 0}, Chromaticity{0, 1}, Chromaticity{0, 0}, Chromaticity{1.0 / 3, 1.0 / 3}}
)

// OrRec709 returns the primaries, or Rec709 if they are the zero value.
func (p Primaries) OrRec709() Primaries { return cmp.Or(p, Rec709) }

// ApproxEqual reports whether two sets of primaries differ by no more than the rounding in files and profiles.
func (p Primaries) ApproxEqual(other Primaries) bool {
	const rounding = 0.001
	near := func(a, b Chromaticity) bool { return math.Abs(a.X-b.X) < rounding && math.Abs(a.Y-b.Y) < rounding }
	p = p.OrRec709()
	other = other.OrRec709()
	return near(p.Red, other.Red) && near(p.Green, other.Green) && near(p.Blue, other.Blue) && near(p.White, other.White)
}

// StandardDefinition reports whether these are the primaries of NTSC or PAL video. Players assume them for a small clip
// that has no tags.
func (p Primaries) StandardDefinition() bool { return p == smpte170 || p == pal }

// Valid reports whether colours can be converted to and from the primaries. In a damaged file they may lie on a line, or be NaN.
func (p Primaries) Valid() bool {
	determinant := math.Abs(p.ToXYZ().determinant())
	return determinant > 1e-6 && determinant < 1e6
}

func (c Chromaticity) xyz() [3]float64 { return [3]float64{c.X, c.Y, 1 - c.X - c.Y} }

// tristimulus returns the XYZ colour that has this chromaticity and a luminance of 1.
func (c Chromaticity) tristimulus() [3]float64 {
	return [3]float64{c.X / c.Y, 1, (1 - c.X - c.Y) / c.Y}
}

// ToXYZ returns the matrix from linear RGB to CIE XYZ, with white at a luminance of 1.
func (p Primaries) ToXYZ() Matrix {
	p = p.OrRec709()
	directions := Matrix{p.Red.xyz(), p.Green.xyz(), p.Blue.xyz()}.transposed()
	scales := directions.Inverse().Apply(p.White.tristimulus()) // These make the three primaries add up to white.
	return directions.Times(diagonal(scales))
}

// MatrixTo returns the matrix from linear RGB in these primaries to linear RGB in other primaries. White maps to white, by
// Bradford adaptation. XYZ is not adapted: its values are measurements, and its white point only sets their scale.
func (p Primaries) MatrixTo(other Primaries) Matrix {
	if p.ApproxEqual(other) {
		return Identity
	}
	toXYZ := p.ToXYZ()
	if !p.ApproxEqual(XYZ) && !other.ApproxEqual(XYZ) {
		toXYZ = Adaptation(p.OrRec709().White, other.OrRec709().White).Times(toXYZ)
	}
	return other.ToXYZ().Inverse().Times(toXYZ)
}

var bradford = Matrix{{0.8951, 0.2664, -0.1614}, {-0.7502, 1.7135, 0.0367}, {0.0389, -0.0685, 1.0296}}

// Adaptation returns the Bradford matrix that converts XYZ under one white point to XYZ under another.
func Adaptation(from, to Chromaticity) Matrix {
	source := bradford.Apply(from.tristimulus())
	target := bradford.Apply(to.tristimulus())
	gains := [3]float64{target[0] / source[0], target[1] / source[1], target[2] / source[2]}
	return bradford.Inverse().Times(diagonal(gains)).Times(bradford)
}
