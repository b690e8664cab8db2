package app

import (
	"time"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/sys/trace"
)

// lap is the time that GL's device took for a shader, or for a conversion beside it. Start is on the clock of trace.Now.
type lap struct {
	*plan.Dispatch
	converts        bool
	start, duration time.Duration
}

func (e *engine) timeIf(worthIt bool, l lap, commands func() error) error {
	tracer := e.tracer
	tell := e.tell
	if !worthIt || tracer == nil && tell == nil {
		return commands()
	}
	var event Event
	if tracer != nil {
		event = tracer.event(GLTrack, convertEvent)
		if !l.converts {
			event.Name, event.Group = l.Kernel, plan.Extent(l.Local).String()
		}
	}
	return e.stopwatch.Time(e.gl, commands, func(start, duration time.Duration) {
		event.Start = start
		event.Duration = duration
		if tracer != nil {
			tracer.add(event)
		}
		l.start = start
		l.duration = duration
		if tell != nil {
			tell(l)
		}
	})
}

// shadeTimed waits for the shaders, as the window's own drawing would have to.
func (f *flight) shadeTimed(s *stage) error {
	if f.board != nil {
		defer f.board.WatchTimeout(f.timeout, func() { f.grave(overdue(f.board, f.timeout)) })()
	}
	first := len(f.times)
	began := trace.Now() - time.Since(f.started)
	f.tell = func(l lap) {
		t := Time{Name: l.Kernel, Node: f.labels[l.Node], Start: l.start - began, Duration: l.duration, GL: true}
		if l.converts {
			t.Name = convertEvent
		}
		f.addTime(first, t)
	}
	defer func() { f.tell = nil }()
	return f.shade(s)
}

// ShaderTime is what GL took for a shader node, over all frames of a render.
type ShaderTime struct {
	Node       string  `json:"node"`
	GL         string  `json:"gl"` // the device that ran it
	Dispatches int     `json:"dispatches"`
	Time       float64 `json:"ms"`
	Converting float64 `json:"convert_ms"` // to and from the formats that it declares
}

// timeShaders has the report's Shaders kept up to date.
func (d *device) timeShaders(report *Report) {
	places := map[*Node]int{}
	d.tell = func(l lap) {
		n := d.chain[l.Node]
		if _, known := places[n]; !known {
			places[n], report.Shaders = len(report.Shaders), append(report.Shaders, ShaderTime{Node: n.label(), GL: d.gl.Renderer})
		}
		t := &report.Shaders[places[n]]
		ms := milliseconds(l.duration)
		if l.converts {
			t.Converting += ms
		} else {
			t.Dispatches = t.Dispatches + 1
			t.Time = t.Time + ms
		}
	}
}
