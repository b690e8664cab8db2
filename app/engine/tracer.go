package engine

import (
	"slices"
	"strings"
	"time"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/sys/trace"
	"example.com/kernelscope/render"
)

// The tracks of the timeline.
const (
	HostTrack   = "Host"
	OwnerTrack  = "OpenCL owns"
	OpenCLTrack = "OpenCL device"
	GLTrack     = "GL device"
)

// The names of the events that are not kernels.
const (
	AcquireEvent = "acquire"
	ReleaseEvent = "release"
	ConvertEvent = "convert" // A picture is copied into another format.
	DisplayEvent = "display" // The window draws the picture and the interface.
	SwapEvent    = "swap"
)

const maxRecentEvents = 512

// Event is something that took time. The times of both devices are converted to the clock of trace.Now.
type Event struct {
	Track, Name string
	TracedRun
	Start, Duration time.Duration

	Objects string     // For an acquire or a release, the objects that change hands.
	Group   string     // For a launch, the size of a work-group, unless the driver chose the size.
	Lowered bool       // For a launch, whether its images were lowered to buffers.
	Step    *plan.Step // For a launch or a shader, its step in the plan. It is nil for a shader's conversion.
}

// TracedRun identifies one run of a frame. The same frame may run many times.
type TracedRun struct{ Frame, Serial int }

// Tracer records events, on the GL thread. The methods that record may be called on a nil Tracer, which records nothing and
// allocates nothing.
type Tracer struct {
	// OnEvent is called with each event. It may be nil.
	OnEvent func(Event)

	gl        *render.Context
	stopwatch render.Stopwatch
	run       TracedRun // The run to which new events belong.
	ownership Event     // The span during which OpenCL owns the objects, while that span is open.
	recent    []Event

	file  *traceFile // nil unless the events go to a file
	route string
}

// NewTracer returns a tracer that keeps only the recent events. It numbers its runs from the given one on.
func NewTracer(gl *render.Context, last TracedRun) *Tracer { return &Tracer{gl: gl, run: last} }

// BeginFrame starts a new run, to which the following events belong.
func (t *Tracer) BeginFrame(frame int) {
	if t != nil {
		t.Poll()
		t.run = TracedRun{Frame: frame, Serial: t.run.Serial + 1}
	}
}

// CurrentRun returns the run that began last.
func (t *Tracer) CurrentRun() TracedRun {
	if t == nil {
		return TracedRun{}
	}
	return t.run
}

// Poll records the GL events whose times have arrived.
func (t *Tracer) Poll() { t.stopwatch.Collect(false) }

// Flush waits for the times of all GL events, and records the events.
func (t *Tracer) Flush() { t.stopwatch.Collect(true) }

// begin returns an event that starts now. end records it.
func (t *Tracer) begin(track, name string) Event {
	if t == nil {
		return Event{}
	}
	return Event{Track: track, Name: name, TracedRun: t.run, Start: trace.Now()}
}

func (t *Tracer) end(event Event) {
	if t != nil && event.Track != "" {
		event.Duration = trace.Now() - event.Start
		t.add(event)
	}
}

func (t *Tracer) add(event Event) {
	if t.OnEvent != nil {
		t.OnEvent(event)
	}
	t.file.add(event, t.route)

	// The window draws a still picture again for every input event. The recent events keep only the first such draw.
	presents := event.Track != OpenCLTrack && (event.Name == DisplayEvent || event.Name == SwapEvent)
	repeats := func(old Event) bool {
		return old.Serial == event.Serial && old.Track == event.Track && old.Name == event.Name
	}
	if presents && slices.ContainsFunc(t.recent, repeats) {
		return
	}
	t.recent = append(t.recent[max(len(t.recent)-maxRecentEvents, 0):], event)
}

// TimeOnHost does some work, and records how long the call took.
func (t *Tracer) TimeOnHost(name string, work func() error) error {
	call := t.begin(HostTrack, name)
	defer t.end(call)
	return work()
}

