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
	"errors"
	"slices"
	"time"

	"example.com/kernelscope/app/engine"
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

func renderAll(ctx context.Context, job *Job, log *renderLog) (Report, error) {
	start := time.Now()
	w, err := job.loadWorkspace()
	if err != nil {
		return Report{}, err
	}
	state, err := newJobState(ctx, job, w, log)
	if err != nil {
		return Report{}, err
	}
	log.add(logRecord{Started: &start})
	defer state.claims.RemoveEmptyFolders()

	report := newReport()
	if state.history.report != nil {
		report = *state.history.report
	}
	if state.totalFrames > 0 {
		err = state.renderFrames(ctx, w, &report)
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
func (s *jobState) renderFrames(ctx context.Context, w *workspace.Workspace, report *Report) error {
	ctx, s.cancel = context.WithCancelCause(ctx)
	defer s.cancel(nil)
	queue := startDecoding(ctx, s, w)
	writer := &resultWriter{state: s}

	err := s.runOnDevice(ctx, w, queue, writer, report)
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

// runOnDevice opens the engine, binds the kernels, and takes every decoded frame through the engine.
func (s *jobState) runOnDevice(ctx context.Context, w *workspace.Workspace, queue *decodeQueue, writer *resultWriter, report *Report) (err error) {
	tracer, err := engine.NewFileTracer(s.job.Trace)
	if err != nil {
		return err
	}
	route := s.job.Route
	route.Profile = route.Profile || tracer != nil
	e, err := engine.OpenHeadless(ctx, route)
	if err != nil {
		return err
	}
	defer e.Close()
	e.Mode = engine.RenderMode
	e.Bridge.CL.CacheBinariesInChildren(ctx)
	e.StartTracing(tracer)
	defer func() { err = errors.Join(err, e.SaveTrace()) }()

	w.Shaders = e.ShaderPolicy(w.Shaders.API, s.job.Check || s.job.Measurement != nil)
	if err := w.Bind(workspace.BindOptions{Compile: e.Compile}); err != nil {
		return err
	}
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
