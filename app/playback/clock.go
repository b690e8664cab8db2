package playback

import (
	"slices"
	"time"
)

// work is how much of a frame must be run. A larger value includes the smaller ones.
type work int

const (
	noWork      work = iota
	refreshPlan      // The same graph has a new plan, so every node runs that changes no state.
	redrawScene      // Only the camera or the pane has changed, so the geometry is drawn again and no kernel runs.
	rerunFrame       // The current frame runs again.
	runNextFrame
)

// clock decides which frame comes next. It knows nothing of the device.
type clock struct {
	playing      bool
	pending      work      // What changes have called for since the last tick.
	seekTo       *int      // The frame that the user has asked for, or nil.
	pendingSteps int       // Single steps that have been asked for and not yet taken.
	due          time.Time // When the next frame should start, while playing.

	finished []time.Time // When the frames of the last second were finished.
}

// timeline is what the clock needs to know for one tick.
type timeline struct {
	frame  int // The current frame.
	length int // Zero if the timeline has no end.
	period time.Duration

	advancing bool // Time is passing, and the plan has already run once.
	stateful  bool // Each frame builds on the frame before it, so no frame can be skipped.
	stateLost bool // The state must be built up again from frame 0.
}

// tick returns the frame to run and how much of it to run. Late frames are skipped, unless later frames build on them.
func (c *clock) tick(t timeline, now time.Time) (frame int, todo work) {
	frame = t.frame
	todo = c.pending
	target := c.seekTo
	c.pending = noWork
	c.seekTo = nil
	if t.stateLost && target == nil {
		target = new(0)
	}

	// A stateful graph reaches a later frame by stepping to it.
	if target != nil && t.stateful && !t.stateLost && *target > 0 && *target >= frame {
		c.pendingSteps += *target - frame
		target = nil
	}

	switch {
	case target != nil:
		frame = *target
		if t.stateful {
			frame = 0
			c.pendingSteps += *target
		}
		todo = rerunFrame
		c.due = now.Add(t.period)
	case c.pendingSteps > 0:
		frame++
		todo = runNextFrame
		c.pendingSteps--
	case t.advancing && !now.Before(c.due):
		late := int(now.Sub(c.due) / t.period)
		frame++
		if !t.stateful {
			frame += late
		}
		todo = runNextFrame
		c.due = c.due.Add(time.Duration(late+1) * t.period)
	}

	if t.length > 1 && frame >= t.length {
		return 0, rerunFrame
	}
	return frame, todo
}

// noteFinished records a finished frame for the frame rate. The last two frames are kept however old they are.
func (c *clock) noteFinished(now time.Time) {
	c.finished = append(c.finished, now)
	for len(c.finished) > 2 && now.Sub(c.finished[0]) > time.Second {
		c.finished = slices.Delete(c.finished, 0, 1)
	}
}

// rate returns the finished frames per second, or zero before the second frame.
func (c *clock) rate() float64 {
	n := len(c.finished)
	if n < 2 {
		return 0
	}
	return float64(n-1) / c.finished[n-1].Sub(c.finished[0]).Seconds()
}
