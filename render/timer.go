package render

import (
	"time"

	"github.com/go-gl/gl/v4.5-core/gl"
)

// Timer measures how long the device takes for GL commands, without waiting for them.
type Timer struct {
	query   uint32
	running bool   // between a Begin that started the query and its End
	pending bool   // the query has ended, and its result has not been read
	answer  uint64 // receives query results; a field, so that reading them allocates nothing
	last    time.Duration
	began   time.Time // when Begin was called; set only for software GL, which is timed on the host's clock
}

// Begin starts a measurement, unless the result of the last measurement has yet to arrive.
func (t *Timer) Begin(c *Context) {
	if c.Software() { // llvmpipe's queries leave out the time spent rasterising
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

// End ends a measurement. It must follow each Begin.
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

// Last returns the newest measurement that has arrived, or zero.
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
