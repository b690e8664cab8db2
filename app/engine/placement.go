package engine

import (
	"example.com/kernelscope/app/isolation"
	"example.com/kernelscope/compute"
	"example.com/kernelscope/internal/lang/source"
	"example.com/kernelscope/internal/sys/child"
)

// workerLinks says how an engine uses a worker. At most one link is set. A render has neither.
type workerLinks struct {
	main  *workerLink // The worker runs every frame.
	trial *workerLink // The worker only tries frames, which then run in this process.
}

// RunInWorker makes a worker run all kernels, so that their crash costs only the worker. The pixels are copied through shared
// memory. Engines that share a worker must have different planIDs.
func (e *Engine) RunInWorker(workers *isolation.WorkerSupervisor, planID int) {
	e.workers = workerLinks{main: &workerLink{supervisor: workers, planID: planID}}
}

// RunInProcess makes the kernels run in this process. The worker still builds the user's sources, and tries frames first.
func (e *Engine) RunInProcess(workers *isolation.WorkerSupervisor) (err error) {
	e.StatusPage, err = child.NewStatusPage()
	if err != nil {
		return err
	}
	workers.SetStdout(nil) // A frame that is tried first must not print twice.
	e.workers = workerLinks{trial: &workerLink{supervisor: workers}}

	e.programs.build = func(src *source.Source) (*compute.Program, error) {
		if isOurOwn := len(src.Depends) == 0; isOurOwn {
			return e.Bridge.CL.Build(src)
		}
		built, err := workers.BuildBinary(src)
		if err != nil {
			return nil, err
		}
		return e.Bridge.CL.Adopt(src, built.Binary, built.ProgramInfo)
	}
	return nil
}

// RunsInWorker reports whether a worker runs the kernels.
func (e *Engine) RunsInWorker() bool { return e.workers.main != nil }

// AttachWorker must be called before each frame, and does nothing unless a worker runs the kernels. If the last worker has
// died, its results and state are gone, so the next frame runs everything.
func (e *Engine) AttachWorker() error {
	if !e.RunsInWorker() {
		return nil
	}
	replaced, err := e.workers.main.attach()
	if replaced {
		e.Schedule.InvalidateAll()
		e.StateIsBlank = e.Plan.Stateful
	}
	return err
}

// AttachTrialWorker must be called before a frame with BackgroundOptions.TryFirst.
func (e *Engine) AttachTrialWorker() error {
	_, err := e.workers.trial.attach()
	return err
}
