package watch

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// handback is a queued release of a shared object.
type handback struct {
	gl   handle // the GL context that was current on its thread
	done bool
}

func (h *handback) settle() {
	if h != nil {
		h.done = true
	}
}

// handbacks are the releases that come before some command. A list is never changed, so events can share it.
type handbacks []*handback

func (l handbacks) with(more ...*handback) (all handbacks) {
	for _, h := range slices.Concat(l, more) {
		if !h.done {
			all = appendNew(all, h)
		}
	}
	return all
}

func (l handbacks) settle() {
	for _, h := range l {
		h.settle()
	}
}

// queue is taken to be in order, which can only hide a fault.
type queue struct {
	context *clContext
	behind  handbacks
	clock   deviceClock
}

type event struct {
	holders      int
	context      *clContext
	call, kernel string
	behind       handbacks
	fence        fence
}

func (p *process) onQueue(r *record) {
	p.queueCount++
	p.queues[r.number(0)] = &queue{context: p.contexts[r.number(1)], clock: deviceClock{track: fmt.Sprintf("%s, queue %d", r.text(0), p.queueCount)}}
}

// enqueue follows the order of a command, and its event.
func (p *process) enqueue(r *record, kernel string) *queue {
	q := p.queues[r.number(0)]
	p.checkFault(r)
	if q == nil || r.code != 0 {
		return nil
	}
	for _, h := range r.list(0) {
		if e := p.events[h]; e != nil {
			e.fence.pass()
			if len(e.behind) > 0 {
				q.behind = q.behind.with(e.behind...)
			}
		}
	}
	if h := r.number(1); h != 0 {
		p.events[h] = &event{holders: 1, context: q.context, call: r.call, kernel: kernel, behind: q.behind}
	}
	return q
}

func (p *process) onCommand(r *record) {
	if label := p.touched[r.thread]; label != "" && r.code == invalidOperation && p.emulated {
		p.miss(r.call+" on "+label, failure(r.code)+", which may be the emulation's limit and not the program's fault")
	}
	delete(p.touched, r.thread)
	if q := p.enqueue(r, ""); q != nil && r.number(2) != 0 {
		q.behind.settle()
		q.behind = nil
		clear(p.unflushed) // a wait has ended, so nothing hangs
	}
}

func (p *process) onEvent(r *record) {
	p.events[r.number(0)] = &event{holders: 1, call: r.call, fence: p.fences[r.number(1)]}
}

func (p *process) onWaited(r *record) {
	p.checkFault(r)
	clear(p.unflushed)
	for _, h := range r.list(0) {
		if e := p.events[h]; e != nil {
			e.fence.pass()
			e.behind.settle()
			continue
		}
		for _, q := range p.queues { // the event is an extension's, and may follow anything
			q.behind.settle()
		}
	}
}

// checkFault blames the first of the errors with which drivers tell of a kernel that faulted or ran too long.
func (p *process) checkFault(r *record) {
	const outOfResources, badQueue, nvidiaFault = -5, -36, -9999
	waits := r.what == "waited" || r.what == "command" && r.number(2) != 0
	if waits && !p.faulted && p.lastKernel != "" &&
		(r.code == outOfResources || r.code == nvidiaFault || r.code == badQueue && p.queues[r.number(0)] != nil) {
		p.faulted = true
		p.find("device-fault", r.call, "kernel "+p.lastKernel, failure(r.code)+", as after a kernel that faults or is stopped; this one was launched last")
	}
}

// findLeaks lets a program keep a few events to the end, unless it has freed their context and so meant to tidy up.
func (p *process) findLeaks(orderly bool) {
	const keptAtExit, inFlight = 3, 256
	allowed := inFlight
	if orderly {
		allowed = keptAtExit
	}
	counts := map[[2]string]int{}
	orphaned := map[[2]string]bool{}
	for _, e := range p.events {
		source := [2]string{e.call, e.kernel}
		counts[source]++
		orphaned[source] = orphaned[source] || orderly && e.context != nil && e.context.holders == 0
	}
	for _, source := range slices.SortedFunc(maps.Keys(counts), func(a, b [2]string) int { return cmp.Compare(a[0]+a[1], b[0]+b[1]) }) {
		if counts[source] <= allowed && !orphaned[source] {
			continue
		}
		object := "its events"
		if source[1] != "" {
			object = "the events of kernel " + source[1]
		}
		p.find("leaked-events", source[0], object, "they were never released").Count += counts[source] - 1
	}
}
