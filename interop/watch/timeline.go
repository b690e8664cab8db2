package watch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/kernelscope/internal/sys/trace"
)

// traceCall adds a call to the trace, on the track of its thread.
func (p *process) traceCall(r *record) {
	s := trace.Span{Track: fmt.Sprint("thread ", r.thread), Name: r.call, Start: r.start, Duration: r.end - r.start}
	note := func(key, value string) { s.Notes = map[string]string{key: value} }
	switch {
	case r.code != 0:
		note("error", strconv.Itoa(r.code))
	case r.kind == "launch" && p.kernels[r.number(2)] != nil:
		note("kernel", p.kernels[r.number(2)].name)
	case r.kind == "acquire" || r.kind == "release-to-gl":
		var labels []string
		for _, o := range p.handoverObjects(r, false) {
			labels = append(labels, o.label)
		}
		note("objects", strings.Join(labels, ", "))
	}
	p.trace.Add(s)
}

// deviceClock converts a queue's timestamps to the host's clock.
type deviceClock struct {
	track  string
	offset time.Duration
	known  bool
	lanes  []time.Duration // when each lane of the track becomes free; commands of one queue may overlap
}

// onRan adds a finished command to the trace. The device stamps a command as queued during the call that queues it,
// so each command bounds the offset between the two clocks from both sides. The offset is kept within the latest bounds.
func (p *process) onRan(r *record) {
	q := p.queues[r.number(0)]
	if q == nil {
		return
	}
	at := func(i int) time.Duration { return time.Duration(r.number(i)) }
	entered := at(1)
	returned := at(2)
	queued := at(3)
	start := at(4)
	end := at(5)
	if start < queued || end < start {
		return
	}

	c := &q.clock
	if !c.known {
		c.offset = entered - queued
		c.known = true
	}
	c.offset = min(max(c.offset, entered-queued), returned-queued)
	start += c.offset
	end += c.offset

	lane := slices.IndexFunc(c.lanes, func(free time.Duration) bool { return free <= start })
	if lane < 0 {
		lane = len(c.lanes)
		c.lanes = append(c.lanes, 0)
	}
	c.lanes[lane] = end
	track := fmt.Sprintf("%s of process %d", c.track, p.pid)
	if lane > 0 {
		track += fmt.Sprintf(" (%d)", lane+1)
	}
	p.trace.Add(trace.Span{Track: track, Name: r.call, Start: start, Duration: end - start})
}
