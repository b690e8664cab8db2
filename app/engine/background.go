package engine

import (
	"fmt"
	"time"

	"example.com/kernelscope/app/workspace"
	"example.com/kernelscope/internal/graph/plan"
	"example.com/kernelscope/internal/sys/child"
)

// BackgroundOptions describe a frame that runs while the window goes on drawing.
type BackgroundOptions struct {
	// Background runs work on another goroutine, and then runs the function that work returns on the GL thread.
	Background func(work func() (then func()))
	// TryFirst runs the frame in the worker before it runs in this process. AttachTrialWorker must have been called.
	TryFirst bool
	// Timeout limits the time of the frame's kernels and shaders. Zero means no limit.
	Timeout time.Duration
	// OnFatalFault is called on another goroutine if a kernel in this process faults or passes the timeout, or if a shader
	// cannot be stopped.
	OnFatalFault func(error)
	// OnDone is called on the GL thread when the frame has ended. Without an error, the frame's result is the new Front.
	OnDone func(error)
}

// NewFrame returns a frame that has not started. The engine's mode must be WaitInBackground.
func (e *Engine) NewFrame(options BackgroundOptions) *Frame {
	return &Frame{engine: e, options: options}
}

// Start runs the workspace's current frame. The engine must be left alone until OnDone, which may come before Start returns.
func (f *Frame) Start(w *workspace.Workspace, step Step, goal plan.FrameScope) {
	f.start(w, func() error { return f.engine.beginFrame(w, step, goal) })
}

// start runs a frame whose tasks begin chooses.
func (f *Frame) start(w *workspace.Workspace, begin func() error) {
	e := f.engine
	f.started = time.Now()
	err := e.prepareBackResult()
	if err == nil {
		err = begin()
	}
	if err != nil {
		f.options.OnDone(err)
		return
	}
	e.frame.values = e.frame.values.Clone()
	f.values = &e.frame.values

	if f.options.TryFirst {
		f.waiting = trialInWorker
	}
	if link := f.pendingWorker(); link != nil {
		link.worker.Status.BeginFrame(w.Frame)
	}
	if f.options.TryFirst {
		f.waitInBackground()
	} else {
		f.resume()
	}
}

func (f *Frame) inBackground() bool { return f.options.Background != nil }

func (f *Frame) resume() {
	if f.advance() {
		f.waitInBackground()
		return
	}
	if f.err == nil && !f.engine.onlyCaptures() {
		f.err = f.engine.swapResults()
	}
	f.options.OnDone(f.err)
}

func (f *Frame) waitInBackground() {
	if f.waiting == shadersOnThread {
		f.waitForShaders()
		return
	}
	f.options.Background(func() func() {
		f.wait()
		return f.resume
	})
}

// pendingWorker returns the link to the worker that is running this frame, or nil if the frame runs in this process.
func (f *Frame) pendingWorker() *workerLink {
	if f.waiting == trialInWorker {
		return f.engine.workers.trial
	}
	return f.engine.workers.main
}

// statusPage returns the page of the process that is running the frame.
func (f *Frame) statusPage() *child.StatusPage {
	if link := f.pendingWorker(); link != nil {
		return link.worker.Status
	}
	return f.engine.StatusPage
}

// KernelTime returns how long the frame's kernels and shaders have run so far.
func (f *Frame) KernelTime() time.Duration { return f.statusPage().Elapsed() }

// RunningKernel names the kernel or the shader that is running, for a message.
func (f *Frame) RunningKernel() string { return f.statusPage().RunningKernel() }

// Cancel ends the frame with that error, as far as that does no harm. It kills a worker, and ends shaders after the dispatch
// or the tile that is running. It leaves kernels in this process alone.
func (f *Frame) Cancel(reason error) {
	if f.shaders != nil {
		f.shaders.cancel(reason)
	} else if link := f.pendingWorker(); link != nil {
		link.worker.Stop(reason)
	}
}

// Stop ends the frame with that error. What Cancel cannot end counts as a fatal fault.
func (f *Frame) Stop(reason error) {
	switch {
	case f.shaders != nil:
		f.shaders.stop(reason, f.options.OnFatalFault)
	case f.pendingWorker() != nil:
		f.Cancel(reason)
	default:
		go f.options.OnFatalFault(reason)
	}
}

// watchProcess applies the timeout to kernels in this process, until the returned function is called.
func (f *Frame) watchProcess() (stop func()) {
	page := f.engine.StatusPage
	timeout := f.options.Timeout
	return page.WatchTimeout(timeout, func() { f.options.OnFatalFault(TimeoutError(page, timeout)) })
}

// watchWorker kills a worker that passes the timeout, until the returned function is called.
func (f *Frame) watchWorker(link *workerLink) (stop func()) {
	w := link.worker
	timeout := f.options.Timeout
	return w.Status.WatchTimeout(timeout, func() { w.Stop(TimeoutError(w.Status, timeout)) })
}

// TimeoutError names the kernel that has run past the limit.
func TimeoutError(page *child.StatusPage, limit time.Duration) error {
	return fmt.Errorf("%s has not ended in %v; look for a loop that cannot end, or raise --timeout", page.RunningKernel(), limit)
}
