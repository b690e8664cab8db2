package app

import (
	"cmp"
	"fmt"
	"time"
)

// Play starts or stops the clock.
func (v *Viewer) Play(on bool) {
	v.player.playing = on
	v.player.due = time.Now()
	v.player.finished = nil
	if on && v.player.held {
		v.retry(sameFrame)
	}
}

// Step pauses and goes to the next frame.
func (v *Viewer) Step() {
	v.player.playing = false
	v.player.steps++
	v.retry(nothing)
}

// Rewind goes to frame 0.
func (v *Viewer) Rewind() { v.Seek(0) }

// Seek goes to a frame. A graph with state runs through those before it.
func (v *Viewer) Seek(frame int) {
	frame = min(max(frame, 0), cmp.Or(v.workspace.frames(), frame+1)-1)
	v.player.seek = new(max(frame, 0))
	v.player.steps = 0
	v.retry(nothing)
}

// Stop gives up the running frame.
func (v *Viewer) Stop() {
	f := v.player.flight
	if f == nil {
		return
	}
	err := fmt.Errorf("%s was stopped after %.0f s", f.running().RunningKernel(), f.spent().Seconds())
	if r := f.away(); r != nil {
		r.worker.Stop(err)
	} else {
		go f.grave(err)
	}
}

// Check switches the search for unwritten pixels, NaN and writes past a buffer's end.
func (v *Viewer) Check(on bool) {
	v.player.checking = on
	v.outdate()
}
