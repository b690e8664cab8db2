package watch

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

	"program":       (*process).onProgram,      // program, "source", "options", "folder", "extensions", "version"
	"build":         (*process).onBuild,        // "options"
	"kernel":        (*process).onKernel,       // kernel, program, number of parameters, "name", "parameters"
	"clone":         (*process).onClone,        // kernel, original
	"sampler":       (*process).onSampler,      // sampler, is normalised
	"argument":      (*process).onArgument,     // kernel, index, handle
	"before-launch": (*process).onBeforeLaunch, // kernel
	"launch":        (*process).onLaunch,       // ..., kernel
	// kernel, the kernel's limit, the device's limit, [global size], [local size], [required size], [limits by axis]
	"bad-work-size": (*process).onBadWorkSize,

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

func (p *process) apply(r *record) {
	if rule := rules[r.kind]; rule != nil {
		rule(p, r)
	}
	if r.start != 0 && p.trace != nil {
		p.traceCall(r)
	}
}
