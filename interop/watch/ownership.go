package watch

import (
	"fmt"
	"maps"
	"slices"
)

// memory is a buffer or an image.
type memory struct {
	refs    int // the program's references
	image   bool
	channel uint64 // an image's cl_channel_type
	srgb    bool
	shared  *sharedObject // the GL object of this memory, or of the buffer that it is a sub-buffer or an image of
	owner   bool          // the memory was made directly from the GL object
}

// sharedObject is the state of a GL object as it is shared through one cl_mem.
type sharedObject struct {
	context     *clContext
	name        glName
	level, face uint64
	label       string

	acquired        bool
	awaitsUserEvent bool                     // its last acquire waits for a user event or an extension's event
	lastRelease     *queuedRelease           // nil until the first release
	unfinished      map[*glContext]glCommand // GL's last use in each context since the last acquire
	invalidatedBy   string                   // the GL call that gave it new storage, or deleted it
	deleted         bool
}

func (p *process) onMemory(r *record) {
	m := &memory{refs: 1, image: r.number(2) != 0, channel: r.number(3), srgb: r.number(4) != 0}
	if parent := p.memories[r.number(1)]; parent != nil {
		m.shared = parent.shared
	}
	p.memories[r.number(0)] = m
}

func (p *process) dropMemory(h handle, call string) {
	m := p.memories[h]
	delete(p.memories, h)
	if !m.owner {
		return
	}
	if m.shared.acquired {
		p.addFinding("still-acquired", call, m.shared.label,
			"its cl_mem was freed while it was acquired, so GL never got it back")
	}
	m.shared.name.forget(m.shared)
}

// mayUse checks the storage of memory that OpenCL uses, and reports whether OpenCL owns the memory.
func (p *process) mayUse(m *memory) bool {
	if m == nil || m.shared == nil {
		return true
	}
	p.checkStorage(m.shared)
	return m.shared.acquired
}

func (c *collector) addUseWithoutAcquire(call, object string) {
	c.addFinding("use-without-acquire", call, object, "OpenCL uses it while GL owns it")
}

func (p *process) onBeforeCommand(r *record) {
	for _, h := range r.numbers {
		m := p.memories[h]
		if !p.mayUse(m) {
			p.addUseWithoutAcquire(r.call, m.shared.label)
		}
		if m != nil && m.shared != nil {
			p.commandObjects[r.thread] = m.shared.label
		}
	}
}

// onBeforeHandover checks an acquire or a release before the driver gets it, because the driver may never return.
func (p *process) onBeforeHandover(r *record) {
	acquire := r.number(0) != 0
	for _, h := range r.list(0) {
		m := p.memories[h]
		switch {
		case m == nil || m.shared == nil || m.shared.acquired != acquire:
		case acquire:
			p.addFinding("double-acquire", r.call, m.shared.label, "it is acquired already")
		default:
			p.addFinding("release-without-acquire", r.call, m.shared.label, "it is not acquired")
		}
	}
}

// checkStorage reports an object that GL has deleted or given new storage. It is called only when OpenCL uses the
// object, because those changes do no harm to a cl_mem that is only released afterwards.
func (p *process) checkStorage(s *sharedObject) {
	switch {
	case s.deleted:
		p.addFinding("deleted-while-shared", s.invalidatedBy, s.label, "it was deleted, and OpenCL went on to use it")
	case s.invalidatedBy != "":
		p.addFinding("respecified", s.invalidatedBy, s.label,
			"its storage was respecified while it was shared, and OpenCL went on to use the old cl_mem")
	default:
		return
	}
	s.invalidatedBy = ""
	s.deleted = false
}

// handoverObjects returns the objects of an acquire or a release. If the driver refused the call, and no other finding
// explains that, it reports the refusal.
func (p *process) handoverObjects(r *record, acquire bool) (objects []*sharedObject) {
	explained := false
	for _, h := range r.list(1) {
		if m := p.memories[h]; m != nil && m.shared != nil {
			objects = appendNew(objects, m.shared)
			explained = explained || m.shared.acquired == acquire || m.shared.invalidatedBy != ""
		}
	}

	switch {
	case r.code == 0 || explained || p.faulted || len(p.refusedObjects) > 0:
	case len(objects) == 0:
		p.addFinding("sharing-refused", r.call, "its list",
			failedWith(r.code)+": the list has no object that was made from GL")
	default:
		p.addFinding("sharing-refused", r.call, objects[0].label, failedWith(r.code))
	}
	return objects
}

func (p *process) onAcquire(r *record) {
	userControlled := func(h handle) bool { return p.events[h] == nil || p.events[h].call == "clCreateUserEvent" }
	awaitsUserEvent := r.code == 0 && slices.ContainsFunc(r.list(0), userControlled)
	p.enqueue(r, "")
	if awaitsUserEvent {
		p.addGap("GL's use of some objects", "their acquire waits for a user event, or an extension's")
	}

	for _, s := range p.handoverObjects(r, true) {
		p.checkStorage(s)
		if r.code == 0 {
			s.awaitsUserEvent = awaitsUserEvent
			p.checkGLFinished(s, r.call, r.number(2))
			s.acquired = true
			s.lastRelease.markDone()
		}
	}
}

func (p *process) onReleaseToGL(r *record) {
	q := p.queues[r.number(0)]
	for _, s := range p.handoverObjects(r, false) {
		if !s.acquired {
			continue
		}
		p.checkStorage(s)
		if r.code != 0 {
			continue
		}
		s.acquired = false
		s.lastRelease = &queuedRelease{gl: r.number(2), done: q == nil}
		if q != nil {
			q.releases = q.releases.with(s.lastRelease)
		}
	}
	p.enqueue(r, "")
}

// findStillAcquired reports the objects that are still acquired when the process ends.
func (p *process) findStillAcquired(orderly bool) {
	var labels []string
	for m := range maps.Values(p.memories) {
		if m.owner && m.shared.acquired {
			labels = append(labels, m.shared.label)
		}
	}
	slices.Sort(labels)

	if len(labels) > 0 && !orderly {
		p.addGap(fmt.Sprintf("whether %s would have been released", labels[0]),
			p.label()+" was cut short while it was acquired")
		return
	}
	for _, label := range labels {
		p.addFinding("still-acquired", "clEnqueueAcquireGLObjects", label, "it was still acquired at exit")
	}
}
