package render

import (
	"time"

	"github.com/go-gl/gl/v4.5-core/gl"
)

// Timer measures the device's time for GL commands without waiting for them.
type Timer struct {
	query            uint32
	pending, running bool
	answer           uint64
	last             time.Duration
	began            time.Time // on the host's clock, where that is the device
}

// Begin starts a measurement, unless the last one is still on its way.
func (t *Timer) Begin(c *Context) {
	if c.Software() { // llvmpipe's queries leave out the rasterising
		gl.Finish()
		t.began = time.Now()
		return
	}
	if t.query == 0 {
		gl.GenQueries(1, &t.query)
	}
	t.Last()
	if !t.pending {
		gl.BeginQuery(gl.TIME_ELAPSED, t.query)
		t.running = true
	}
}

// End follows each Begin.
func (t *Timer) End() {
	if !t.began.IsZero() {
		gl.Finish()
		t.last = time.Since(t.began)
	}
	if t.running {
		gl.EndQuery(gl.TIME_ELAPSED)
		t.running = false
		t.pending = true
	}
}

// Last is the newest measurement that has arrived, or zero.
func (t *Timer) Last() time.Duration {
	if t.pending {
		gl.GetQueryObjectui64v(t.query, gl.QUERY_RESULT_AVAILABLE, &t.answer)
		if t.answer != 0 {
			gl.GetQueryObjectui64v(t.query, gl.QUERY_RESULT, &t.answer)
			t.pending = false
			t.last = time.Duration(t.answer)
		}
	}
	return t.last
}

// Close frees the timer.
func (t *Timer) Close() {
	gl.DeleteQueries(1, &t.query)
	*t = Timer{}
}
