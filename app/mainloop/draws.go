package mainloop

import "time"

// settleDraws is how many times an immediate-mode interface must be drawn after a change before its layout is stable.
const settleDraws = 3

// PollInterval is how soon to ask the device again for a reading that has not arrived.
const PollInterval = 2 * time.Millisecond

const drawTimer = "draw"

// Redraw asks for enough draws to show a change that may move the interface's layout. An idle window draws nothing.
func (l *Loop) Redraw() { l.pendingDraws = max(l.pendingDraws, settleDraws) }

// DrawOnce asks for one draw, which is enough for a new picture or a new figure.
func (l *Loop) DrawOnce() { l.pendingDraws = max(l.pendingDraws, 1) }

// DrawIn asks for a draw within the delay.
func (l *Loop) DrawIn(delay time.Duration) { l.Within(drawTimer, delay, l.DrawOnce) }

// DrawForEvents asks for the draws that input events need. The interface handles one event in each draw, so that quick
// clicks are not lost.
func (l *Loop) DrawForEvents(events int) {
	if events > 0 {
		l.Redraw()
		l.pendingDraws += events - 1
	}
}

// TakeDraw reports whether a draw is pending, and counts that draw as done.
func (l *Loop) TakeDraw() bool {
	if l.pendingDraws == 0 {
		return false
	}
	l.pendingDraws--
	l.CancelTimer(drawTimer)
	return true
}
