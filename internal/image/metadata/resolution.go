package metadata

import (
	"cmp"
	"math"
)

// Unit is the unit of length of a resolution.
type Unit uint8

// The units, as JFIF numbers them. TIFF's numbers are one higher.
const (
	NoUnit Unit = iota // only the ratio between the two directions is meaningful
	Inch
	Centimetre
)

const centimetresPerInch = 2.54

// Resolution is the number of pixels per unit of length, across and down. The zero value means that it is unknown.
type Resolution struct {
	X, Y float64
	Unit Unit
}

// NewResolution returns a resolution. It returns the zero value if the numbers are not valid, or if they say only that
// the pixels are square.
func NewResolution(x, y float64, unit Unit) Resolution {
	sensible := func(v float64) bool { return v > 1e-9 && v < math.MaxUint32 }
	if !sensible(x) || !sensible(y) || unit > Centimetre || unit == NoUnit && x == y {
		return Resolution{}
	}
	return Resolution{x, y, unit}
}

// FromPerMetre returns a resolution from whole pixels per metre, as PNG and BMP store it. If the numbers were rounded from
// whole pixels per inch, it recovers those.
func FromPerMetre(x, y float64) Resolution {
	inInches := NewResolution(math.Round(x*centimetresPerInch/100), math.Round(y*centimetresPerInch/100), Inch)
	if backX, backY := inInches.PerMetre(); backX == x && backY == y {
		return inInches
	}
	return NewResolution(x/100, y/100, Centimetre)
}

// Aspect returns a pixel's width divided by its height.
func (r Resolution) Aspect() float64 {
	if r.X == 0 {
		return 1
	}
	return r.Y / r.X
}

// PerInch returns the pixels per inch across, or zero if there is no unit.
func (r Resolution) PerInch() float64 {
	return r.X * [...]float64{Inch: 1, Centimetre: centimetresPerInch}[r.Unit]
}

// PerMetre returns the pixels per metre, rounded to whole numbers, or zeros if there is no unit.
func (r Resolution) PerMetre() (x, y float64) {
	x = r.PerInch() * 100 / centimetresPerInch
	return math.Round(x), math.Round(x * r.Aspect())
}

// Ratio returns the whole numbers, no larger than limit, whose ratio is nearest to that of X to Y.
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

// Transposed returns the resolution of the picture after a quarter turn.
func (r Resolution) Transposed() Resolution { return Resolution{r.Y, r.X, r.Unit} }

// WithAspect returns the resolution with another pixel aspect, and the same pixels per unit across. An aspect of zero
// changes nothing.
func (r Resolution) WithAspect(aspect float64) Resolution {
	if aspect == 0 || aspect == r.Aspect() {
		return r
	}
	across := cmp.Or(r.X, 1)
	return NewResolution(across, across*aspect, r.Unit)
}
