package watch

import (
	"cmp"
	"fmt"
)

// handle is an address in the watched process. Drivers reuse an address once its object is gone.
type handle = uint64

// process is what the rules know about one watched process.
type process struct {
	*collector
	pid          int
	name         string
	layerLoaded  bool // the loader has loaded the watcher layer
	layerMissing bool // the program called OpenCL, and the layer was not loaded
	noPlatform   bool // the loader found no driver
	exited       bool

	contexts map[handle]*clContext
	queues   map[handle]*queue
	memories map[handle]*memory
	events   map[handle]*event
	programs map[handle]*program
	kernels  map[handle]*kernel
	samplers map[handle]bool // whether each sampler takes normalised coordinates

	glContexts map[handle]*glContext
	fences     map[handle]fence
	unflushed  map[handle]*unflushedFence
	glClock    int // advances with each use of an object by GL

	attempts        map[uint64]*shareAttempt     // by thread, the call that is sharing an object
	commandObjects  map[uint64]string            // by thread, the shared object of the command that is under way
	refusedContexts tentativeFindings            // the failed attempts to make a context that shares with GL
	refusedObjects  map[glName]tentativeFindings // the failed attempts to share each object
	lastKernel      string                       // the name of the kernel that was launched last
	faulted         bool                         // a device fault has been reported
	queueCount      int
}

func newProcess(c *collector, pid int) *process {
	return &process{
		collector:      c,
		pid:            pid,
		contexts:       map[handle]*clContext{},
		queues:         map[handle]*queue{},
		memories:       map[handle]*memory{},
		events:         map[handle]*event{},
		programs:       map[handle]*program{},
		kernels:        map[handle]*kernel{},
		samplers:       map[handle]bool{},
		glContexts:     map[handle]*glContext{},
		fences:         map[handle]fence{},
		unflushed:      map[handle]*unflushedFence{},
		attempts:       map[uint64]*shareAttempt{},
		commandObjects: map[uint64]string{},
		refusedObjects: map[glName]tentativeFindings{},
	}
}

func (p *process) label() string { return cmp.Or(p.name, fmt.Sprint("process ", p.pid)) }

func (p *process) onLayer(r *record) {
	p.layerLoaded = true
	p.watched = true
	p.name = r.text(0)
}

func (p *process) onNoLayer(r *record) {
	p.layerMissing = true
	p.noPlatform = r.code != 0
	p.name = r.text(0)
}

func (p *process) onExit(*record)      { p.exited = true }
func (p *process) onRetain(r *record)  { p.countReference(r, 1) }
func (p *process) onRelease(r *record) { p.countReference(r, -1) }

// countReference tracks the program's own references. OpenCL's reference count would include the driver's own as well.
func (p *process) countReference(r *record, change int) {
	h := r.number(0)
	switch r.call {
	case "clRetainEvent", "clReleaseEvent":
		if e := p.events[h]; e != nil {
			e.refs += change
			if e.refs == 0 {
				delete(p.events, h)
			}
		}
	case "clRetainContext", "clReleaseContext":
		if c := p.contexts[h]; c != nil {
			c.refs += change
		}
	default:
		if m := p.memories[h]; m != nil {
			m.refs += change
			if m.refs == 0 {
				p.dropMemory(h, r.call)
			}
		}
	}
}

// end applies the rules that need the whole run. A process that did not end in an orderly way had no chance to clean
// up, so it is not blamed for what it still held.
func (p *process) end(orderly bool) {
	orderly = orderly || p.exited
	switch {
	case p.layerLoaded || !p.layerMissing:
	case p.noPlatform:
		p.addFatalGap("all of "+p.label(), "its OpenCL loader found no driver; viewer doctor says what to install")
	default:
		p.addFatalGap("all of "+p.label(),
			"its OpenCL loader did not load the layer: it ignores OPENCL_LAYERS, or that was cleared; "+
				"use ocl-icd 2.3 or later")
	}

	for _, a := range p.attempts {
		p.explainRefusedObject(a, "the process ended in this call", 0)
	}
	p.findStillAcquired(orderly)
	p.findLeakedEvents(orderly)
	p.findUnflushedFences(orderly)
}
