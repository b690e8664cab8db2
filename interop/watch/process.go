package watch

import (
	"cmp"
	"fmt"
)

// handle is an address in the watched process. Drivers use one again once its object is gone.
type handle = uint64

// process is what the rules know of one process.
type process struct {
	*ledger
	pid                        int
	name                       string
	layered, unlayered, exited bool
	noPlatform                 bool

	contexts map[handle]*clContext
	queues   map[handle]*queue
	memories map[handle]*memory
	events   map[handle]*event
	programs map[handle]*program
	kernels  map[handle]*kernel
	samplers map[handle]bool // whether it takes normalised coordinates

	glContexts map[handle]*glContext
	fences     map[handle]fence
	unflushed  map[handle]*unflushed
	glClock    int // counts GL's uses of shared objects

	attempts        map[uint64]*attempt // to share an object, by thread
	touched         map[uint64]string   // by thread, the shared object of the command that is under way
	refusedContexts probes
	refusedObjects  map[glName]probes
	lastKernel      string
	faulted         bool
	queueCount      int
}

func newProcess(l *ledger, pid int) *process {
	return &process{ledger: l, pid: pid, contexts: map[handle]*clContext{}, queues: map[handle]*queue{}, memories: map[handle]*memory{},
		events: map[handle]*event{}, programs: map[handle]*program{}, kernels: map[handle]*kernel{}, samplers: map[handle]bool{},
		glContexts: map[handle]*glContext{}, fences: map[handle]fence{}, attempts: map[uint64]*attempt{}, refusedObjects: map[glName]probes{},
		unflushed: map[handle]*unflushed{}, touched: map[uint64]string{}}
}

func (p *process) label() string { return cmp.Or(p.name, fmt.Sprint("process ", p.pid)) }

var rules = map[string]func(*process, *record){
	"layer": func(p *process, r *record) { p.layered, p.watched, p.name = true, true, r.text(0) },
	"no-layer": func(p *process, r *record) {
		p.unlayered, p.noPlatform, p.name = true, r.code != 0, r.text(0)
	},
	"exit":    func(p *process, _ *record) { p.exited = true },
	"retain":  func(p *process, r *record) { p.hold(r, 1) },
	"release": func(p *process, r *record) { p.hold(r, -1) },

	"context": (*process).onContext, "sharing": (*process).onAttempt, "shared": (*process).onShared,
	"memory": (*process).onMemory, "acquire": (*process).onAcquire, "handback": (*process).onHandback,
	"touching": (*process).onTouching, "handing": (*process).onHanding,
	"queue": (*process).onQueue, "command": (*process).onCommand, "event": (*process).onEvent, "waited": (*process).onWaited,
	"ran": (*process).onRan,

	"program": (*process).onProgram, "build": (*process).onBuild, "kernel": (*process).onKernel, "clone": (*process).onClone,
	"sampler":  func(p *process, r *record) { p.samplers[r.number(0)] = r.number(1) != 0 },
	"argument": (*process).onArgument, "launching": (*process).onLaunching, "launch": (*process).onLaunch, "misfit": (*process).onMisfit,

	"gl-context": (*process).onGLContext, "gl-use": (*process).onGLUse, "gl-store": (*process).onGLStore, "gl-delete": (*process).onGLDelete,
	"gl-finish": (*process).onGLFinish, "gl-fence": (*process).onGLFence, "gl-passed": (*process).onGLPassed,
	"gl-finish-all": (*process).onGLFinishAll, "gl-flush": (*process).onGLFlush, "gl-follows": (*process).onGLFollows, "fencing": (*process).onFencing,
	"gl-skips": func(p *process, r *record) {
		p.skip("what some draws use", fmt.Sprintf("only the first %d after each acquire or release are looked at", r.number(0)))
	},
	"gl-blind": func(p *process, r *record) {
		p.skip("some calls of "+r.call, "the program has found more versions of that function than the hooks can follow")
	},
}

func (p *process) apply(r *record) {
	if rule := rules[r.what]; rule != nil {
		rule(p, r)
	}
	if r.start != 0 && p.trace != nil {
		p.traceCall(r)
	}
}

// hold follows the program's own references, since drivers' counts include theirs.
func (p *process) hold(r *record, change int) {
	h := r.number(0)
	switch r.call {
	case "clRetainEvent", "clReleaseEvent":
		if e := p.events[h]; e != nil {
			e.holders += change
			if e.holders == 0 {
				delete(p.events, h)
			}
		}
	case "clRetainContext", "clReleaseContext":
		if c := p.contexts[h]; c != nil {
			c.holders += change
		}
	default:
		if m := p.memories[h]; m != nil {
			m.holders += change
			if m.holders == 0 {
				p.dropMemory(h, r.call)
			}
		}
	}
}

// end applies the rules that need the whole run. A process that was cut short had no chance to tidy up.
func (p *process) end(orderly bool) {
	orderly = orderly || p.exited
	switch {
	case p.layered || !p.unlayered:
	case p.noPlatform:
		p.miss("all of "+p.label(), "its OpenCL loader found no driver; viewer doctor says what to install")
	default:
		p.miss("all of "+p.label(), "its OpenCL loader did not load the layer: it ignores OPENCL_LAYERS, or that was cleared; use ocl-icd 2.3 or later")
	}
	for _, a := range p.attempts {
		p.judge(a, "the process ended in this call", 0)
	}
	p.findAcquired(orderly)
	p.findLeaks(orderly)
	p.findUnflushed(orderly)
}