// TimeOnGL issues GL commands, and records how long the device took for them once that is known.
func (t *Tracer) TimeOnGL(name string, commands func() error) error {
	if t == nil {
		return commands()
	}
	event := t.begin(GLTrack, name)
	return t.stopwatch.Time(t.gl, commands, func(start, duration time.Duration) {
		event.Start = start
		event.Duration = duration
		t.add(event)
	})
}

// Present calls draw and swap, and records both as events of the run that is shown. A later run may be under way.
func (t *Tracer) Present(shown TracedRun, draw func() error, swap func()) error {
	if t != nil {
		current := t.run
		t.run = shown
		defer func() { t.run = current }()
	}
	if err := t.TimeOnGL(DisplayEvent, draw); err != nil {
		return err
	}

	call := t.begin(HostTrack, SwapEvent)
	swap()
	t.end(call)
	return nil
}

// beginAcquire opens the span in which OpenCL owns a stage's objects, and returns the event of the call.
func (t *Tracer) beginAcquire(p *plan.Plan, s *stage) (call Event) {
	if t == nil {
		return Event{}
	}
	var names []string
	for _, resource := range s.Shared {
		names = append(names, p.Resources[resource].Name)
	}
	t.ownership = t.begin(OwnerTrack, strings.Join(names, ", "))

	call = t.ownership
	call.Track = HostTrack
	call.Name = AcquireEvent
	call.Objects = t.ownership.Name
	return call
}

// beginRelease returns the event of the call. The event is empty if tracing started after the acquire.
func (t *Tracer) beginRelease() (call Event) {
	if t == nil || t.ownership.Track == "" {
		return Event{}
	}
	call = t.begin(HostTrack, ReleaseEvent)
	call.Objects = t.ownership.Name
	return call
}

func (t *Tracer) endRelease(call Event) {
	if t != nil {
		t.end(call)
		t.end(t.ownership)
		t.ownership = Event{}
	}
}

func (t *Tracer) addLaunches(s *stage, spans []compute.Span) {
	if t == nil {
		return
	}
	var previousEnd time.Duration
	for _, span := range spans {
		event := t.begin(OpenCLTrack, s.Steps[span.Step].Kernel)
		// Launches in an in-order queue cannot overlap, so an overlap is an error of the conversion between the clocks.
		event.Start = max(span.Began, previousEnd)
		event.Duration = span.Duration
		event.Lowered = span.Lowered
		event.Step = &s.Steps[span.Step]
		if span.Local != (plan.Extent{}) {
			event.Group = span.Local.String()
		}
		previousEnd = event.Start + event.Duration
		t.add(event)
	}
}

// beginShader returns the event of a shader or of its conversion, without its times.
func (t *Tracer) beginShader(timing ShaderTiming) Event {
	event := t.begin(GLTrack, timing.name())
	if timing.IsConversion {
		return event
	}
	event.Step = &timing.Step
	if timing.Local[0] > 0 {
		event.Group = timing.Local.String()
	}
	return event
}

// addShaders records the shaders that the shader thread has run.
func (t *Tracer) addShaders(timings []ShaderTiming) {
	if t == nil {
		return
	}
	for _, timing := range timings {
		event := t.beginShader(timing)
		event.Start = timing.Start
		event.Duration = timing.Duration
		t.add(event)
	}
}

// lastDisplayed returns the serial number of the newest run whose display has been timed.
func (t *Tracer) lastDisplayed() (serial int) {
	for _, event := range t.recent {
		if event.Name == DisplayEvent && event.Track == GLTrack {
			serial = max(serial, event.Serial)
		}
	}
	return serial
}

// HasDisplayed reports whether all events of a run have been recorded, up to the window's drawing of it.
func (t *Tracer) HasDisplayed(run TracedRun) bool { return t.lastDisplayed() >= run.Serial }

// RecentEvents returns the events of the newest runs that have been displayed.
func (t *Tracer) RecentEvents(runs int) []Event {
	newest := t.lastDisplayed()
	oldest := max(newest-runs, 0) + 1
	return slices.DeleteFunc(slices.Clone(t.recent), func(e Event) bool { return e.Serial < oldest || e.Serial > newest })
}
