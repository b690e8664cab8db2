package engine

import (
	"slices"
	"time"

	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/sys/trace"
)

// StepTime is how long one step of a frame took. Only frames that run in the background record their steps.
type StepTime struct {
	Name string
	Node string // The node that the step belongs to, if it belongs to one.

	// Start counts from the frame's start. The device's clock is aligned with the moment at which a stage was queued.
	Start    time.Duration
	Duration time.Duration

	OnHost bool // The time was measured around a call. Other times are those that the device reports.
	Shader bool // GL ran the step, as a shader or as a conversion for one.
}

// Times lists the steps of a frame that has ended.
func (f *Frame) Times() []StepTime { return f.times }

// now returns the time since the frame's start.
func (f *Frame) now() time.Duration {
	if !f.inBackground() {
		return 0
	}
	return time.Since(f.started)
}

func (f *Frame) recordHostTime(name string, start time.Duration) {
	if f.inBackground() {
		f.times = append(f.times, StepTime{Name: name, Start: start, Duration: f.now() - start, OnHost: true})
	}
}

// recordLaunches records the launches of the stage that has just run.
func (f *Frame) recordLaunches(s *stage) {
	if !f.inBackground() {
		return
	}
	firstOfStage := len(f.times)
	for _, span := range f.spans {
		t := StepTime{Name: ConvertEvent, Start: f.queuedAt + span.Start - f.spans[0].Start, Duration: span.Duration}
		if step := s.Steps[span.Step]; step.Node > plan.Converter {
			t.Name = step.Kernel
			t.Node = f.engine.Labels[step.Node]
		}
		f.addOrMerge(firstOfStage, t)
	}
}

// recordShaders records the shaders of the stage that has just run.
func (f *Frame) recordShaders(timings []ShaderTiming) {
	firstOfStage := len(f.times)
	frameStart := trace.Now() - f.now()
	for _, timing := range timings {
		f.addOrMerge(firstOfStage, StepTime{
			Name:     timing.name(),
			Node:     f.engine.Labels[timing.Node],
			Start:    timing.Start - frameStart,
			Duration: timing.Duration,
			Shader:   true,
		})
	}
}

// addOrMerge adds up the rounds of a repeated node. It looks for an earlier round among the times from the index first on.
func (f *Frame) addOrMerge(first int, t StepTime) {
	i := slices.IndexFunc(f.times[first:], func(earlier StepTime) bool { return t.Node != "" && earlier.Node == t.Node && earlier.Name == t.Name })
	if i >= 0 {
		f.times[first+i].Duration += t.Duration
	} else {
		f.times = append(f.times, t)
	}
}
