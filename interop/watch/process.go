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
	touched         map[uint64]string            // by thread, the shared object of the command that is under way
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
		touched:        map[uint64]string{},
		refusedObjects: map[glName]tentativeFindings{},
	}
}

func (p *process) label() string { return cmp.Or(p.name, fmt.Sprint("process ", p.pid)) }

// rules has the handler for each kind of record. The comments list a record's fields in the order that the layer
// writes them: numbers, then [lists], then "texts". Every queued command starts with its queue, its event and its
// [wait list], written here as "...".
var rules = map[string]func(*process, *record){
	"layer":    (*process).onLayer,   // "program name"
	"no-layer": (*process).onNoLayer, // "program name"
	"exit":     (*process).onExit,
	"retain":   (*process).onRetain,  // handle
	"release":  (*process).onRelease, // handle

	// context, GL context, EGL display, GLX display, emulated, GL runs elsewhere,
	// "device", "extensions", "GL's device", "GL's renderer"
	"context": (*process).onContext,
	// context, current GL context, target, name, level, fault, format, "target", "reason for the fault"
	"before-share":    (*process).onBeforeShare,
	"shared":          (*process).onShared,         // memory
	"memory":          (*process).onMemory,         // memory, parent, is an image, channel type, is sRGB
	"before-handover": (*process).onBeforeHandover, // is an acquire, [memories]
	"acquire":         (*process).onAcquire,        // ..., current GL context, [memories]
	"release-to-gl":   (*process).onReleaseToGL,    // ..., current GL context, [memories]
	"before-command":  (*process).onBeforeCommand,  // memory, memory

	"queue":              (*process).onQueue,            // queue, context, "device"
	"command":            (*process).onCommand,          // ..., blocks
	"event":              (*process).onEvent,            // event, GL fence
	"waited":             (*process).onWaited,           // [events]
	"ran":                (*process).onRan,              // queue, call entered, call returned, queued, started, ended
	"before-fence-event": (*process).onBeforeFenceEvent, // GL fence

	"program":       (*process).onProgram,      // program, "source", "options"
	"build":         (*process).onBuild,        // "options"
	"kernel":        (*process).onKernel,       // kernel, program, number of parameters, "name", "parameters"
	"clone":         (*process).onClone,        // kernel, original
	"sampler":       (*process).onSampler,      // sampler, is normalised
	"argument":      (*process).onArgument,     // kernel, index, handle
	"before-launch": (*process).onBeforeLaunch, // kernel
	"launch":        (*process).onLaunch,       // ..., kernel
	"bad-work-size": (*process).onBadWorkSize,  // kernel, its limit, device's limit, [global], [local], [required], [axis limits]

	"gl-context":        (*process).onGLContext, // context, the context that it shares with
	"gl-use":            (*process).onGLUse,     // context, kind, name, level, face
	"gl-store":          (*process).onGLStore,   // context, kind, name
	"gl-delete":         (*process).onGLDelete,  // context, kind, name
	"gl-flush":          (*process).onGLFlush,   // context
	"gl-finish":         (*process).onGLFinish,  // context
	"gl-finish-all":     (*process).onGLFinishAll,
	"gl-fence":          (*process).onGLFence,         // context, fence
	"gl-fence-signaled": (*process).onGLFenceSignaled, // fence
	"gl-wait-sync":      (*process).onGLWaitSync,      // context, fence
	"draws-skipped":     (*process).onDrawsSkipped,    // the number of draws that were inspected
	"hook-exhausted":    (*process).onHookExhausted,
}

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

func (p *process) apply(r *record) {
	if rule := rules[r.kind]; rule != nil {
		rule(p, r)
	}
	if r.start != 0 && p.trace != nil {
		p.traceCall(r)
	}
}

// countReference tracks the program's own references. A driver's count is no use, because it includes the driver's.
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
			"its OpenCL loader did not load the layer: it ignores OPENCL_LAYERS, or that was cleared; use ocl-icd 2.3 or later")
	}

	for _, a := range p.attempts {
		p.explainRefusedObject(a, "the process ended in this call", 0)
	}
	p.findStillAcquired(orderly)
	p.findLeakedEvents(orderly)
	p.findUnflushedFences(orderly)
}
