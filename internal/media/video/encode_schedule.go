package video

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"time"
)

const minFPS, maxFPS = 0.001, 1000

var nanosecond = big.NewRat(1, 1e9)

// schedule says when the output shows each frame. Its times are in seconds.
type schedule struct {
	at       func(frame int) *big.Rat // returns a frame's start, or the output's end for the frame after the last
	origin   *big.Rat                 // the source's time at the output's time 0; nil unless the times are the source's
	tick     *big.Rat                 // the output's time base
	rate     *big.Rat                 // the mean rate, if the rate varies
	variable bool                     // the frames differ in duration
}

// newSchedule takes the frames' times from an animation's durations, from the source clip, or from a constant rate.
func newSchedule(s OutputSpec, c container) (schedule, error) {
	var t schedule
	switch {
	case s.Durations != nil && !s.Retime:
		t = animationSchedule(s.Durations)
	case s.Source != nil && !s.Retime:
		t = sourceSchedule(s, c)
	default:
		if math.IsNaN(s.FPS) || s.FPS < minFPS || s.FPS > maxFPS {
			return t, fmt.Errorf("%v frames a second is outside %v to %v", s.FPS, minFPS, maxFPS)
		}
		t = constantSchedule(s.FPS)
	}

	if c.fixedTimescale != 0 {
		t.tick = big.NewRat(1, c.fixedTimescale)
		if toFloat(t.rate) > float64(c.fixedTimescale) {
			return t, fmt.Errorf("this kind of file holds at most %d frames a second, not %.6g", c.fixedTimescale, toFloat(t.rate))
		}
	}
	return t, nil
}

func constantSchedule(fps float64) schedule {
	rate := exactRate(fps)
	period := inverse(rate)
	return schedule{at: func(i int) *big.Rat { return times(int64(i), period) }, tick: period, rate: rate}
}

// animationSchedule shows each frame for its own duration, but for at least a millisecond.
func animationSchedule(durations []time.Duration) schedule {
	starts := make([]time.Duration, len(durations)+1)
	for i, duration := range durations {
		starts[i+1] = starts[i] + max(duration, time.Millisecond)
	}
	if slices.Min(durations) == slices.Max(durations) {
		return constantSchedule(max(periodRate(starts[1]), minFPS))
	}

	at := func(i int) *big.Rat { return times(int64(starts[i]), nanosecond) }
	total := at(len(durations))
	return schedule{at: at, tick: millisecond, rate: times(int64(len(durations)), inverse(total)), variable: true}
}

// periodRate returns the rate of frames that each last for the period. It recovers a whole rate such as 30, whose
// period has been rounded to nanoseconds.
func periodRate(period time.Duration) float64 {
	rate := 1 / period.Seconds()
	if math.Abs(rate-math.Round(rate)) < 1e-4*rate {
		return math.Round(rate)
	}
	return rate
}

// sourceSchedule keeps the times of the source's frames, in a time base that suits the container.
func sourceSchedule(s OutputSpec, c container) schedule {
	source := &s.Source.timeline
	at := source.exactTime
	t := schedule{tick: source.tick, rate: source.meanRate(), variable: source.rate == nil}
	switch {
	case c.fixedTimescale != 0:
		at = source.storedTime
	case !c.startOffsets && !t.variable:
		t.tick = inverse(t.rate)
	case !c.startOffsets && toFloat(t.tick) < 0.001: // AVI stores something for every tick
		t.tick = big.NewRat(1, 1000)
	case !t.variable:
		t.tick = commonTick(t.tick, inverse(t.rate))
	}
	if c.editLists && toFloat(t.tick) < 1e-6 { // MP4 counts a frame's ticks in 32 bits
		t.tick = big.NewRat(1, 1e6)
	}

	t.origin = at(s.First)
	if s.First == 0 && c.startOffsets {
		t.origin = s.Source.origin()
	}
	origin := t.origin
	t.at = func(i int) *big.Rat { return minus(at(s.First+i), origin) }
	if t.variable {
		t.rate = times(int64(s.Count), inverse(minus(t.at(s.Count), t.at(0))))
	}
	return t
}

// commonTick returns a tick that divides both a and b. If that would be finer than a microsecond, it divides only b.
func commonTick(a, b *big.Rat) *big.Rat {
	x := a.Denom().Int64()
	y := b.Denom().Int64()
	divisor := new(big.Int).GCD(nil, nil, a.Denom(), b.Denom()).Int64()
	if multiple := x / divisor * y; multiple <= 1e6 {
		return big.NewRat(1, multiple)
	}
	return big.NewRat(1, y*max(1, 90000/y))
}

// origin returns the time at which a player starts the clip. That is 0 for most files, but broadcast formats start
// their clocks at any time.
func (c *Clip) origin() *big.Rat {
	first := c.timeline.storedTime(0)
	if c.demuxer != "mpegts" && c.demuxer != "mpeg" && first.Sign() >= 0 {
		return new(big.Rat)
	}
	for _, s := range c.audio {
		if s.start.Cmp(first) < 0 {
			first = s.start
		}
	}
	return first
}

// span returns a frame's start and end in ticks. The frame starts no earlier than lastEnd, and lasts at least a tick.
func (t schedule) span(frame int, lastEnd int64) (from, to int64) {
	from = max(ticks(t.at(frame), t.tick), lastEnd)
	return from, max(ticks(t.at(frame+1), t.tick), from+1)
}

// nanoseconds converts a number of ticks to nanoseconds.
func (t schedule) nanoseconds(n int64) int64 { return ticks(times(n, t.tick), nanosecond) }
