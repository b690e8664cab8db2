package watch

import (
	"fmt"
	"slices"
)

// shareGroup is GL contexts that have their names in common.
type shareGroup struct{ objects map[glName][]*shared }

type glName struct {
	group      *shareGroup
	kind, name uint64
}

type glContext struct {
	handle   handle
	group    *shareGroup
	seen     bool // the hooks saw it made
	finished int  // the time on the process's GL clock up to which its commands are known to be done

	follows map[*glContext]int // the times of other contexts that glWaitSync has put before its commands
}

type glCommand struct {
	call string
	time int
}

type fence struct {
	context *glContext
	time    int
}

func (f fence) pass() {
	if f.context != nil {
		f.context.finished = max(f.context.finished, f.time)
		f.context.passFollowed()
	}
}

// passFollowed takes any wait for a context to come after its calls of glWaitSync, which can only hide a fault.
func (c *glContext) passFollowed() {
	for other, time := range c.follows {
		delete(c.follows, other)
		fence{other, time}.pass()
	}
}

func (p *process) glContext(h handle) *glContext {
	if p.glContexts[h] == nil {
		p.glContexts[h] = &glContext{handle: h, group: &shareGroup{map[glName][]*shared{}}, follows: map[*glContext]int{}}
	}
	return p.glContexts[h]
}

func (p *process) onGLContext(r *record) {
	delete(p.glContexts, r.number(0))
	c := p.glContext(r.number(0))
	c.seen = true
	if r.number(1) != 0 {
		c.group = p.glContext(r.number(1)).group
	}
}

func (n glName) forget(s *shared) {
	if n.group == nil {
		return
	}
	n.group.objects[n] = slices.DeleteFunc(n.group.objects[n], func(o *shared) bool { return o == s })
	if len(n.group.objects[n]) == 0 {
		delete(n.group.objects, n)
	}
}

// named returns the context of a GL call, and the object that it names.
func (p *process) named(r *record) (*glContext, glName) {
	c := p.glContext(r.number(0))
	return c, glName{c.group, r.number(1), r.number(2)}
}

func (p *process) onGLStore(r *record) {
	c, name := p.named(r)
	for _, s := range c.group.objects[name] {
		s.spoiledBy = r.call
	}
}

func (p *process) onGLDelete(r *record) {
	c, name := p.named(r)
	for _, s := range c.group.objects[name] {
		s.spoiledBy = r.call
		s.deleted = true
	}
	delete(c.group.objects, name) // GL may give the name to a new object
}

func (p *process) onGLUse(r *record) {
	c, name := p.named(r)
	p.glClock++
	for _, s := range c.group.objects[name] {
		h := s.handback
		switch {
		case s.gated || s.level != r.number(3) || s.face != r.number(4):
			continue
		case s.acquired:
			p.find("gl-use-while-acquired", r.call, s.label, "GL uses it while OpenCL owns it")
			continue
		case h != nil && !h.done && (!s.context.implicit || h.gl != c.handle):
			p.find("gl-use-without-sync", r.call, s.label, "nothing has waited for its release, and "+s.context.whyExplicit("the release"))
		}
		if s.unfinished == nil {
			s.unfinished = map[*glContext]glCommand{}
		}
		s.unfinished[c] = glCommand{r.call, p.glClock}
	}
}

// checkGLFinished is for an acquire on a thread where that GL context is current.
func (p *process) checkGLFinished(s *shared, call string, current handle) {
	if s.context.implicit {
		p.glContext(current).passFollowed()
	}
	for c, use := range s.unfinished {
		if !s.gated && use.time > c.finished && (!s.context.implicit || current != c.handle) {
			p.find("acquire-without-sync", call, s.label,
				fmt.Sprintf("GL may still be at work on it (%s): no glFinish or fence came between, and %s", use.call, s.context.whyExplicit("the acquire")))
		}
	}
	clear(s.unfinished)
}

func (c *clContext) whyExplicit(call string) string {
	if c.implicit {
		return "that GL context was not current on the thread of " + call + ", so there is no implicit synchronisation"
	}
	return c.device + " lacks cl_khr_gl_event, so there is no implicit synchronisation"
}

func (p *process) onGLFinish(r *record) {
	fence{p.glContext(r.number(0)), p.glClock}.pass()
	p.onGLFlush(r)
}

func (p *process) onGLPassed(r *record) {
	p.fences[r.number(0)].pass()
	delete(p.unflushed, r.number(0))
}

func (p *process) onGLFollows(r *record) {
	c := p.glContext(r.number(0))
	f := p.fences[r.number(1)]
	c.follows[f.context] = max(c.follows[f.context], f.time)
}

func (p *process) onGLFinishAll(*record) {
	for _, c := range p.glContexts {
		c.finished = p.glClock
	}
}

func (p *process) onGLFence(r *record) {
	p.fences[r.number(1)] = fence{p.glContext(r.number(0)), p.glClock}
	p.unflushed[r.number(1)] = &unflushed{context: p.glContext(r.number(0)), thread: r.thread}
}
