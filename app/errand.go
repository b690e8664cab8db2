package app

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/batch"
	"example.com/kernelscope/internal/media/footage"
	"example.com/kernelscope/interop"
)

// errand is a render job under way. Three parts work on it at once:
//
//	feed (decodes, on all cores) -> shooter (the GL thread) -> writer (encodes, on all cores)
type errand struct {
	job     *RenderJob
	runs    []*run
	total   int // frames to write
	stop    context.CancelCauseFunc
	cores   cores
	claims  *batch.Claims
	budget  *budget
	pool    pixel.Pool
	log     *renderLog
	history renderHistory

	lock sync.Mutex // for done and the job's callbacks
	done int
}

func newErrand(ctx context.Context, job RenderJob, w *Workspace) (e *errand, err error) {
	n := runtime.GOMAXPROCS(0)
	e = &errand{job: &job, cores: cores{idle: n}, budget: newBudget(n, len(job.Each) > 0), log: newRenderLog(job.Board)}
	e.pool.Limit = 2 * e.budget.shots
	e.history, err = e.log.read()
	if err != nil {
		return nil, err
	}
	files, err := e.eachFile()
	if err != nil {
		return nil, err
	}
	if err := e.openRuns(ctx, w, files); err != nil {
		return nil, err
	}
	if err := e.claim(w, files); err != nil {
		return nil, err
	}
	for _, r := range e.runs {
		if r.outcome == nil && r.failure() == nil {
			e.total += r.count
		}
	}
	return e, nil
}

// eachFile lists the files of a folder job, as the first process found them.
func (e *errand) eachFile() ([]string, error) {
	if e.history.files != nil {
		return e.history.files, nil
	}
	files, err := batch.Expand(e.job.Each)
	var record logRecord
	for _, file := range files {
		record.Files = append(record.Files, []byte(file))
	}
	e.log.add(record)
	return files, err
}

func (e *errand) openRuns(ctx context.Context, w *Workspace, files []string) (err error) {
	sources := make([]*footage.Source, len(w.Inputs))
	for i, in := range w.Inputs {
		if i > 0 || files == nil {
			sources[i], err = footage.Open(ctx, in.Name, in.options())
			if err != nil {
				return at(in.place, err)
			}
		}
	}
	if files == nil {
		if err := e.addRun("", sources).time(e.job, w); err != nil {
			return UsageError{err}
		}
	}

	var opening sync.WaitGroup
	for _, file := range files {
		r := e.addRun(file, slices.Clone(sources))
		if r.outcome != nil {
			continue
		}
		e.cores.takeToDecode()
		opening.Go(func() {
			r.open(ctx, e.job, w)
			e.cores.giveBack()
		})
	}
	opening.Wait()
	e.giveUpPipes()
	return nil
}

// giveUpPipes fails the runs that would wait for a pipe which a process that has crashed has already read.
func (e *errand) giveUpPipes() {
	if e.history.report == nil {
		return
	}
	for _, r := range e.runs {
		i := slices.IndexFunc(r.sources, func(s *footage.Source) bool { return s != nil && s.Pipe })
		switch {
		case i < 0:
		case r.earlier.crash != nil:
			r.earlier.crash.Frame = beforeAnyFrame
		default:
			r.fail(beforeAnyFrame, fmt.Errorf("the pipe %s cannot be read again after a kernel's crash; give it as - or as a file", r.sources[i].Path))
		}
	}
}

func (e *errand) addRun(file string, sources []*footage.Source) *run {
	r := &run{index: len(e.runs), file: file, sources: sources, outputs: e.job.outputsFor(file), log: e.log}
	if earlier := e.history.runs[r.index]; earlier != nil {
		r.earlier = *earlier
		r.warnings = earlier.warnings
		r.outcome = earlier.outcome
	}
	e.runs = append(e.runs, r)
	return r
}

func (e *errand) progress(r *run, frames int) {
	e.lock.Lock()
	defer e.lock.Unlock()
	r.counted += frames
	e.done += frames
	e.job.Board.SetProgress(e.done, e.total)
	if e.job.Progress != nil && frames > 0 {
		e.job.Progress(e.done, e.total)
	}
}

func (e *errand) opened(info interop.Info) {
	e.lock.Lock()
	defer e.lock.Unlock()
	if e.job.Opened != nil && e.history.report == nil {
		e.job.Opened(info)
	}
}

// finish ends a run that has no more frames to come, unless an earlier process has, and reports a file of a folder job that has failed.
func (e *errand) finish(r *run) {
	if r.outcome != nil {
		return
	}
	r.finish()
	e.lock.Lock()
	defer e.lock.Unlock()
	if r.outcome.Failure != nil && r.file != "" && e.job.Failed != nil {
		e.job.Failed(*r.outcome.Failure)
	}
}
