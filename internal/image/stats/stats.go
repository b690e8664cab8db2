// Package stats describes a picture's values, or how far they are from another's.
package stats

import (
	"cmp"
	"math"

	"example.com/kernelscope/internal/image/pixel"
)

// Bins is the length of a histogram.
const Bins = 256

// Slack is the difference that counts as none. Devices round an integer's value to a float in their own ways.
func Slack(a, b pixel.Format) float32 {
	if a.Floating() && b.Floating() {
		return 0
	}
	return 0x1p-22
}

// Stats is of one region.
type Stats struct {
	Channels    [4]Channel
	Pixels      int
	NonZero     int     // pixels
	Translucent int     // pixels whose alpha is not 1, in either picture
	Low, High   float64 // the histograms' ends
}

// Channel counts the finite values alone, but for NaN and Infinite.
type Channel struct {
	Min, Max                        float64
	Finite, NaN, Infinite, Negative int
	Histogram                       [Bins]uint32

	// Sum and Squares are of the values less Shift, which keeps a small spread from being rounded away.
	Shift, Sum, Squares float64
}

// New is the Stats of no pixel.
func New(low, high float64) *Stats {
	s := &Stats{Low: low, High: high}
	for c := range s.Channels {
		s.Channels[c].Min, s.Channels[c].Max = math.Inf(1), math.Inf(-1)
	}
	return s
}

// Mean is NaN if no value is finite.
func (c *Channel) Mean() float64 { return c.Shift + c.Sum/float64(c.Finite) }

// Deviation is the standard deviation.
func (c *Channel) Deviation() float64 {
	n := float64(c.Finite)
	return math.Sqrt(max(c.Squares/n-c.Sum/n*c.Sum/n, 0))
}

// Range is what a histogram must span: 0 to 1, and any finite value beyond.
func (s *Stats) Range() (low, high float64) {
	high = 1
	for c := range s.Channels {
		low = min(low, s.Channels[c].Min)
		high = max(high, s.Channels[c].Max)
	}
	return low, high
}

// Errors sums up the Stats of a difference as viewer diff does.
func (s *Stats) Errors() (largest, rmse float64) {
	channels := 3 + min(s.Translucent, 1)
	for i := range s.Channels {
		c := &s.Channels[i]
		largest = max(largest, c.Max)
		if c.Infinite > 0 {
			largest = math.Inf(1)
		}
		rmse += c.Squares + c.Shift*(2*c.Sum+float64(c.Finite)*c.Shift)
	}
	return largest, math.Sqrt(max(rmse, 0) / float64(channels*s.Pixels))
}

// Measure describes a picture, or if b is not nil the size of its difference from that, which has the same size.
// It is for where GL has no compute shaders, or runs them on the window's own thread.
func Measure(a, b *pixel.Image, convert func([4]float32) [4]float32) *Stats {
	s := measure(a, b, convert, 0, 1)
	if low, high := s.Range(); b == nil && (low != 0 || high != 1) {
		return measure(a, b, convert, low, high)
	}
	return s
}

func measure(a, b *pixel.Image, convert func([4]float32) [4]float32, low, high float64) *Stats {
	s := New(low, high)
	s.Pixels = a.Size.Pixels()
	scale := Bins / (high - low)
	slack := Slack(a.Format, cmp.Or(b, a).Format)
	for y := range a.Size.H {
		for x := range a.Size.W {
			p := a.At(x, y)
			opaque := p[3] == 1
			if b != nil {
				q := convert(b.At(x, y))
				p = gap(p, q, slack)
				opaque = opaque && q[3] == 1
			}
			if !opaque {
				s.Translucent++
			}
			if p != [4]float32{} {
				s.NonZero++
			}
			for c, v := range p {
				s.Channels[c].add(float64(v), low, scale)
			}
		}
	}
	return s
}

func gap(p, q [4]float32, slack float32) (d [4]float32) {
	for c := range d {
		a := float64(p[c])
		b := float64(q[c])
		switch {
		case a == b || math.Abs(a-b) <= float64(slack) || math.IsNaN(a) && math.IsNaN(b):
		case math.IsNaN(a - b):
			d[c] = float32(math.Inf(1))
		default:
			d[c] = float32(math.Abs(a - b))
		}
	}
	return d
}

func (c *Channel) add(v, low, scale float64) {
	switch {
	case math.IsNaN(v):
		c.NaN++
		return
	case math.IsInf(v, 0):
		c.Infinite++
		return
	case v < 0:
		c.Negative++
	}
	c.Finite++
	if c.Finite == 1 {
		c.Shift = v
	}
	if v < c.Min {
		c.Min = v
	}
	if v > c.Max {
		c.Max = v
	}
	c.Sum = c.Sum + (v - c.Shift)
	c.Squares = c.Squares + (v-c.Shift)*(v-c.Shift)
	c.Histogram[min(max(int((v-low)*scale), 0), Bins-1)]++
}
