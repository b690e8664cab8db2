package compute

import "time"

// Span is when a step ran, on the device's clock.
type Span struct {
	Step            int
	Local           [2]int // the work-group; zero if the driver chose it
	Lowered         bool
	Start, Duration time.Duration
	Began           time.Duration // Start on the clock of trace.Now, by way of the moment at which it was queued
}

// Spans lists the launches of the last finished run, on a profiling context.
func (r *Runner) Spans() (spans []Span) {
	for step, event := range r.events {
		if took, ok := event.Duration(); ok {
			spans = append(spans, Span{step, r.steps[step].Local, r.Lowered(step), event.Start(), took, r.queued[step] + max(event.Start()-event.Queued(), 0)})
		}
	}
	return spans
}
