package app

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"

	"example.com/kernelscope/internal/batch"
	"example.com/kernelscope/internal/footage"
	"example.com/kernelscope/internal/pixel"
	"example.com/kernelscope/interop"
)

// errand is a render job under way. Three parts work on it at once:
//
//	feed (decodes, on all cores) -> shooter (the GL thread) -> writer (encodes, on all cores)
type errand struct {
	job    *RenderJob
	runs   []*run
	total  int // frames to write
	stop   context.CancelCauseFunc
	cores  cores
	claims *batch.Claims
	budget *budget
	pool   pixel.Pool

	lock sync.Mutex // for done and the job's callbacks
	done int
}

func newErrand(ctx context.Context, job RenderJob, w *Workspace) (*errand, error) {
	n := runtime.GOMAXPROCS(0)
	e := &errand{job: &job, cores: cores{idle: n}, budget: newBudget(n, len(job.Each) > 0)}
	e.pool.Limit = 2 * e.budget.shots
	files, err := batch.Expand(job.Each)
	if err != nil {
		return nil, err
	}
	sources := make([]*footage.Source, len(w.Inputs))
	for i, in := range w.Inputs {
		if i > 0 || files == nil {
			if sources[i], err = footage.Open(ctx, in.Name, in.data); err != nil {
				return nil, at(in.place, err)
			}
		}
	}
	if files == nil {
		if err := e.addRun("", sources).time(&job, w); err != nil {
			return nil, UsageError{err}
		}
	}
	var opening sync.WaitGroup
	for _, file := range files {
		r := e.addRun(file, slices.Clone(sources))
		e.cores.takeToDecode()
		opening.Go(func() {
			r.open(ctx, &job, w)
			e.cores.giveBack()
		})
	}
	opening.Wait()
	if err := e.claim(w, files); err != nil {
		return nil, err
	}
	for _, r := range e.runs {
		if r.failure() == nil {
			e.total += r.count
		}
	}
	return e, nil
}

func (e *errand) addRun(file string, sources []*footage.Source) *run {
	r := &run{file: file, sources: sources}
	for _, pattern := range e.job.outputs() {
		r.outputs = append(r.outputs, batch.Output{Pattern: pattern, File: file})
	}
	e.runs = append(e.runs, r)
	return r
}

// fail ends a run, and with it the job unless that has others.
func (e *errand) fail(r *run, err error) {
	if err == nil {
		return
	}
	r.fail(err)
	if r.file == "" {
		e.stop(err)
	}
}

func (e *errand) progress(r *run, frames int) {
	e.lock.Lock()
	defer e.lock.Unlock()
	r.counted, e.done = r.counted+frames, e.done+frames
	if e.job.Board.SetProgress(e.done, e.total); e.job.Progress != nil && frames > 0 {
		e.job.Progress(e.done, e.total)
	}
}

func (e *errand) opened(info interop.Info) {
	e.lock.Lock()
	defer e.lock.Unlock()
	if e.job.Opened != nil {
		e.job.Opened(info)
	}
}

// announce reports a file of a folder job that has failed.
func (e *errand) announce(r *run) {
	e.lock.Lock()
	defer e.lock.Unlock()
	if err := r.failure(); err != nil && r.file != "" && e.job.Failed != nil {
		e.job.Failed(r.describeFailure())
	}
}

func (r *run) describeFailure() Failure {
	text := r.failure().Error()
	if !strings.Contains(text, r.file) {
		text = r.file + ": " + text
	}
	return Failure{r.file, text}
}

// settleAll stands in for a render that has nothing to do.
func (e *errand) settleAll() {
	for _, r := range e.runs {
		e.announce(r)
	}
}

func (e *errand) fill(report *Report) {
	report.Outputs, report.Failures, report.Warnings = []string{}, []Failure{}, append([]string{}, report.Warnings...)
	for _, r := range e.runs {
		if r.failure() != nil {
			report.Failures = append(report.Failures, r.describeFailure())
			continue
		}
		report.Frames, report.Skipped = report.Frames+r.count, report.Skipped+r.frames.Count()-r.count
		report.Outputs = append(report.Outputs, r.written()...)
		for _, warning := range append(r.warnings, r.blank.warnings()...) {
			if r.file != "" {
				warning = r.file + ": " + warning
			}
			report.Warnings = append(report.Warnings, warning)
		}
	}
}
