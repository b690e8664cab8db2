package render

import (
	"time"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/sys/trace"
)

// Stopwatch finds when the device ran GL commands, on the clock of trace.Now, without waiting for them.
type Stopwatch struct {
	laps       []lap
	offset     time.Duration // from the device's clock to the host's
	calibrated time.Duration
}

type lap struct {
	queries [2]uint32
	offset  time.Duration
	tell    func(start, duration time.Duration)
}

// Time runs the commands. A later Collect calls tell.
func (s *Stopwatch) Time(c *Context, commands func() error, tell func(start, duration time.Duration)) error {
	if c.Software() { // llvmpipe's queries leave out the rasterising
		gl.Finish()
		start := trace.Now()
		err := commands()
		gl.Finish()
		tell(start, trace.Now()-start)
		return err
	}
	if trace.Now()-s.calibrated > time.Second/4 { // the clocks drift
		s.calibrate()
	}
	l := lap{offset: s.offset, tell: tell}
	gl.GenQueries(2, &l.queries[0])
	gl.QueryCounter(l.queries[0], gl.TIMESTAMP)
	err := commands()
	gl.QueryCounter(l.queries[1], gl.TIMESTAMP)
	s.laps = append(s.laps, l)
	return err
}

// calibrate trusts the quickest of a few readings.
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

// Collect tells of the commands that have run. With wait it does so for all, which leaves nothing to free.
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
		l.tell(time.Duration(start)+l.offset, time.Duration(end-start))
	}
}
