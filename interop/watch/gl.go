package watch

import (
	"fmt"
	"slices"
)

// shareGroup is a set of GL contexts that share their object names.
type shareGroup struct{ objects map[glName][]*sharedObject }

// glName identifies a GL object. The kind is glTexture, glBuffer or glRenderbuffer.
type glName struct {
	group      *shareGroup
	kind, name uint64
}

// glContext is what the rules know about a GL context.
type glContext struct {
	handle   handle
	group    *shareGroup
	seen     bool // the hooks saw the context being made
	finished int  // its commands are known to be done up to this time on the process's GL clock

	// waitsFor has the other contexts that this context waits for with glWaitSync, and the time of the latest such fence.
	waitsFor map[*glContext]int
}

// glCommand is a use of a shared object by GL, at a time on the process's GL clock.
type glCommand struct {
	call string
	time int
}

// fence is a point in the commands of a GL context.
type fence struct {
	context *glContext
	time    int
}

// markDone records that all commands before the fence have finished.
func (f fence) markDone() {
	if f.context != nil {
		f.context.finished = max(f.context.finished, f.time)
		f.context.markAwaitedDone()
	}
}

// markAwaitedDone marks as done the fences that this context waits for with glWaitSync. Any wait for a context is
// assumed to come after its calls of glWaitSync, which may hide a fault but cannot invent one.
func (c *glContext) markAwaitedDone() {
	for other, time := range c.waitsFor {
		delete(c.waitsFor, other)
		fence{other, time}.markDone()
	}
}

// glContext returns the context with the handle, and adds it if it is new.
func (p *process) glContext(h handle) *glContext {
	if p.glContexts[h] == nil {
		group := &shareGroup{map[glName][]*sharedObject{}}
		p.glContexts[h] = &glContext{handle: h, group: group, waitsFor: map[*glContext]int{}}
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

// forget removes a shared object from those that are made from this GL object.
func (n glName) forget(s *sharedObject) {
	if n.group == nil {
		return
	}
	n.group.objects[n] = slices.DeleteFunc(n.group.objects[n], func(o *sharedObject) bool { return o == s })
	if len(n.group.objects[n]) == 0 {
		delete(n.group.objects, n)
	}
}

// glObjectOf returns the context of a GL call, and the object that the call names.
func (p *process) glObjectOf(r *record) (*glContext, glName) {
	c := p.glContext(r.number(0))
	return c, glName{c.group, r.number(1), r.number(2)}
}

func (p *process) onGLStore(r *record) {
	c, name := p.glObjectOf(r)
	for _, s := range c.group.objects[name] {
		s.invalidatedBy = r.call
	}
}

func (p *process) onGLDelete(r *record) {
	c, name := p.glObjectOf(r)
	for _, s := range c.group.objects[name] {
		s.invalidatedBy = r.call
		s.deleted = true
	}
	delete(c.group.objects, name) // GL may give the name to a new object
}

func (p *process) onGLUse(r *record) {
	c, name := p.glObjectOf(r)
	p.glClock++
	for _, s := range c.group.objects[name] {
		release := s.lastRelease
		switch {
		case s.awaitsUserEvent || s.level != r.number(3) || s.face != r.number(4):
			continue
		case s.acquired:
			p.addFinding("gl-use-while-acquired", r.call, s.label, "GL uses it while OpenCL owns it")
			continue
		case release != nil && !release.done && (!s.context.implicitSync || release.gl != c.handle):
			p.addFinding("gl-use-without-sync", r.call, s.label,
				"nothing has waited for its release, and "+s.context.whyNoImplicitSync("the release"))
		}
		if s.unfinished == nil {
			s.unfinished = map[*glContext]glCommand{}
		}
		s.unfinished[c] = glCommand{r.call, p.glClock}
	}
}

// checkGLFinished reports an acquire of an object that GL may still be using. The current handle is the GL context of
// the acquiring thread.
func (p *process) checkGLFinished(s *sharedObject, call string, current handle) {
	if s.context.implicitSync {
		p.glContext(current).markAwaitedDone()
	}
	for c, use := range s.unfinished {
		implicit := s.context.implicitSync && current == c.handle
		if !s.awaitsUserEvent && use.time > c.finished && !implicit {
			message := fmt.Sprintf("GL may still be at work on it (%s): no glFinish or fence came between, and %s",
				use.call, s.context.whyNoImplicitSync("the acquire"))
			p.addFinding("acquire-without-sync", call, s.label, message)
		}
	}
	clear(s.unfinished)
}

// whyNoImplicitSync explains why the driver did not synchronise a call by itself.
func (c *clContext) whyNoImplicitSync(call string) string {
	if c.implicitSync {
		return "that GL context was not current on the thread of " + call + ", so there is no implicit synchronisation"
	}
	return c.device + " lacks cl_khr_gl_event, so there is no implicit synchronisation"
}

func (p *process) onGLFinish(r *record) {
	fence{p.glContext(r.number(0)), p.glClock}.markDone()
	p.onGLFlush(r)
}

func (p *process) onGLFenceSignaled(r *record) {
	p.fences[r.number(0)].markDone()
	delete(p.unflushed, r.number(0))
}

func (p *process) onGLWaitSync(r *record) {
	c := p.glContext(r.number(0))
	f := p.fences[r.number(1)]
	c.waitsFor[f.context] = max(c.waitsFor[f.context], f.time)
}

func (p *process) onGLFinishAll(*record) {
	for _, c := range p.glContexts {
		c.finished = p.glClock
	}
}

func (p *process) onGLFence(r *record) {
	p.fences[r.number(1)] = fence{p.glContext(r.number(0)), p.glClock}
	p.unflushed[r.number(1)] = &unflushedFence{context: p.glContext(r.number(0)), thread: r.thread}
}

func (p *process) onDrawsSkipped(r *record) {
	p.addGap("what some draws use",
		fmt.Sprintf("only the first %d after each acquire or release are looked at", r.number(0)))
}

func (p *process) onHookExhausted(r *record) {
	p.addGap("some calls of "+r.call, "the program has found more versions of that function than the hooks can follow")
}
