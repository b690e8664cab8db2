package compute

import (
	"time"

	"example.com/kernelscope/internal/graph/plan"
)

// Span says when and how a step ran.
type Span struct {
	Step            int
	Local           plan.Extent // the work-group size; zero if the driver chose it
	Lowered         bool
	Start, Duration time.Duration // on the device's clock
	Began           time.Duration // Start on the clock of trace.Now; the two clocks are matched at the moment of queuing
}

// Spans lists the launches of the last finished run. It needs a context with profiling.
func (r *Runner) Spans() (spans []Span) {
	for step, event := range r.events {
		if took, ok := event.Duration(); ok {
			waited := max(event.Start()-event.Queued(), 0)
			spans = append(spans, Span{
				Step:     step,
				Local:    r.steps[step].Local,
				Lowered:  r.Lowered(step),
				Start:    event.Start(),
				Duration: took,
				Began:    r.queued[step] + waited,
			})
		}
	}
	return spans
}
