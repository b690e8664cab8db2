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
	// Timeout limits the time of the frame's kernels. Zero means no limit.
	Timeout time.Duration
	// OnFatalFault is called on another goroutine if a kernel in this process faults or passes the timeout.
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
	f.start(w, func() { f.engine.beginFrame(w, step, goal) })
}

// start runs a frame whose tasks begin chooses.
func (f *Frame) start(w *workspace.Workspace, begin func()) {
	e := f.engine
	f.started = time.Now()
	if err := e.prepareBackResult(); err != nil {
		f.options.OnDone(err)
		return
	}
	begin()
	f.values = new(e.frame.values.Clone())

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
		f.engine.swapResults()
	}
	f.options.OnDone(f.err)
}

func (f *Frame) waitInBackground() {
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

// InWorker reports whether a worker is running the frame. Such a frame can be stopped without harm.
func (f *Frame) InWorker() bool { return f.pendingWorker() != nil }

// statusPage returns the page of the process that is running the frame.
func (f *Frame) statusPage() *child.StatusPage {
	if link := f.pendingWorker(); link != nil {
		return link.worker.Status
	}
	return f.engine.StatusPage
}

// KernelTime returns how long the frame's kernels have run so far.
func (f *Frame) KernelTime() time.Duration { return f.statusPage().Elapsed() }

// RunningKernel names the kernel that is running, for a message.
func (f *Frame) RunningKernel() string { return f.statusPage().RunningKernel() }

// Stop ends the frame with that error. A kernel in this process cannot be stopped, so there it counts as a fatal fault.
func (f *Frame) Stop(reason error) {
	if link := f.pendingWorker(); link != nil {
		link.worker.Stop(reason)
	} else {
		go f.options.OnFatalFault(reason)
	}
}

// watchProcess applies the timeout to kernels or shaders in this process, until the returned function is called.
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
