package debugger

import (
	"time"

	"example.com/kernelscope/app/engine"
	"example.com/kernelscope/app/mainloop"
)

// recordingLinger is how long events are still recorded after the interface last asked for them.
const recordingLinger = 2 * time.Second

// InteropStatus is the state of the sharing between GL and OpenCL.
type InteropStatus struct {
	Objects []engine.SharedObject
	Events  []engine.Event // The events of the last few frames.
}

// InteropMonitor has the engine record events for as long as the interface shows them.
type InteropMonitor struct {
	deps      Dependencies
	lastAsked time.Time
	// lacksWholeFrame means that no frame has been asked to run in full since the recording began.
	lacksWholeFrame bool
}

// NewInteropMonitor returns a monitor that records nothing until Status is called.
func NewInteropMonitor(deps Dependencies) *InteropMonitor { return &InteropMonitor{deps: deps} }

// Status returns the shared objects and the recent events. The first call starts the recording.
func (m *InteropMonitor) Status() InteropStatus {
	e := m.deps.Engine
	player := m.deps.Player
	if e.Tracer == nil {
		e.Tracer = engine.NewTracer(e.GL, player.Shown().Run)
		m.lacksWholeFrame = true
	}
	if m.lacksWholeFrame && !player.Busy() {
		m.recordWholeFrame()
	}
	m.lastAsked = time.Now()

	e.Tracer.Poll()
	if !e.Tracer.HasDisplayed(player.Shown().Run) {
		m.deps.Loop.DrawIn(mainloop.PollInterval)
	}
	frames := 1
	if player.Animating() {
		frames = 3
	}
	return InteropStatus{Objects: e.SharedObjects(player.Running()), Events: e.Tracer.RecentEvents(frames)}
}

// recordWholeFrame runs a still picture's whole frame once more, so that there are events to show. No frame may be running.
func (m *InteropMonitor) recordWholeFrame() {
	e := m.deps.Engine
	player := m.deps.Player
	m.lacksWholeFrame = false
	if !player.Halted() && !player.Animating() && e.Plan != nil {
		e.Schedule.InvalidateAll()
		player.RequestRerun()
	}
}

// BeforeFrame stops a recording that nobody reads any more, since recording slows a moving picture down.
func (m *InteropMonitor) BeforeFrame() {
	e := m.deps.Engine
	if e.Tracer == nil || e.Tracer.WritesFile() {
		return
	}
	if m.deps.Player.Animating() && time.Since(m.lastAsked) > recordingLinger {
		e.Tracer.Flush()
		e.Tracer = nil
	}
}
