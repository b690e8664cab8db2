package watch

import (
	"slices"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/sys/trace"
)

// Report is what a run showed.
type Report struct {
	// Watched is false if the layer did not see the program's OpenCL. The lack of findings then means nothing.
	Watched   bool      `json:"watched"`
	Findings  []Finding `json:"findings"`
	Unchecked []Gap     `json:"not_checked"`
	Emulated  bool      `json:"emulated"`
	Devices   []string  `json:"devices"`
	Status    int       `json:"status"`           // the program's; 128 and the signal's number if one ended it
	Signal    string    `json:"signal,omitempty"` // such as SIGSEGV
}

// Passed reports whether the program was watched, ended well and gave no finding.
func (r Report) Passed() bool { return r.Watched && r.Status == 0 && len(r.Findings) == 0 }

// Finding is one fault. Its kind is one of those in docs/watch.md, and does not change between versions.
type Finding struct {
	Kind    string `json:"kind"`
	Call    string `json:"call"`
	Object  string `json:"object"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	Count   int    `json:"count"`
}

// Gap is something that could not be checked.
type Gap struct {
	What string `json:"what"`
	Why  string `json:"why"`
}

var fixes = map[string]string{
	"use-without-acquire":     "call clEnqueueAcquireGLObjects before the command, and clEnqueueReleaseGLObjects after it",
	"double-acquire":          "release the object before it is acquired again; one acquire holds for all queues of the context",
	"release-without-acquire": "pair each clEnqueueReleaseGLObjects with one clEnqueueAcquireGLObjects",
	"still-acquired":          "call clEnqueueReleaseGLObjects when the kernels are queued, on error paths too",
	"acquire-without-sync":    "call glFinish before the acquire, or give it an event from glFenceSync and clCreateEventFromGLsyncKHR; glFlush is not enough",
	"gl-use-without-sync":     "call clFinish, or clWaitForEvents on the release's event, before GL uses the object",
	"unflushed-fence":         "call glFlush after glFenceSync",
	"gl-use-while-acquired":   "call clEnqueueReleaseGLObjects before GL uses the object",
	"incomplete-texture":      "before sharing, give every face and level its storage, or set GL_TEXTURE_MIN_FILTER and GL_TEXTURE_MAG_FILTER to GL_NEAREST",
	"unshareable-format":      "use a format with one, two or four channels of equal size, such as GL_RGBA8",
	"respecified":             "release the cl_mem, give the object its new storage, and share it again; to change only the contents, use glTexSubImage2D or glBufferSubData",
	"deleted-while-shared":    "release the cl_mem before the GL object is deleted",
	"wrong-device":            "make the context on the device that clGetGLContextInfoKHR names for CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR; viewer doctor says which devices can share",
	"sharing-refused":         "check the call's context, flags, target, level and object; viewer doctor --full says what this driver shares",
	"wrong-image-access":      "use the function that fits the image, or give the image a format that fits the function",
	"srgb-write":              "write to a GL_RGBA8 texture and encode in the kernel, or to a float one",
	"wrong-argument":          "pass an image to an image parameter and a buffer to a pointer; a shared texture is an image",
	"normalised-sampler":      "use a sampler with CLK_NORMALIZED_COORDS_FALSE, or float coordinates from 0 to 1",
	"work-size":               "pass NULL as the local size; or pick one within the limits, round the global size up to it, and check bounds in the kernel",
	"leaked-events":           "call clReleaseEvent on each, or pass NULL where the event is not needed",
	"device-fault":            "check that kernel's indices and running time; later errors follow from this one, and the context must be made anew",
	"decimal-comma":           "print numbers in the C locale, or pass them as kernel arguments",
}

// ledger gathers what the rules find in all of a program's processes.
type ledger struct {
	emulate, emulated, watched, missed bool

	findings []*Finding
	byPlace  map[[3]string]*Finding
	gaps     []Gap
	devices  []string
	trace    *trace.Trace
}

// find counts a fault. Those of one kind, call and object are one finding.
func (l *ledger) find(kind, call, object, message string) *Finding {
	place := [3]string{kind, call, object}
	f := l.byPlace[place]
	if f == nil {
		if l.byPlace == nil {
			l.byPlace = map[[3]string]*Finding{}
		}
		f = &Finding{Kind: kind, Call: call, Object: object, Fix: fixes[kind]}
		l.byPlace[place] = f
		l.findings = append(l.findings, f)
	}
	f.Count++
	if f.Count == 1 {
		f.Message = message
	}
	return f
}

// probes are findings of refused calls. If the program goes on to succeed at the same thing, it was only asking.
type probes []*Finding

func (p *probes) withdraw() {
	for _, f := range *p {
		f.Count--
	}
	*p = nil
}

func (l *ledger) skip(what, why string) { l.gaps = appendNew(l.gaps, Gap{what, why}) }

// miss notes a gap so wide that the run does not count as watched.
func (l *ledger) miss(what, why string) {
	l.missed = true
	l.skip(what, why)
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func (l *ledger) report() Report {
	r := Report{Watched: l.watched && !l.missed, Emulated: l.emulated, Findings: []Finding{},
		Unchecked: append([]Gap{}, l.gaps...), Devices: append([]string{}, l.devices...)}
	for _, f := range l.findings {
		if f.Count > 0 {
			r.Findings = append(r.Findings, *f)
		}
	}
	return r
}

// failure is as "it failed with CL_INVALID_VALUE (-30)".
func failure(code int) string { return (&cl.Error{Call: "it", Code: code}).Error() }
