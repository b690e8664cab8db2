package watch

import (
	"slices"

	"example.com/kernelscope/compute/cl"
	"example.com/kernelscope/internal/sys/trace"
)

// fixes has the advice for each kind of finding.
var fixes = map[string]string{
	"use-without-acquire": "call clEnqueueAcquireGLObjects before the command, and clEnqueueReleaseGLObjects after it",
	"double-acquire": "release the object before it is acquired again; " +
		"one acquire holds for all queues of the context",
	"release-without-acquire": "pair each clEnqueueReleaseGLObjects with one clEnqueueAcquireGLObjects",
	"still-acquired":          "call clEnqueueReleaseGLObjects when the kernels are queued, on error paths too",
	"acquire-without-sync": "call glFinish before the acquire, " +
		"or give it an event from glFenceSync and clCreateEventFromGLsyncKHR; glFlush is not enough",
	"gl-use-without-sync":   "call clFinish, or clWaitForEvents on the release's event, before GL uses the object",
	"unflushed-fence":       "call glFlush after glFenceSync",
	"gl-use-while-acquired": "call clEnqueueReleaseGLObjects before GL uses the object",
	"incomplete-texture": "before sharing, give every face and level its storage, " +
		"or set GL_TEXTURE_MIN_FILTER and GL_TEXTURE_MAG_FILTER to GL_NEAREST",
	"unshareable-format": "use a format with one, two or four channels of equal size, such as GL_RGBA8",
	"respecified": "release the cl_mem, give the object its new storage, and share it again; " +
		"to change only the contents, use glTexSubImage2D or glBufferSubData",
	"deleted-while-shared": "release the cl_mem before the GL object is deleted",
	"wrong-device": "make the context on the device that clGetGLContextInfoKHR names for " +
		"CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR; viewer doctor says which devices can share",
	"sharing-refused": "check the call's context, flags, target, level and object; " +
		"viewer doctor --full says what this driver shares",
	"wrong-image-access": "use the function that fits the image, or give the image a format that fits the function",
	"srgb-write":         "write to a GL_RGBA8 texture and encode in the kernel, or to a float one",
	"wrong-argument": "pass an image to an image parameter and a buffer to a pointer; " +
		"a shared texture is an image",
	"normalised-sampler": "use a sampler with CLK_NORMALIZED_COORDS_FALSE, or float coordinates from 0 to 1",
	"work-size": "pass NULL as the local size; " +
		"or pick one within the limits, round the global size up to it, and check bounds in the kernel",
	"leaked-events": "call clReleaseEvent on each, or pass NULL where the event is not needed",
	"device-fault": "check that kernel's indices and running time; " +
		"later errors follow from this one, and the context must be made anew",
	"decimal-comma": "print numbers in the C locale, or pass them as kernel arguments",
}

// collector gathers what the rules find in all of a program's processes.
type collector struct {
	emulate     bool // the job asks for the emulation
	emulated    bool // some context really uses the emulation
	watched     bool // the layer was loaded in some process
	hasFatalGap bool // there is a gap so wide that the run does not count as watched

	findings []*Finding
	byPlace  map[[3]string]*Finding // by kind, call and object
	gaps     []Gap
	devices  []string
	trace    *trace.Trace

	analyser programAnalyser
	waiting  waitingChecks
}

// addFinding counts a fault. Faults with the same kind, call and object make one finding.
func (c *collector) addFinding(kind, call, object, message string) *Finding {
	place := [3]string{kind, call, object}
	f := c.byPlace[place]
	if f == nil {
		if c.byPlace == nil {
			c.byPlace = map[[3]string]*Finding{}
		}
		f = &Finding{Kind: kind, Call: call, Object: object, Fix: fixes[kind]}
		c.byPlace[place] = f
		c.findings = append(c.findings, f)
	}
	f.Count++
	if f.Count == 1 {
		f.Message = message
	}
	return f
}

// tentativeFindings are the findings for calls that the driver refused. If the program later succeeds at the same
// thing, it was only probing what the driver supports, and the findings are withdrawn.
type tentativeFindings []*Finding

func (t *tentativeFindings) withdraw() {
	for _, f := range *t {
		f.Count--
	}
	*t = nil
}

// addGap notes something that could not be checked.
func (c *collector) addGap(what, why string) { c.gaps = appendNew(c.gaps, Gap{what, why}) }

// addFatalGap notes a gap so wide that the run does not count as watched.
func (c *collector) addFatalGap(what, why string) {
	c.hasFatalGap = true
	c.addGap(what, why)
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func (c *collector) report() Report {
	r := Report{
		Watched:   c.watched && !c.hasFatalGap,
		Emulated:  c.emulated,
		Findings:  []Finding{},
		Unchecked: append([]Gap{}, c.gaps...),
		Devices:   append([]string{}, c.devices...),
	}
	for _, f := range c.findings {
		if f.Count > 0 {
			r.Findings = append(r.Findings, *f)
		}
	}
	return r
}

// failedWith returns a text such as "it failed with CL_INVALID_VALUE (-30)".
func failedWith(code int) string { return (&cl.Error{Call: "it", Code: code}).Error() }
