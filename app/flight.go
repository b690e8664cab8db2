package app

import (
	"slices"
	"time"

	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/render"
)

// Time is what one part of a frame took.
type Time struct {
	Name     string
	Duration time.Duration
	Host     bool          // measured around the call; the others are the device's own account
	Start    time.Duration // from the frame's; the device's clock is set by the moment at which a stage was queued
	Node     string        // whose kernel it is, if any's
	GL       bool          // GL ran it, for a shader
}

// flight is a frame that runs while the window goes on. Until it lands, its device must be left alone.
type flight struct {
	*device
	crew    *crew
	sentry  *remote // if set, the frame is tried there first
	timeout time.Duration
	grave   func(error) // called on another goroutine if a kernel in this process faults or hangs
	landed  func(error)

	given   plan.Values
	started time.Time
	stage   int
	packed  bool // a worker has the stage's objects
	times   []Time
}

func (f *flight) takeOff(w *Workspace, again bool, goal plan.Goal) {
	f.started = time.Now()
	if err := f.readyBack(); err != nil {
		f.landed(err)
		return
	}
	f.begin(w, again, goal)
	f.given = f.values.Clone()
	if r := f.away(); r != nil {
		r.worker.Board.BeginFrame(w.Frame)
	}
	if f.sentry == nil {
		f.runStage()
		return
	}
	f.crew.aside(func() func() {
		err := f.watched(f.sentry, func() error { return f.sentry.rehearse(&f.engine, f.given) })
		return func() {
			f.sentry = nil
			f.started = time.Now()
			if !f.failed(err) {
				f.runStage()
			}
		}
	})
}

// away is the worker's end that the frame is waiting for, if any.
func (f *flight) away() *remote {
	if f.sentry != nil {
		return f.sentry
	}
	return f.remote
}

// running is the board of the process whose kernels the frame is waiting for.
func (f *flight) running() *child.StatusPage {
	if r := f.away(); r != nil {
		return r.worker.Board
	}
	return f.board
}

// spent is how long the kernels have run.
func (f *flight) spent() time.Duration { return f.running().Elapsed() }

func (f *flight) watched(r *remote, run func() error) error {
	defer r.worker.Board.WatchTimeout(f.timeout, func() { r.worker.Stop(overdue(r.worker.Board, f.timeout)) })()
	return run()
}

func (f *flight) failed(err error) bool {
	if err != nil {
		f.schedule.Forget()
		f.landed(err)
	}
	return err != nil
}

func (f *flight) timed(name string, work func() error) error {
	start := time.Now()
	err := work()
	f.times = append(f.times, Time{Name: name, Duration: time.Since(start), Host: true, Start: start.Sub(f.started)})
	return err
}

func (f *flight) runStage() {
	s := &f.stages[f.stage]
	switch {
	case !f.computes(s):
		f.endStage(s)
	case f.remote != nil:
		f.runAway(s)
	default:
		f.runHere(s)
	}
}

func (f *flight) runAway(s *stage) {
	var p *parcel
	pack := func() (err error) {
		p, err = f.pack(f.stage, f.given)
		return err
	}
	if f.failed(f.timed("acquire", func() error { return f.tracer.acquiring(f.plan, s, pack) })) {
		return
	}
	f.packed = true
	f.crew.aside(func() func() {
		var spans []compute.Span
		queued := time.Since(f.started)
		err := f.watched(f.remote, func() error {
			outcome, err := f.remote.run(&f.engine, p)
			for _, finding := range outcome.Findings {
				f.found(finding)
			}
			spans = outcome.Spans
			return err
		})
		return func() {
			f.packed = false
			unpack := func() error { return f.tracer.releasing(func() error { return f.unpack(p) }) }
			f.note(s, queued, spans)
			if !f.failed(err) && !f.failed(f.timed("release", unpack)) {
				f.endStage(s)
			}
		}
	})
}

func (f *flight) runHere(s *stage) {
	if s.runner == nil { // a build, during which nothing should be held
		f.crew.aside(func() func() {
			err := f.readyRunner(s, func(node int) (*compute.Program, error) { return f.program(f.sources[node]) })
			return func() {
				f.started = time.Now()
				if !f.failed(err) {
					f.runHere(s)
				}
			}
		})
		return
	}
	if f.failed(f.timed("acquire", func() error { return f.acquire(s) })) {
		return
	}
	f.crew.aside(func() func() {
		queued := time.Since(f.started)
		unwatch := f.board.WatchTimeout(f.timeout, func() { f.grave(overdue(f.board, f.timeout)) })
		ran := s.runner.RunToEnd(f.memory, &f.given)
		var spans []compute.Span
		unwatch()
		if compute.Faulted(ran) {
			f.grave(f.explain(ran))
		} else if ran == nil {
			spans = s.runner.Spans()
		}
		return func() {
			f.note(s, queued, spans)
			if !f.failed(f.explain(f.timed("release", func() error { return f.collect(s, ran) }))) {
				f.endStage(s)
			}
		}
	})
}

// note adds a stage's launches to the times. The rounds of a repeated node add up.
func (f *flight) note(s *stage, queued time.Duration, spans []compute.Span) {
	f.tracer.ran(s, spans)
	first := len(f.times)
	for _, span := range spans {
		t := Time{Name: convertEvent, Duration: span.Duration, Start: queued + span.Start - spans[0].Start}
		if step := s.Steps[span.Step]; step.Node > plan.Converter {
			t.Name = step.Kernel
			t.Node = f.labels[step.Node]
		}
		f.addTime(first, t)
	}
}

// addTime adds to the same node's time, if there is one from first on.
func (f *flight) addTime(first int, t Time) {
	if i := slices.IndexFunc(f.times[first:], func(u Time) bool { return t.Node != "" && u.Node == t.Node && u.Name == t.Name }); i >= 0 {
		f.times[first+i].Duration += t.Duration
	} else {
		f.times = append(f.times, t)
	}
}

func (f *flight) endStage(s *stage) {
	if s.Draw != nil && !f.given.Skips(s.Draw.Task) && f.failed(f.drawTimed(s, f.camera)) {
		return
	}
	if len(s.Shaders) > 0 && f.failed(f.shadeTimed(s)) {
		return
	}
	f.stage++
	if f.stage < len(f.stages) {
		f.runStage()
		return
	}
	f.flip()
	f.landed(nil)
}

func (f *flight) drawTimed(s *stage, camera render.Camera) error {
	start := time.Since(f.started)
	s.draw.Begin(f.gl)
	err := f.draw(s, camera)
	s.draw.End()
	f.times = append(f.times, Time{Name: "draw " + string(s.Draw.Style), Duration: s.draw.Last(), Start: start})
	return err
}
