package video

import (
	"math"
	"math/big"
	"slices"
)

// timeline says when a clip shows each frame. Its integers count ticks.
type timeline struct {
	tick        *big.Rat // the time base, in seconds
	pts         []int64  // the start of each frame, strictly increasing
	end         int64    // the end of the last frame
	keys        []int64  // the times of the key frames at which a Reader may start; nil if the file is not seekable
	rate        *big.Rat // in frames a second; nil if the rate varies
	trimmed     bool     // an edit list hides frames
	clockJumped bool     // the file's clock jumped back, and the later times have been shifted to follow on
}

// defaultDuration returns how many ticks a frame of unknown duration lasts, given the rates that the file declares.
func (t *timeline) defaultDuration(declared []*big.Rat) int64 {
	rate := big.NewRat(25, 1)
	if len(declared) > 0 {
		rate = declared[len(declared)-1]
	}
	return max(1, ticks(inverse(rate), t.tick))
}

// setTimes records the times of the frames. A frame whose time is missing, or is not after the previous frame's time,
// follows on from the previous frame.
func (t *timeline) setTimes(frames []indexEntry, declared []*big.Rat) {
	t.pts = make([]int64, len(frames))
	step := t.defaultDuration(declared)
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
				t.clockJumped = true
			}
		default:
			t.pts[i] = e.pts + shift
		}
		t.end = t.pts[i] + e.duration
		if e.duration <= 0 {
			t.end = t.pts[i] + step
		}
	}
}

// findRate looks for a constant rate that gives the frames' times, either exactly or after rounding to a fine time
// base. It leaves t.rate nil if there is none.
func (t *timeline) findRate(declared []*big.Rat) {
	for _, rate := range declared {
		if t.fitsRate(rate, 1e-6) {
			t.rate = rate
			return
		}
	}
	if toFloat(t.tick) <= 0.001 {
		for _, rate := range declared {
			rate = exactRate(toFloat(rate))
			if t.fitsRate(rate, 1) {
				t.rate = rate
				return
			}
		}
	}
	if rate := t.meanRate(); t.fitsRate(rate, 1e-6) {
		t.rate = rate
	}
}

// fitsRate reports whether every frame starts within slack ticks of where a constant rate would put it.
func (t *timeline) fitsRate(rate *big.Rat, slack float64) bool {
	period := 1 / (toFloat(rate) * toFloat(t.tick))
	for i, pts := range t.pts {
		if math.Abs(float64(pts-t.pts[0])-float64(i)*period) >= slack {
			return false
		}
	}

	// Durations are rounded more coarsely than times, so the last frame's duration may be a millisecond off. If that
	// frame is held for longer, the rate is not constant.
	lastDuration := float64(t.end - t.pts[len(t.pts)-1])
	return math.Abs(lastDuration-period) <= max(slack, 0.001/toFloat(t.tick))
}

// meanRate returns the constant rate, or else the mean number of frames a second.
func (t *timeline) meanRate() *big.Rat {
	if t.rate != nil {
		return t.rate
	}
	total := times(t.end-t.pts[0], t.tick)
	return times(int64(len(t.pts)), inverse(total))
}

// storedTime returns the file's time for frame i in seconds, or the clip's end for the frame after the last.
func (t *timeline) storedTime(i int) *big.Rat {
	if i == len(t.pts) {
		return times(t.end, t.tick)
	}
	return times(t.pts[i], t.tick)
}

// exactTime is like storedTime, but if the rate is constant it undoes the rounding to the file's time base.
func (t *timeline) exactTime(i int) *big.Rat {
	if t.rate == nil {
		return t.storedTime(i)
	}
	return plus(t.storedTime(0), times(int64(i), inverse(t.rate)))
}

// keyFrameBefore returns the time of the last key frame up to frame i, if starting there saves any decoding.
func (t *timeline) keyFrameBefore(i int) (*big.Rat, bool) {
	after, _ := slices.BinarySearch(t.keys, t.pts[i]+1)
	if after == 0 || t.keys[after-1] == t.pts[0] {
		return nil, false
	}
	return times(t.keys[after-1], t.tick), true
}
