package render

import (
	"runtime"
)

// SharedContextThread is a locked thread with a second GL context, for commands that take too long for the thread that draws the window.
//
// The two contexts share textures, buffers, samplers, programs and fences. They do not share vertex arrays, framebuffers or
// queries, so the work that makes one of those must also delete it.
type SharedContextThread struct {
	context SharedContext
	work    chan func()
	ended   chan struct{}
}

// SharedContext is a GL context that shares its objects with the caller's context, and is not current on any thread.
type SharedContext interface {
	MakeCurrent() // It is called on the new thread.
	Detach()      // It is called on the new thread.
	Destroy()     // It is called on the thread that calls SharedContextThread.Close.
}

// NewThread starts a thread, which then owns the context.
func NewThread(context SharedContext) *SharedContextThread {
	t := &SharedContextThread{context: context, work: make(chan func()), ended: make(chan struct{})}
	go t.run()
	return t
}

func (t *SharedContextThread) run() {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(t.ended)

	t.context.MakeCurrent()
	defer t.context.Detach()
	setDefaultState()
	for work := range t.work {
		work()
	}
}

// Do runs work on the thread, once the other context has passed the fence, and then frees the fence. It returns when the
// commands of work have finished, so the other context may use their results at once. It is safe on any goroutine.
func (t *SharedContextThread) Do(after *Fence, work func() error) error {
	result := make(chan error)
	t.work <- func() {
		err := after.Wait()
		after.Close()
		if err == nil {
			err = work()
		}
		Finish()
		result <- err
	}
	return <-result
}

// Close ends the thread and destroys its context. No call of Do may be under way. A nil thread may be closed.
func (t *SharedContextThread) Close() {
	if t != nil {
		close(t.work)
		<-t.ended
		t.context.Destroy()
	}
}
