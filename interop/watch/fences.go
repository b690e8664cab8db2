package watch

import (
	"maps"
	"time"
)

// unflushedFence is a GL fence whose context has not been flushed since the fence was made. A buffer swap soon flushes
// most fences, so an unflushed fence counts as a fault only if the process hangs.
type unflushedFence struct {
	context *glContext
	thread  uint64
	call    string    // the call that gave the fence to OpenCL on another thread, if any
	since   time.Time // the time of that call
}

func (p *process) onGLFlush(r *record) {
	maps.DeleteFunc(p.unflushed, func(_ handle, u *unflushedFence) bool { return u.context.handle == r.number(0) })
}

func (p *process) onBeforeFenceEvent(r *record) {
	if u := p.unflushed[r.number(0)]; u != nil && u.thread != r.thread {
		u.call = r.call
		u.since = time.Now()
	}
}

func (p *process) findUnflushedFences(orderly bool) {
	for _, u := range p.unflushed {
		if !orderly && u.call != "" && time.Since(u.since) > time.Second {
			p.addFinding("unflushed-fence", u.call, "a fence of glFenceSync",
				"another thread waited for it until the process was ended, and its context was never flushed")
		}
	}
}
