package metadata

import (
	"cmp"
	"math"
)

// Unit is the length that a resolution counts pixels in.
type Unit uint8

// The units, as JFIF numbers them. TIFF's numbers are one higher.
const (
	NoUnit Unit = iota // only the ratio of the two directions has a meaning
	Inch
	Centimetre
)

const centimetresPerInch = 2.54

// Resolution is the pixels in a unit of length, across and down. The zero value says nothing.
type Resolution struct {
	X, Y float64
	Unit Unit
}

// NewResolution returns the zero value for numbers that make no sense, or that say no more than that pixels are square.
func NewResolution(x, y float64, unit Unit) Resolution {
	sensible := func(v float64) bool { return v > 1e-9 && v < math.MaxUint32 }
	if !sensible(x) || !sensible(y) || unit > Centimetre || unit == NoUnit && x == y {
		return Resolution{}
	}
	return Resolution{x, y, unit}
}

// FromPerMetre takes whole pixels a metre, as PNG and BMP store them. It recovers the whole pixels an inch that they were rounded from.
func FromPerMetre(x, y float64) Resolution {
	inInches := NewResolution(math.Round(x*centimetresPerInch/100), math.Round(y*centimetresPerInch/100), Inch)
	if backX, backY := inInches.PerMetre(); backX == x && backY == y {
		return inInches
	}
	return NewResolution(x/100, y/100, Centimetre)
}

// Aspect is a pixel's width over its height.
func (r Resolution) Aspect() float64 {
	if r.X == 0 {
		return 1
	}
	return r.Y / r.X
}

// PerInch is the pixels in an inch across, or zero without a unit.
func (r Resolution) PerInch() float64 {
	return r.X * [...]float64{Inch: 1, Centimetre: centimetresPerInch}[r.Unit]
}

// PerMetre is the whole pixels in a metre, or zeros without a unit.
func (r Resolution) PerMetre() (x, y float64) {
	x = r.PerInch() * 100 / centimetresPerInch
	return math.Round(x), math.Round(x * r.Aspect())
}

// Ratio returns whole numbers up to a limit that are as near as they can be to the ratio of X to Y.
func (r Resolution) Ratio(limit float64) (x, y float64) {
	x = 1
	y = 1
	aspect := r.Aspect()
	for across := 1.0; across <= limit && across*aspect <= limit && math.Abs(y/x-aspect) > aspect*1e-7; across++ {
		down := max(math.Round(across*aspect), 1)
		if math.Abs(down/across-aspect) < math.Abs(y/x-aspect) {
			x = across
			y = down
		}
	}
	return x, y
}

// Turned is the resolution after a quarter turn.
func (r Resolution) Turned() Resolution { return Resolution{r.Y, r.X, r.Unit} }

// WithAspect returns the resolution with another pixel aspect, and as many pixels to a unit across. An aspect of zero changes nothing.
func (r Resolution) WithAspect(aspect float64) Resolution {
	if aspect == 0 || aspect == r.Aspect() {
		return r
	}
	across := cmp.Or(r.X, 1)
	return NewResolution(across, across*aspect, r.Unit)
}
