// Package stats computes the statistics that the window shows: the range, mean, deviation and histogram of each channel
// of a picture, or of the difference between two pictures. Stats holds them for a region, with a Channel for each of
// red, green, blue and alpha. The renderer fills a Stats on the GPU, and Measure fills one on the CPU.
package stats

import (
	"cmp"
	"math"

	"example.com/kernelscope/internal/image/metric"
	"example.com/kernelscope/internal/image/pixel"
)

// Bins is the number of bins in a histogram.
const Bins = 256

// Tolerance returns the largest difference between two formats' values that still counts as none. It is above zero for
// integer formats, because devices differ in how they round an integer sample to a float.
func Tolerance(a, b pixel.Format) float32 {
	if a.Floating() && b.Floating() {
		return 0
	}
	return 0x1p-22
}

// Stats holds the statistics of one region of a picture, or of a difference.
type Stats struct {
	Channels    [4]Channel
	Pixels      int
	NonZero     int     // the number of pixels in which any channel is not zero
	Translucent int     // the number of pixels whose alpha is not 1, in either picture
	NoValue     int     // the number of pixels that hold pixel.NoValue, which count only here and in Pixels
	Low, High   float64 // the range of values that the histograms span
}

// Channel holds the statistics of one channel. Apart from the counts NaN and Infinite, they cover only finite values.
type Channel struct {
	Min, Max                        float64
	Finite, NaN, Infinite, Negative int
	Histogram                       [Bins]uint32

	// Sum and Squares are the sum and the sum of squares of the values after Shift has been subtracted from each.
	// The subtraction keeps a small spread from being rounded away.
	Shift, Sum, Squares float64
}

// New returns empty statistics whose histograms span low to high.
func New(low, high float64) *Stats {
	s := &Stats{Low: low, High: high}
	for c := range s.Channels {
		s.Channels[c].Min = math.Inf(1)
		s.Channels[c].Max = math.Inf(-1)
	}
	return s
}

// Mean returns the mean of the finite values, or NaN if there are none.
func (c *Channel) Mean() float64 { return c.Shift + c.Sum/float64(c.Finite) }

// Deviation returns the standard deviation of the finite values.
func (c *Channel) Deviation() float64 {
	n := float64(c.Finite)
	return math.Sqrt(max(c.Squares/n-c.Sum/n*c.Sum/n, 0))
}

// Range returns the range that a histogram must span: 0 to 1, widened to take in every finite value.
func (s *Stats) Range() (low, high float64) {
	high = 1
	for c := range s.Channels {
		low = min(low, s.Channels[c].Min)
		high = max(high, s.Channels[c].Max)
	}
	return low, high
}

// Errors returns the largest error and the RMSE, given the statistics of a difference.
func (s *Stats) Errors() (largest, rmse float64) {
	var sumOfSquares float64
	for i := range s.Channels {
		c := &s.Channels[i]
		largest = max(largest, c.Max)
		if c.Infinite > 0 {
			largest = math.Inf(1)
		}
		sumOfSquares += c.Squares + c.Shift*(2*c.Sum+float64(c.Finite)*c.Shift) // This undoes the shift.
	}
	samples := s.Pixels * metric.CountedChannels(s.Translucent == 0)
	return largest, metric.RMSE(sumOfSquares, samples)
}

// Measure computes the statistics of picture a on the CPU. If b is not nil, it computes the statistics of the absolute
// difference between a and b, after passing each pixel of b through convert. The two must have the same size.
// The histograms span low to high. It is used where GL has no compute shaders, or would run them on the window's own thread.
func Measure(a, b *pixel.Image, convert func([4]float32) [4]float32, low, high float64) *Stats {
	s := New(low, high)
	s.Pixels = a.Size.Pixels()
	scale := Bins / (high - low)
	tolerance := Tolerance(a.Format, cmp.Or(b, a).Format)

	for y := range a.Size.H {
		for x := range a.Size.W {
			p := a.At(x, y)
			opaque := p[3] == 1
			if b != nil {
				q := convert(b.At(x, y))
				p = distances(p, q, tolerance)
				opaque = opaque && q[3] == 1
			}
			if pixel.IsNoValue(p[0]) {
				s.NoValue++
				continue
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

// distances returns the error in each channel of a pixel. An error within the tolerance counts as zero.
func distances(p, q [4]float32, tolerance float32) (d [4]float32) {
	for c := range d {
		if distance := metric.Distance(float64(p[c]), float64(q[c])); distance > float64(tolerance) {
			d[c] = float32(distance)
		}
	}
	return d
}

// add counts one value. The histogram starts at low, and has scale bins to a unit.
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
	shifted := v - c.Shift
	c.Sum += shifted
	c.Squares += shifted * shifted
	c.Histogram[min(max(int((v-low)*scale), 0), Bins-1)]++
}
