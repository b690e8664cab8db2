package watch

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// queuedRelease is a release of a shared object to GL that has been queued.
type queuedRelease struct {
	gl   handle // the GL context that was current on the releasing thread
	done bool   // the program has waited for it
}

func (q *queuedRelease) markDone() {
	if q != nil {
		q.done = true
	}
}

// releaseList has the unfinished releases that come before some command. A list is never modified, so events can
// share it.
type releaseList []*queuedRelease

// with returns a new list with more releases added, and without those that are done.
func (l releaseList) with(more ...*queuedRelease) (all releaseList) {
	for _, release := range slices.Concat(l, more) {
		if !release.done {
			all = appendNew(all, release)
		}
	}
	return all
}

func (l releaseList) markDone() {
	for _, release := range l {
		release.markDone()
	}
}

// queue is an OpenCL command queue. It is assumed to be in order, which may hide a fault but cannot invent one.
type queue struct {
	context  *clContext
	releases releaseList // the releases that come before the next command
	clock    deviceClock
}

// event is an OpenCL event that the program holds.
type event struct {
	refs         int // the program's references
	context      *clContext
	call, kernel string      // the call that made the event, and the kernel if that was a launch
	releases     releaseList // the releases that are done once the event is
	fence        fence       // the GL fence that the event was made from, if any
}

func (p *process) onQueue(r *record) {
	p.queueCount++
	track := fmt.Sprintf("%s, queue %d", r.text(0), p.queueCount)
	p.queues[r.number(0)] = &queue{context: p.contexts[r.number(1)], clock: deviceClock{track: track}}
}

// enqueue tracks what a command waits for, and the event that it returns. It returns the command's queue, or nil if
// the call failed or the queue is unknown.
func (p *process) enqueue(r *record, kernel string) *queue {
	q := p.queues[r.number(0)]
	p.checkFault(r)
	if q == nil || r.code != 0 {
		return nil
	}

	for _, h := range r.list(0) {
		if e := p.events[h]; e != nil {
			e.fence.markDone()
			if len(e.releases) > 0 {
				q.releases = q.releases.with(e.releases...)
			}
		}
	}
	if h := r.number(1); h != 0 {
		p.events[h] = &event{refs: 1, context: q.context, call: r.call, kernel: kernel, releases: q.releases}
	}
	return q
}

func (p *process) onCommand(r *record) {
	if label := p.commandObjects[r.thread]; label != "" && r.code == invalidOperation && p.emulated {
		p.addFatalGap(r.call+" on "+label,
			failedWith(r.code)+", which may be the emulation's limit and not the program's fault")
	}
	delete(p.commandObjects, r.thread)

	q := p.enqueue(r, "")
	blocking := r.number(2) != 0
	if q != nil && blocking {
		q.releases.markDone()
		q.releases = nil
		clear(p.unflushed) // a wait has returned, so the process is not hanging
	}
}

func (p *process) onEvent(r *record) {
	p.events[r.number(0)] = &event{refs: 1, call: r.call, fence: p.fences[r.number(1)]}
}

func (p *process) onWaited(r *record) {
	p.checkFault(r)
	clear(p.unflushed)
	for _, h := range r.list(0) {
		if e := p.events[h]; e != nil {
			e.fence.markDone()
			e.releases.markDone()
			continue
		}
		for _, q := range p.queues { // the event comes from an extension, and may follow any command
			q.releases.markDone()
		}
	}
}

// checkFault reports the first of the errors with which drivers signal that a kernel faulted or ran too long.
func (p *process) checkFault(r *record) {
	const (
		outOfResources = -5
		badQueue       = -36
		nvidiaFault    = -9999
	)
	waits := r.kind == "waited" || r.kind == "command" && r.number(2) != 0
	faultCode := r.code == outOfResources || r.code == nvidiaFault || r.code == badQueue && p.queues[r.number(0)] != nil
	if waits && faultCode && !p.faulted && p.lastKernel != "" {
		p.faulted = true
		p.addFinding("device-fault", r.call, "kernel "+p.lastKernel,
			failedWith(r.code)+", as after a kernel that faults or is stopped; this one was launched last")
	}
}

// findLeakedEvents reports events that were never released. A program may keep a few events to the end, unless it has
// released their context, which shows that it meant to clean up.
func (p *process) findLeakedEvents(orderly bool) {
	const keptAtExit, inFlight = 3, 256
	allowed := inFlight
	if orderly {
		allowed = keptAtExit
	}

	type origin struct{ call, kernel string }
	counts := map[origin]int{}
	orphaned := map[origin]bool{}
	for _, e := range p.events {
		source := origin{e.call, e.kernel}
		counts[source]++
		orphaned[source] = orphaned[source] || orderly && e.context != nil && e.context.refs == 0
	}

	byName := func(a, b origin) int { return cmp.Compare(a.call+a.kernel, b.call+b.kernel) }
	for _, source := range slices.SortedFunc(maps.Keys(counts), byName) {
		if counts[source] <= allowed && !orphaned[source] {
			continue
		}
		object := "its events"
		if source.kernel != "" {
			object = "the events of kernel " + source.kernel
		}
		finding := p.addFinding("leaked-events", source.call, object, "they were never released")
		finding.Count += counts[source] - 1
	}
}
