package video

import (
	"math"
	"math/big"
	"slices"
)

// timeline is when a clip shows each frame.
type timeline struct {
	tick    *big.Rat // seconds
	pts     []int64  // rising
	end     int64
	keys    []int64  // where a reader may start, if the file can be searched
	rate    *big.Rat // nil if it varies
	trimmed bool     // an edit list hides frames
	mended  bool     // times ran backwards in the file
}

// step is the ticks that a frame of unknown length lasts.
func (t *timeline) step(declared []*big.Rat) int64 {
	rate := big.NewRat(25, 1)
	if len(declared) > 0 {
		rate = declared[len(declared)-1]
	}
	return max(1, ticks(inverse(rate), t.tick))
}

// fill takes the frames' times. One that is missing, or no later than the last, follows on from the last.
func (t *timeline) fill(frames []entry, declared []*big.Rat) {
	t.pts = make([]int64, len(frames))
	step := t.step(declared)
	var shift int64
	for i, e := range frames {
		switch {
		case e.pts == noTime && i > 1 && frames[0].pts != noTime:
			t.pts[i] = 2*t.pts[i-1] - t.pts[i-2]
		case e.pts == noTime:
			t.pts[i] = t.end
		case i > 0 && e.pts+shift <= t.pts[i-1]:
			t.pts[i] = t.pts[i-1] + 1
			if e.pts+shift < t.pts[i-1]-4*step {
				t.pts[i] = t.end
				shift = t.end - e.pts
				t.mended = true
			}
		default:
			t.pts[i] = e.pts + shift
		}
		t.end = t.pts[i] + e.length
		if e.length <= 0 {
			t.end = t.pts[i] + step
		}
	}
}

// findRate looks for a constant rate that gives the frames' times, exactly or as a fine clock rounds them.
func (t *timeline) findRate(declared []*big.Rat) {
	for _, rate := range declared {
		if t.fits(rate, 1e-6) {
			t.rate = rate
			return
		}
	}
	if float(t.tick) <= 0.001 {
		for _, rate := range declared {
			rate = exactRate(float(rate))
			if t.fits(rate, 1) {
				t.rate = rate
				return
			}
		}
	}
	if rate := t.meanRate(); t.fits(rate, 1e-6) {
		t.rate = rate
	}
}

func (t *timeline) fits(rate *big.Rat, slack float64) bool {
	period := 1 / (float(rate) * float(t.tick))
	for i, pts := range t.pts {
		if math.Abs(float64(pts-t.pts[0])-float64(i)*period) >= slack {
			return false
		}
	}
	// Lengths are rounded more coarsely than times, but a last frame that is held is not constant.
	return math.Abs(float64(t.end-t.pts[len(t.pts)-1])-period) <= max(slack, 0.001/float(t.tick))
}

func (t *timeline) meanRate() *big.Rat {
	if t.rate != nil {
		return t.rate
	}
	return times(int64(len(t.pts)), inverse(times(t.end-t.pts[0], t.tick)))
}

// stored is the file's time for frame i, or the clip's end for the frame after the last.
func (t *timeline) stored(i int) *big.Rat {
	if i == len(t.pts) {
		return times(t.end, t.tick)
	}
	return times(t.pts[i], t.tick)
}

// exact is stored without the rounding of the file's clock.
func (t *timeline) exact(i int) *big.Rat {
	if t.rate == nil {
		return t.stored(i)
	}
	return plus(t.stored(0), times(int64(i), inverse(t.rate)))
}

// keyBefore is the time of the last key frame up to frame i, if starting there saves any decoding.
func (t *timeline) keyBefore(i int) (*big.Rat, bool) {
	after, _ := slices.BinarySearch(t.keys, t.pts[i]+1)
	if after == 0 || t.keys[after-1] == t.pts[0] {
		return nil, false
	}
	return times(t.keys[after-1], t.tick), true
}
