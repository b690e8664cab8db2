package render

import (
	"slices"
	"time"

	"github.com/go-gl/gl/v4.5-core/gl"

	"example.com/kernelscope/internal/sys/trace"
)

// Stopwatch finds out when the device ran GL commands, without waiting for them. Its times are on the clock of trace.Now.
type Stopwatch struct {
	laps       []lap
	offset     time.Duration // added to the device's clock, it gives the host's
	calibrated time.Duration // when the offset was last measured

	// These fields describe the measurement that is under way.
	queries  []uint32      // the timestamps so far; nil with software GL, and between measurements
	excluded time.Duration // with software GL, the time that does not count
}

// lap is a measurement whose result has yet to be collected.
type lap struct {
	queries []uint32 // the timestamps at the start and the end of each span that counts
	offset  time.Duration
	report  func(start, duration time.Duration)
}

// Time runs the commands, and arranges for a later Collect to call report with their start and duration.
// With software GL it waits for the commands, and calls report itself.
func (s *Stopwatch) Time(c *Context, commands func() error, report func(start, duration time.Duration)) error {
	if c.Software() { // llvmpipe's queries leave out the time spent rasterising
		gl.Finish()
		s.excluded = 0
		start := trace.Now()
		err := commands()
		gl.Finish()
		report(start, trace.Now()-start-s.excluded)
		return err
	}

	if trace.Now()-s.calibrated > time.Second/4 { // the clocks drift
		s.calibrate()
	}
	s.addTimestamp()
	err := commands()
	s.addTimestamp()
	s.laps = append(s.laps, lap{queries: s.queries, offset: s.offset, report: report})
	s.queries = nil
	return err
}

func (s *Stopwatch) addTimestamp() {
	var query uint32
	gl.GenQueries(1, &query)
	gl.QueryCounter(query, gl.TIMESTAMP)
	s.queries = append(s.queries, query)
}

// exclude calls wait, and leaves that time out of the measurement that is under way. The commands before it count in full.
func (s *Stopwatch) exclude(wait func()) {
	if s.queries != nil {
		s.addTimestamp()
		wait()
		s.addTimestamp()
		return
	}
	start := trace.Now()
	wait()
	s.excluded += trace.Now() - start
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
		var ready uint64
		gl.GetQueryObjectui64v(l.queries[len(l.queries)-1], gl.QUERY_RESULT_AVAILABLE, &ready)
		if ready == 0 && !wait {
			return
		}

		start := readTimestamp(l.queries[0])
		var duration time.Duration
		for span := range slices.Chunk(l.queries, 2) {
			duration += readTimestamp(span[1]) - readTimestamp(span[0])
		}
		gl.DeleteQueries(int32(len(l.queries)), &l.queries[0])
		l.report(start+l.offset, duration)
	}
}

// readTimestamp waits for a query, and returns its time on the device's clock.
func readTimestamp(query uint32) time.Duration {
	var nanoseconds uint64
	gl.GetQueryObjectui64v(query, gl.QUERY_RESULT, &nanoseconds)
	return time.Duration(nanoseconds)
}
