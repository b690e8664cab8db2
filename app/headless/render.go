// Package headless renders a workspace to files, without a window.
//
// [Render] splits a [Job] into tasks: one for each file of --each, or else just one. The frames of all tasks then pass through
// three stages that work at the same time:
//
//	decodeQueue (all cores) -> frameRunner (the GL thread, on the engine) -> resultWriter (all cores)
//
// A [Supervisor] runs the render in a child process. If a kernel kills that child, the supervisor starts another, which reads
// the first one's log, writes the frames before the crash, and goes on with the next task.
//
// [PauseAtFrame] sets up one frame as a render would, and stops before it so that a debugger can capture its launches.
package headless

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/kernelscope/app/workspace"
)

// Render runs the job. Every file that it leaves is whole. A frame or a file of Each that fails is listed in the report, and
// is not an error.
func Render(ctx context.Context, job Job) (Report, error) {
	log := newRenderLog(job.StatusPage)
	report, err := renderAll(ctx, &job, log)
	log.addResult(report, err)
	return report, err
}

func renderAll(ctx context.Context, job *Job, log *renderLog) (_ Report, err error) {
	start := time.Now()
	w, err := job.loadWorkspace()
	if err != nil {
		return Report{}, err
	}
	device := &boundEngine{job: job, workspace: w}
	defer func() { err = cmp.Or(err, device.close()) }()

	// Only the bound kernels can tell a volume from frames.
	volumes := make([]bool, len(w.Inputs))
	if w.MayReadVolumes() {
		if err := device.open(ctx); err != nil {
			return Report{}, err
		}
		volumes = w.VolumeInputs()
	}
	state, err := newJobState(ctx, job, w, volumes, log)
	if err != nil {
		return Report{}, err
	}
	device.mayWriteTrace = true
	log.add(logRecord{Started: &start})
	defer state.claims.RemoveEmptyFolders()

	report := newReport()
	if state.history.report != nil {
		report = *state.history.report
	}
	if state.totalFrames > 0 {
		err = state.renderFrames(ctx, device, &report)
	}
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return Report{}, err
	}

	for _, t := range state.tasks {
		state.finishTask(t)
		t.addTo(&report)
	}
	report.Seconds = time.Since(cmp.Or(state.history.started, start)).Seconds()
	return report, nil
}

// renderFrames starts to decode before it opens the device, because opening takes as long as decoding many pictures.
func (s *jobState) renderFrames(ctx context.Context, device *boundEngine, report *Report) error {
	ctx, s.cancel = context.WithCancelCause(ctx)
	defer s.cancel(nil)
	queue := startDecoding(ctx, s, device.workspace)
	writer := &resultWriter{state: s}

	err := s.runOnDevice(ctx, device, queue, writer, report)
	err = cmp.Or(err, device.close()) // The encoders go on meanwhile.
	if err != nil {
		s.cancel(err)
	}
	queue.drain()
	writer.wait()
	for _, t := range s.tasks {
		t.abortSinks()
	}
	return cmp.Or(context.Cause(ctx), err)
}

// runOnDevice opens the device unless it is open, and takes every decoded frame through the engine.
func (s *jobState) runOnDevice(ctx context.Context, device *boundEngine, queue *decodeQueue, writer *resultWriter, report *Report) error {
	if err := device.open(ctx); err != nil {
		return err
	}
	e := device.engine
	w := device.workspace
	if err := s.claims.CheckUnclaimed(w.FilesRead()...); err != nil { // Binding has found the files that annotations name.
		return ClashAsUsageError(err)
	}
	s.collectFindings(e, w, report)
	stopWatching, err := watchKernels(e, s.job.StatusPage, s.job.Timeout, func(frame int, err error) {
		s.job.OnTimeout(s.kernelCrashed(frame, err))
	})
	if err != nil {
		return err
	}
	defer stopWatching()
	queue.kernelsBound(slices.ContainsFunc(w.Chain(), (*workspace.Node).HasState), w.UnclampedInputs())

	runner, err := newFrameRunner(s, e, w, writer, report)
	if err != nil {
		return err
	}
	defer runner.close()
	return runner.runAll(ctx, queue.frames)
}

// kernelCrashed is called when a kernel has left the device unusable. It returns the error with which this process ends.
func (s *jobState) kernelCrashed(frame int, err error) error {
	if s.log == nil {
		return err
	}
	s.log.add(logRecord{Crash: &crash{Frame: frame, Error: err.Error()}})
	return ErrCrashLogged
}
