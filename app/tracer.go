package app

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/sys/trace"
	"example.com/kernelscope/render"
)

// The tracks of the event timeline.
const (
	HostTrack   = "Host"
	OwnerTrack  = "OpenCL owns"
	OpenCLTrack = "OpenCL device"
	GLTrack     = "GL device"
)

const (
	recentEvents            = 512
	displayEvent, swapEvent = "display", "swap"
)

// Event is something that took time, on the one clock to which both devices' own are converted.
type Event struct {
	Track, Name     string
	Objects         string // that it hands over
	Group           string // of a launch, unless the driver chose it
	Lowered         bool   // a launch whose images were lowered to buffers
	Frame           int
	Start, Duration time.Duration

	serial int
}

// tick is one run of a frame.
type tick struct{ frame, serial int }

// tracer records events, on the GL thread. A nil one records nothing, and allocates nothing.
type tracer struct {
	gl        *render.Context
	file      *trace.Trace // may be nil
	tell      func(Event)  // may be nil
	facts     map[string]string
	route     string
	stopwatch render.Stopwatch
	asked     time.Time // for the recent events
	acquired  Event
	tick
	recent []Event
}

// newTracer returns nil if there is no file.
func newTracer(path string) (*tracer, error) {
	if path == "" {
		return nil, nil
	}
	return &tracer{file: new(trace.Trace)}, trace.Check(path)
}

func (t *tracer) begin(frame int) {
	if t != nil {
		t.stopwatch.Collect(false)
		t.frame = frame
		t.serial = t.serial + 1
	}
}

// about has the next events belong to another frame, and returns the one that they would have.
func (t *tracer) about(other tick) (was tick) {
	if t != nil {
		was = t.tick
		t.tick = other
	}
	return was
}

// event starts now, in the current frame.
func (t *tracer) event(track, name string) Event {
	return Event{Track: track, Name: name, Frame: t.frame, Start: trace.Now(), serial: t.serial}
}

func (t *tracer) add(e Event) {
	notes := map[string]string{"frame": strconv.Itoa(e.Frame)}
	if e.Objects != "" {
		notes["objects"] = e.Objects
		notes["route"] = t.route
	}
	if e.Group != "" {
		notes["work-group"] = e.Group
	}
	if e.Lowered {
		notes["lowered"] = "true"
	}
	if t.tell != nil {
		t.tell(e)
	}
	t.file.Add(trace.Span{Track: e.Track, Name: e.Name, Start: e.Start, Duration: e.Duration, Notes: notes})
	if e.Track != OpenCLTrack && (e.Name == displayEvent || e.Name == swapEvent) &&
		slices.ContainsFunc(t.recent, func(old Event) bool { return old.serial == e.serial && old.Track == e.Track && old.Name == e.Name }) {
		return // a frame that stands is drawn again at each event
	}
	t.recent = append(t.recent[max(len(t.recent)-recentEvents, 0):], e)
}

func (t *tracer) end(e Event) {
	e.Duration = trace.Now() - e.Start
	t.add(e)
}

func (t *tracer) onHost(name string, work func() error) error {
	if t != nil {
		defer t.end(t.event(HostTrack, name))
	}
	return work()
}

func (t *tracer) onGL(name string, commands func() error) error {
	if t == nil {
		return commands()
	}
	e := t.event(GLTrack, name)
	return t.stopwatch.Time(t.gl, commands, func(start, duration time.Duration) {
		e.Start = start
		e.Duration = duration
		t.add(e)
	})
}

// acquiring follows the handing of a stage's objects to OpenCL.
func (t *tracer) acquiring(p *plan.Plan, s *stage, work func() error) error {
	if t == nil {
		return work()
	}
	var names []string
	for _, resource := range s.Shared {
		names = append(names, p.Resources[resource].Name)
	}
	t.acquired = t.event(OwnerTrack, strings.Join(names, ", "))
	call := t.acquired
	call.Track, call.Name, call.Objects = HostTrack, "acquire", call.Name
	defer t.end(call)
	return work()
}

func (t *tracer) releasing(work func() error) error {
	if t == nil || t.acquired.Track == "" { // it was switched on in mid-frame
		return work()
	}
	owned := t.acquired
	call := t.event(HostTrack, "release")
	call.Objects = owned.Name
	t.acquired = Event{}
	defer t.end(owned)
	defer t.end(call)
	return work()
}

func (t *tracer) ran(s *stage, spans []compute.Span) {
	if t == nil {
		return
	}
	var free time.Duration
	for _, span := range spans {
		e := t.event(OpenCLTrack, s.Steps[span.Step].Kernel)
		// an in-order queue's overlaps are the conversion's error
		e.Start = max(span.Began, free)
		e.Duration = span.Duration
		if span.Local != [2]int{} {
			e.Group = plan.Extent(span.Local).String()
		}
		e.Lowered = span.Lowered
		free = e.Start + e.Duration
		t.add(e)
	}
}

// displayed is the serial of the newest frame whose display has been timed.
func (t *tracer) displayed() (serial int) {
	for _, e := range t.recent {
		if e.Name == displayEvent && e.Track == GLTrack {
			serial = max(serial, e.serial)
		}
	}
	return serial
}

// last returns the events of up to that many frames, the newest that have been displayed.
func (t *tracer) last(frames int) []Event {
	newest := t.displayed()
	return slices.DeleteFunc(slices.Clone(t.recent), func(e Event) bool { return e.serial > newest || e.serial <= max(newest-frames, 0) })
}

// trace has the device's events recorded. The returned call precedes its closing, and saves them even after a failure.
func (d *device) trace(t *tracer, path string, failure *error) (save func()) {
	if t == nil {
		return func() {}
	}
	t.gl, t.route, d.tracer = d.gl, d.bridge.Info().Label(), t
	info := d.bridge.Info()
	t.facts = map[string]string{"first route": t.route, "opencl": info.Device, "driver": info.Driver, "gl": info.GL}
	return func() {
		if !d.lost {
			t.stopwatch.Collect(true)
		}
		*failure = errors.Join(*failure, t.file.Save(path, "viewer", t.facts))
	}
}
