package watch

import (
	"fmt"
	"maps"
	"slices"
)

// memory is a buffer or an image.
type memory struct {
	holders int
	image   bool
	channel uint64 // an image's cl_channel_type
	srgb    bool
	shared  *shared // its own, or that of the buffer that it is a part or a view of
	owner   bool    // it is its own
}

// shared is a GL object as one cl_mem has it.
type shared struct {
	context     *clContext
	name        glName
	level, face uint64
	label       string

	acquired   bool
	gated      bool                     // its last acquire takes effect at a time that the program chooses
	handback   *handback                // the last release
	unfinished map[*glContext]glCommand // GL's last use in each context since the last acquire
	spoiledBy  string                   // the GL call that gave it new storage, or deleted it
	deleted    bool
}

func (p *process) onMemory(r *record) {
	m := &memory{holders: 1, image: r.number(2) != 0, channel: r.number(3), srgb: r.number(4) != 0}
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
		p.find("still-acquired", call, m.shared.label, "its cl_mem was freed while it was acquired, so GL never got it back")
	}
	m.shared.name.forget(m.shared)
}

// use checks that OpenCL may touch the memory. The place is where a kernel gets it.
func (p *process) use(m *memory, call string, place func() string) {
	if m == nil || m.shared == nil {
		return
	}
	p.checkStorage(m.shared)
	if !m.shared.acquired {
		p.find("use-without-acquire", call, m.shared.label+place(), "OpenCL uses it while GL owns it")
	}
}

func (p *process) onTouching(r *record) {
	for _, h := range r.numbers {
		m := p.memories[h]
		p.use(m, r.call, func() string { return "" })
		if m != nil && m.shared != nil {
			p.touched[r.thread] = m.shared.label
		}
	}
}

func (p *process) onHanding(r *record) {
	acquire := r.number(0) != 0
	for _, h := range r.list(0) {
		m := p.memories[h]
		switch {
		case m == nil || m.shared == nil || m.shared.acquired != acquire:
		case acquire:
			p.find("double-acquire", r.call, m.shared.label, "it is acquired already")
		default:
			p.find("release-without-acquire", r.call, m.shared.label, "it is not acquired")
		}
	}
}

// checkStorage waits for a use, since new storage does no harm to a cl_mem that is only freed afterwards.
func (p *process) checkStorage(s *shared) {
	switch {
	case s.deleted:
		p.find("deleted-while-shared", s.spoiledBy, s.label, "it was deleted, and OpenCL went on to use it")
	case s.spoiledBy != "":
		p.find("respecified", s.spoiledBy, s.label, "its storage was respecified while it was shared, and OpenCL went on to use the old cl_mem")
	default:
		return
	}
	s.spoiledBy = ""
	s.deleted = false
}

// handedOver returns the objects of an acquire or a release, and reports a refusal that ownership does not explain.
func (p *process) handedOver(r *record, acquire bool) (objects []*shared) {
	explained := false
	for _, h := range r.list(1) {
		if m := p.memories[h]; m != nil && m.shared != nil {
			objects = appendNew(objects, m.shared)
			explained = explained || m.shared.acquired == acquire || m.shared.spoiledBy != ""
		}
	}
	switch {
	case r.code == 0 || explained || p.faulted || len(p.refusedObjects) > 0:
	case len(objects) == 0:
		p.find("sharing-refused", r.call, "its list", failure(r.code)+": the list has no object that was made from GL")
	default:
		p.find("sharing-refused", r.call, objects[0].label, failure(r.code))
	}
	return objects
}

func (p *process) onAcquire(r *record) {
	gated := r.code == 0 && slices.ContainsFunc(r.list(0), func(h handle) bool { return p.events[h] == nil || p.events[h].call == "clCreateUserEvent" })
	p.enqueue(r, "")
	if gated {
		p.skip("GL's use of some objects", "their acquire waits for a user event, or an extension's")
	}
	for _, s := range p.handedOver(r, true) {
		p.checkStorage(s)
		if r.code == 0 {
			s.gated = gated
			p.checkGLFinished(s, r.call, r.number(2))
			s.acquired = true
			s.handback.settle()
		}
	}
}

func (p *process) onHandback(r *record) {
	q := p.queues[r.number(0)]
	for _, s := range p.handedOver(r, false) {
		if !s.acquired {
			continue
		}
		p.checkStorage(s)
		if r.code != 0 {
			continue
		}
		s.acquired, s.handback = false, &handback{gl: r.number(2), done: q == nil}
		if q != nil {
			q.behind = q.behind.with(s.handback)
		}
	}
	p.enqueue(r, "")
}

func (p *process) findAcquired(orderly bool) {
	var labels []string
	for m := range maps.Values(p.memories) {
		if m.owner && m.shared.acquired {
			labels = append(labels, m.shared.label)
		}
	}
	slices.Sort(labels)
	if len(labels) > 0 && !orderly {
		p.skip(fmt.Sprintf("whether %s would have been released", labels[0]), p.label()+" was cut short while it was acquired")
		return
	}
	for _, label := range labels {
		p.find("still-acquired", "clEnqueueAcquireGLObjects", label, "it was still acquired at exit")
	}
}
