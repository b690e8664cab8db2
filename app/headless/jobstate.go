package headless

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/image/pixel"
	"example.com/kernelscope/internal/media/batch"
	"example.com/kernelscope/internal/media/footage"
	"example.com/kernelscope/interop"
)

// jobState is what the three stages of a render share.
type jobState struct {
	job         *Job
	tasks       []*task
	totalFrames int // The frames that this process is to write.
	cancel      context.CancelCauseFunc

	cores  coreScheduler
	budget *frameBudget
	pool   pixel.Pool
	claims *batch.OutputChecker

	log     *renderLog
	history renderHistory // What earlier processes did before a kernel killed them.

	lock       sync.Mutex // It guards doneFrames and the job's callbacks.
	doneFrames int
}

// newJobState opens the inputs of all tasks, and checks all outputs before any work is done. volumes says which
// inputs are volumes.
func newJobState(ctx context.Context, job *Job, w *workspace.Workspace, volumes []bool, log *renderLog) (s *jobState, err error) {
	cores := runtime.GOMAXPROCS(0)
	s = &jobState{job: job, cores: coreScheduler{idle: cores}, budget: newFrameBudget(cores, len(job.Each) > 0), log: log}
	s.pool.Limit = 2 * s.budget.maxFrames
	s.history, err = log.read()
	if err != nil {
		return nil, err
	}

	files, err := s.expandEach()
	if err != nil {
		return nil, err
	}
	if err := s.openTasks(ctx, w, files, volumes); err != nil {
		return nil, err
	}
	if err := s.claimOutputs(w, files); err != nil {
		return nil, err
	}

	for _, t := range s.tasks {
		if t.outcome == nil && !t.failed() {
			s.totalFrames += t.framesToWrite
		}
	}
	return s, nil
}

// expandEach lists the files of Each. After a crash it returns the first process's list, since a glob may by now match
// outputs too.
func (s *jobState) expandEach() ([]string, error) {
	if s.history.files != nil {
		return s.history.files, nil
	}
	files, err := batch.Expand(s.job.Each)
	var record logRecord
	for _, file := range files {
		record.Files = append(record.Files, []byte(file))
	}
	s.log.add(record)
	return files, err
}

func (s *jobState) openTasks(ctx context.Context, w *workspace.Workspace, files []string, volumes []bool) (err error) {
	// All tasks share every input but the first.
	shared := make([]*footage.Source, len(w.Inputs))
	for i, in := range w.Inputs {
		if i == 0 && files != nil {
			continue
		}
		shared[i], err = footage.Open(ctx, in.Name, in.Options())
		if err != nil {
			return workspace.AtPlace(in.Place, err)
		}
		shared[i] = shared[i].AsVolume(volumes[i])
	}
	if files == nil {
		if err := s.addTask("", shared).planFrames(s.job, w); err != nil {
			return workspace.UsageError{Err: err}
		}
	}

	var opening sync.WaitGroup
	for _, file := range files {
		t := s.addTask(file, slices.Clone(shared))
		if t.outcome != nil {
			continue
		}
		s.cores.acquireForDecoding()
		opening.Go(func() {
			t.openFile(ctx, s.job, w, volumes[0])
			s.cores.release()
		})
	}
	opening.Wait()
	s.failTasksWithPipes()
	return nil
}

func (s *jobState) addTask(file string, sources []*footage.Source) *task {
	t := &task{index: len(s.tasks), file: file, sources: sources, outputs: s.job.outputsFor(file), log: s.log}
	if earlier := s.history.tasks[t.index]; earlier != nil {
		t.earlier = *earlier
		t.warnings = earlier.warnings
		t.outcome = earlier.outcome
	}
	s.tasks = append(s.tasks, t)
	return t
}

// failTasksWithPipes fails the tasks that would wait for ever on a pipe, because a process that crashed has already read it.
func (s *jobState) failTasksWithPipes() {
	if s.history.report == nil {
		return
	}
	for _, t := range s.tasks {
		i := slices.IndexFunc(t.sources, func(source *footage.Source) bool { return source != nil && source.Pipe })
		switch {
		case i < 0:
		case t.earlier.crash != nil:
			t.earlier.crash.Frame = beforeAnyFrame
		default:
			t.fail(beforeAnyFrame, fmt.Errorf("the pipe %s cannot be read again after a kernel's crash; give it as - or as a file", t.sources[i].Path))
		}
	}
}

// addProgress counts frames of a task as done.
func (s *jobState) addProgress(t *task, frames int) {
	s.lock.Lock()
	defer s.lock.Unlock()
	t.framesCounted += frames
	s.doneFrames += frames
	s.job.StatusPage.SetProgress(s.doneFrames, s.totalFrames)
	if s.job.OnProgress != nil && frames > 0 {
		s.job.OnProgress(s.doneFrames, s.totalFrames)
	}
}

// announceDevice calls OnOpened, unless an earlier process has done so.
func (s *jobState) announceDevice(info interop.Info) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.job.OnOpened != nil && s.history.report == nil {
		s.job.OnOpened(info)
	}
}

// finishTask ends a task that has no more frames to come, unless the task has ended already.
func (s *jobState) finishTask(t *task) {
	if t.outcome != nil {
		return
	}
	t.finish()

	s.lock.Lock()
	defer s.lock.Unlock()
	if t.outcome.Failure != nil && t.file != "" && s.job.OnFailure != nil {
		s.job.OnFailure(*t.outcome.Failure)
	}
}
