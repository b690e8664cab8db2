package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/kernelscope/compute/kernelcheck"
	"example.com/kernelscope/internal/media/frames"
	"example.com/kernelscope/internal/sys/child"
	"example.com/kernelscope/interop"
)

const renderFPS = 30

// RenderJob is a headless render.
type RenderJob struct {
	Pipeline Pipeline
	Outputs  []frames.Pattern // pictures and videos, for the pipeline's outputs in order
	Buffers  []BufferOutput
	Options  OutputOptions
	Frames   frames.Range
	Whole    bool // ignore Frames, and render as many as the pipeline or a moving input has
	Counted  bool // Frames is all that there are, and not a part of a longer run

	Each         []string // globs, folders or files, each of which is the first input of a run
	SkipExisting bool

	Check   bool              // report pixels never written, NaN and writes past a buffer's end
	Timeout time.Duration     // for the kernels of one frame; zero for none
	Late    func(error)       // called on another goroutine past the timeout; it must end the process, since a kernel cannot be stopped
	Board   *child.StatusPage // on which a child of a Supervisor tells what runs, and keeps its log; may be nil
	Trace   string            // a file for the timeline of events; may be empty

	Route    interop.Options
	Opened   func(interop.Info)    // called once the pipeline is ready to run
	Progress func(done, total int) // called, one at a time, as frames are written or given up; may be nil
	Failed   func(Failure)         // likewise for each file of Each that fails
	Files    *Gate
}

// Report is what a render did.
type Report struct {
	interop.Info
	Frames   int                   `json:"frames"`
	Width    int                   `json:"width"`
	Height   int                   `json:"height"`
	Outputs  []string              `json:"outputs"`
	Warnings []string              `json:"warnings"`
	Seconds  float64               `json:"seconds"`
	Skipped  int                   `json:"skipped"`
	Failures []Failure             `json:"failures"`
	Runs     map[string]int        `json:"runs"`    // by node, the frames in which it ran
	Fused    [][]string            `json:"fused"`   // the nodes of each launch that did the work of several
	Lowered  []string              `json:"lowered"` // the kernels that ran, in any frame, with their images lowered to buffers
	Shaders  []ShaderTime          `json:"shaders"`
	Findings []kernelcheck.Finding `json:"findings"` // of a check
}

// Failure is a run that has not come to its end. Input is its file, in a folder job.
type Failure struct {
	Input string `json:"input"`
	Error string `json:"error"`
}

func newReport() Report {
	return Report{
		Info: interop.Info{Reasons: []string{}}, Outputs: []string{}, Warnings: []string{}, Failures: []Failure{},
		Runs: map[string]int{}, Fused: [][]string{}, Lowered: []string{}, Shaders: []ShaderTime{}, Findings: []kernelcheck.Finding{},
	}
}

// Render runs the job. Every file that it leaves is whole. A frame or a file of Each that fails is in the report, and no error.
func Render(ctx context.Context, job RenderJob) (Report, error) {
	start := time.Now()
	w, err := job.workspace()
	if err != nil {
		return Report{}, err
	}
	e, err := newErrand(ctx, job, w)
	if err != nil {
		return Report{}, err
	}
	e.log.add(logRecord{Started: &start})
	defer e.claims.RemoveEmptyFolders()
	report := newReport()
	if e.history.report != nil {
		report = *e.history.report
	}
	if e.total > 0 {
		err = e.render(ctx, w, &report)
	}
	err = cmp.Or(ctx.Err(), err)
	if err != nil {
		return Report{}, err
	}

	for _, r := range e.runs {
		e.finish(r)
		r.addTo(&report)
	}
	report.Seconds = time.Since(cmp.Or(e.history.started, start)).Seconds()
	return report, nil
}

func (job *RenderJob) workspace() (*Workspace, error) {
	if err := cmp.Or(job.check(), job.Route.Prepare()); err != nil {
		return nil, err
	}
	p := job.Pipeline
	if len(job.Each) > 0 {
		p.Inputs = slices.Concat([]string{"the first input"}, p.Inputs)
	}
	p.Kernels = p.defaultKernel()
	return newWorkspace(p)
}

// render starts to decode, and only then opens the device, which takes as long as many pictures do.
func (e *errand) render(ctx context.Context, w *Workspace, report *Report) error {
	ctx, e.stop = context.WithCancelCause(ctx)
	defer e.stop(nil)
	f := e.startFeed(ctx, w)
	out := &writer{errand: e}
	err := e.shoot(ctx, w, f, out, report)
	if err != nil {
		e.stop(err)
	}
	f.drain()
	out.wait()
	for _, r := range e.runs {
		r.abort()
	}
	return cmp.Or(context.Cause(ctx), err)
}

func (e *errand) shoot(ctx context.Context, w *Workspace, f *feed, out *writer, report *Report) (err error) {
	tracer, err := newTracer(e.job.Trace)
	if err != nil {
		return err
	}
	route := e.job.Route
	route.Profile = route.Profile || tracer != nil
	d, err := openHeadless(ctx, route)
	if err != nil {
		return err
	}
	defer d.close()
	defer d.trace(tracer, e.job.Trace, &err)()
	d.wary = true
	d.lazy = true
	if err := d.bindAll(w); err != nil {
		return err
	}
	if err := w.resolveBypasses(); err != nil {
		return err
	}
	stop, err := e.watch(d, report)
	if err != nil {
		return err
	}
	defer stop()
	f.bound(slices.ContainsFunc(w.chain(), (*Node).remembers), w.unclampedInputs())
	report.Info = d.bridge.Info()
	d.timeShaders(report)
	s, err := newShooter(d, w, e, out, report)
	if err != nil {
		return err
	}
	defer s.close()
	return s.loop(ctx, f.shots)
}

// watch has the device's kernels named, timed and checked as the job asks.
func (e *errand) watch(d *device, report *Report) (stop func(), err error) {
	job := e.job
	if job.Check {
		d.found = func(f kernelcheck.Finding) {
			known := len(report.Findings)
			report.Findings = kernelcheck.Add(report.Findings, f)
			if len(report.Findings) > known {
				e.log.add(logRecord{Report: report})
			}
		}
	}
	d.board = job.Board
	if d.board == nil && job.Timeout > 0 {
		d.board, err = child.NewStatusPage()
		if err != nil {
			return nil, err
		}
	}
	board := d.board
	unwatch := board.WatchTimeout(job.Timeout, func() {
		job.Late(e.crashed(board.Frame(), fmt.Errorf("frame %d: %w", board.Frame(), overdue(board, job.Timeout))))
	})
	return func() {
		unwatch()
		if board != job.Board {
			board.Close()
		}
		d.board = nil
	}, nil
}

// crashed follows a kernel after which the device is of no more use. It returns the error with which this process ends.
func (e *errand) crashed(frame int, err error) error {
	if e.log == nil {
		return err
	}
	e.log.add(logRecord{Crash: &crash{Frame: frame, Error: err.Error()}})
	return ErrCrashLogged
}

func overdue(b *child.StatusPage, limit time.Duration) error {
	return fmt.Errorf("%s has not ended in %v; look for a loop that cannot end, or raise --timeout", b.RunningKernel(), limit)
}
