// Package difference measures how far two pictures are apart.
package difference

import (
	"fmt"
	"math"

	"example.com/kernelscope/internal/pixel"
)

// Result is in the pictures' own values, where an integer file's white is 1.
type Result struct {
	Max       float64 // infinite where only one side is a number
	X, Y      int     // the first pixel that has it
	Channel   int
	RMSE      float64 // of the samples that are numbers on both sides; alpha counts unless both pictures are opaque
	Differing int     // pixels
}

// PSNR is in decibels for a peak of 1, and infinite for equal pictures.
func (r Result) PSNR() float64 { return -20 * math.Log10(r.RMSE) }

// gap counts two NaNs, or two infinities of one sign, as equal.
func gap(a, b float64) float64 {
	switch {
	case a == b || math.IsNaN(a) && math.IsNaN(b):
		return 0
	case math.IsNaN(a - b):
		return math.Inf(1)
	}
	return math.Abs(a - b)
}

// exact undoes float32's rounding of integer samples, so that one step is 1/255 and no more.
func exact(m *pixel.Image, v float32) float64 {
	if m.Format.Floating() {
		return float64(v)
	}
	return math.Round(float64(v)*math.MaxUint16) / math.MaxUint16
}

func gaps(a, b *pixel.Image, x, y int) (gaps [4]float64, opaque bool) {
	p, q := a.At(x, y), b.At(x, y)
	for c := range gaps {
		gaps[c] = gap(exact(a, p[c]), exact(b, q[c]))
	}
	return gaps, p[3] == 1 && q[3] == 1
}

// Measure compares two pictures of one size.
func Measure(a, b *pixel.Image) (r Result, err error) {
	if a.Size != b.Size {
		return r, fmt.Errorf("one is %v and the other %v", a.Size, b.Size)
	}
	squares, channels := 0.0, 3
	for y := range a.Size.H {
		for x := range a.Size.W {
			errors, opaque := gaps(a, b, x, y)
			if !opaque {
				channels = 4
			}
			if errors != [4]float64{} {
				r.Differing++
			}
			for c, e := range errors {
				if e > r.Max {
					r.Max, r.X, r.Y, r.Channel = e, x, y, c
				}
				if !math.IsInf(e, 0) {
					squares += e * e
				}
			}
		}
	}
	r.RMSE = math.Sqrt(squares / float64(channels*a.Size.Pixels()))
	return r, nil
}

// Picture shows each colour's error times gain, and alpha's in all three. It is opaque.
func Picture(a, b *pixel.Image, gain float64, format pixel.Format) *pixel.Image {
	m := pixel.NewImage(a.Size, format)
	for y := range a.Size.H {
		for x := range a.Size.W {
			errors, _ := gaps(a, b, x, y)
			shown := [4]float32{3: 1}
			for c := range 3 {
				shown[c] = float32(gain * max(errors[c], errors[3]))
			}
			m.Set(x, y, shown)
		}
	}
	return m
}
