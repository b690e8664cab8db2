package watch

import (
	"maps"
	"time"
)

// unflushed is a fence that its context has not been told to start on. Most are soon flushed by a swap, so one is a fault only if the process hangs.
type unflushed struct {
	context *glContext
	thread  uint64
	call    string    // that has given it to OpenCL on another thread
	since   time.Time // then
}

func (p *process) onGLFlush(r *record) {
	maps.DeleteFunc(p.unflushed, func(_ handle, u *unflushed) bool { return u.context.handle == r.number(0) })
}

func (p *process) onFencing(r *record) {
	if u := p.unflushed[r.number(0)]; u != nil && u.thread != r.thread {
		u.call = r.call
		u.since = time.Now()
	}
}

func (p *process) findUnflushed(orderly bool) {
	for _, u := range p.unflushed {
		if !orderly && u.call != "" && time.Since(u.since) > time.Second {
			p.find("unflushed-fence", u.call, "a fence of glFenceSync", "another thread waited for it until the process was ended, and its context was never flushed")
		}
	}
}
