package engine

import (
	"slices"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/compute/kerneldebug"
	"example.com/kernelscope/internal/graph/plan"
)

// This file makes frames take the snapshots that the debugger works on.

// CaptureOnly runs the workspace's current frame up to a launch, and keeps a snapshot of that launch in place of running it. So
// it ends even if the launch would not. The launch's node works on copies of its state and its outputs, and stays as it was.
func (e *Engine) CaptureOnly(w *workspace.Workspace, step Step, l Launch) error {
	if err := e.beginCapture(w, step, l, kerneldebug.StopBefore); err != nil {
		return err
	}
	return e.runInline()
}

// StartCapture is CaptureOnly in the background, for the frame that has run last. With StopAfter it runs the launch too.
func (f *Frame) StartCapture(w *workspace.Workspace, l Launch, mode kerneldebug.CaptureMode) {
	f.start(w, func() error { return f.engine.beginCapture(w, SameFrame, l, mode) })
}

// Captures reports whether the frame has a launch among those that it runs, so that it renews the launch's snapshot.
func (f *Frame) Captures(l Launch) bool {
	return slices.Contains(f.engine.frame.capture.Launches, l.id) && f.Runs(f.engine.stepOf(l))
}

// setCapture gives a usual frame its capture, and frees the snapshots that are no longer wanted.
func (e *Engine) setCapture() {
	capture := &e.frame.capture
	*capture = kerneldebug.CaptureRequest{Launches: capture.Launches[:0]}
	for _, l := range e.Captured {
		capture.Launches = append(capture.Launches, l.id)
	}
	if e.debugger != nil {
		e.debugger.KeepOnly(capture.Launches)
	}
}

// beginCapture is beginFrame for a frame that stops at a launch.
func (e *Engine) beginCapture(w *workspace.Workspace, step Step, l Launch, mode kerneldebug.CaptureMode) error {
	frame := &e.frame
	if err := e.Graph.FillValues(&frame.values); err != nil {
		return err
	}
	e.takeFrameState(w, step)

	// The nodes before the launch's own run only if they have not run in this frame. Geometry that has moved does not move again.
	goal := plan.Show
	if step == SameFrame && w.Frame > 0 && frame.hasRun == w.Frame {
		goal = plan.Redraw
	}
	task := e.stepOf(l).Task
	e.Schedule.ChooseUpTo(&frame.values, task, goal)

	frame.capture = kerneldebug.CaptureRequest{Launches: []kerneldebug.LaunchID{l.id}, Mode: mode}
	steps := e.Plan.Stages[l.id.Stage].Steps[:l.id.Step+1]
	if mode == kerneldebug.StopBefore { // Only the clear and the copy of the last step run.
		last := plan.Step{Task: task, Clear: steps[l.id.Step].Clear, Copy: steps[l.id.Step].Copy}
		steps = append(slices.Clone(steps[:l.id.Step]), last)
	}
	for resource, r := range e.Plan.Resources {
		writtenByNode := func(step plan.Step) bool { return step.Task == task && writes(step, resource) }
		if r.Lifetime != plan.Scratch && slices.ContainsFunc(steps, writtenByNode) {
			frame.capture.Protected = append(frame.capture.Protected, resource)
		}
	}
	if e.debugger != nil {
		e.debugger.KeepOnly(frame.capture.Launches)
	}
	return nil
}

// onlyCaptures reports whether the current frame stops at a launch.
func (e *Engine) onlyCaptures() bool { return e.frame.capture.Mode != kerneldebug.InFrame }

// stagesToRun returns how many stages the current frame goes through.
func (e *Engine) stagesToRun() int {
	if e.onlyCaptures() {
		return e.frame.capture.Launches[0].Stage + 1
	}
	return len(e.stages)
}
