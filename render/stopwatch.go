package render

import (
	"time"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/sys/trace"
)

// Stopwatch finds out when the device ran GL commands, without waiting for them. Its times are on the clock of trace.Now.
type Stopwatch struct {
	laps       []lap
	offset     time.Duration // added to the device's clock, it gives the host's
	calibrated time.Duration // when the offset was last measured
}

// lap is a measurement whose result has yet to be collected.
type lap struct {
	queries [2]uint32
	offset  time.Duration
	report  func(start, duration time.Duration)
}

// Time runs the commands, and arranges for a later Collect to call report with their start and duration.
// With software GL it waits for the commands, and calls report itself.
func (s *Stopwatch) Time(c *Context, commands func() error, report func(start, duration time.Duration)) error {
	if c.Software() { // llvmpipe's queries leave out the time spent rasterising
		gl.Finish()
		start := trace.Now()
		err := commands()
		gl.Finish()
		report(start, trace.Now()-start)
		return err
	}

	if trace.Now()-s.calibrated > time.Second/4 { // the clocks drift
		s.calibrate()
	}
	l := lap{offset: s.offset, report: report}
	gl.GenQueries(2, &l.queries[0])
	gl.QueryCounter(l.queries[0], gl.TIMESTAMP)
	err := commands()
	gl.QueryCounter(l.queries[1], gl.TIMESTAMP)
	s.laps = append(s.laps, l)
	return err
}

// calibrate measures the offset between the two clocks. It uses the quickest of a few readings.
func (s *Stopwatch) calibrate() {
	best := time.Hour
	for range 3 {
		var device int64
		before := trace.Now()
		gl.GetInteger64v(gl.TIMESTAMP, &device)
		s.calibrated = trace.Now()
		if s.calibrated-before < best {
			best = s.calibrated - before
			s.offset = before + best/2 - time.Duration(device)
		}
	}
}

// Collect reports the commands that have run. If wait is set, it waits for all of them, which leaves nothing to free.
func (s *Stopwatch) Collect(wait bool) {
	for ; len(s.laps) > 0; s.laps = s.laps[1:] {
		l := s.laps[0]
		var ready, start, end uint64
		gl.GetQueryObjectui64v(l.queries[1], gl.QUERY_RESULT_AVAILABLE, &ready)
		if ready == 0 && !wait {
			return
		}
		gl.GetQueryObjectui64v(l.queries[0], gl.QUERY_RESULT, &start)
		gl.GetQueryObjectui64v(l.queries[1], gl.QUERY_RESULT, &end)
		gl.DeleteQueries(2, &l.queries[0])
		l.report(time.Duration(start)+l.offset, time.Duration(end-start))
	}
}
