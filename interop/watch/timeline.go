package watch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/kernelscope/internal/sys/trace"
)

func (p *process) traceCall(r *record) {
	s := trace.Span{Track: fmt.Sprint("thread ", r.thread), Name: r.call, Start: r.start, Duration: r.end - r.start}
	note := func(key, value string) { s.Notes = map[string]string{key: value} }
	switch {
	case r.code != 0:
		note("error", strconv.Itoa(r.code))
	case r.what == "launch" && p.kernels[r.number(2)] != nil:
		note("kernel", p.kernels[r.number(2)].name)
	case r.what == "acquire" || r.what == "handback":
		var labels []string
		for _, o := range p.handedOver(r, false) {
			labels = append(labels, o.label)
		}
		note("objects", strings.Join(labels, ", "))
	}
	p.trace.Add(s)
}

// deviceClock puts a queue's times on the host's clock.
type deviceClock struct {
	track  string
	offset time.Duration
	known  bool
	lanes  []time.Duration // when each is free: commands of one queue may overlap
}

// onRan uses that the device stamps a command as queued during the call that queues it. Each command thus bounds
// the offset between the clocks from both sides, and the offset is kept within the latest bounds.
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
	start = start + c.offset
	end = end + c.offset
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
