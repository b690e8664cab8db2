package watch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// GL's enums.
const (
	glTexture      = 0x1702
	glBuffer       = 0x82E0
	glRenderbuffer = 0x8D41
	glArrayBuffer  = 0x8892
	glFirstFace    = 0x8515
	glLastFace     = 0x851A
)

// OpenCL's error codes.
const (
	badFormat        = -39
	invalidOperation = -59
)

// faultIncomplete is fault_incomplete in the layer's common.h.
const faultIncomplete = 2

// clContext is what the rules know about an OpenCL context.
type clContext struct {
	refs           int        // the program's references
	gl             *glContext // nil if the context was made without GL
	implicitSync   bool       // the device has cl_khr_gl_event
	srgbWrites     bool       // the device has cl_khr_srgb_image_writes
	device         string
	whyCannotShare string // why the device seems unable to share with GL; empty if it seems able
}

func (p *process) onContext(r *record) {
	gl := r.number(1)
	emulated := r.number(4) != 0
	extensions := strings.Fields(r.text(1))
	c := &clContext{
		refs:         1,
		device:       cmp.Or(r.text(0), "the device"),
		implicitSync: slices.Contains(extensions, "cl_khr_gl_event"),
		srgbWrites:   slices.Contains(extensions, "cl_khr_srgb_image_writes"),
	}
	if r.number(5) != 0 {
		c.whyCannotShare = whereGLRuns(r.text(2), r.text(3), r.number(2) != 0)
	}
	if r.code != 0 {
		if gl != 0 {
			p.refusedContexts = append(p.refusedContexts, p.explainRefusedContext(r, c))
		}
		return
	}

	p.contexts[r.number(0)] = c
	p.devices = appendNew(p.devices, c.device)
	p.emulated = p.emulated || emulated
	if p.emulate && !emulated {
		p.addFatalGap("the emulation", "the OpenCL loader did not load it")
	}
	if gl == 0 {
		return
	}

	if c.whyCannotShare == "" {
		p.refusedContexts.withdraw()
	}
	c.gl = p.glContext(gl)
	if !c.gl.seen {
		p.addGap("GL's side: new storage, deletion, use while acquired and synchronisation",
			"the hooks did not see "+p.label()+" make its GL context; "+
				"LD_PRELOAD was cleared, or GL is reached in a way that passes it by")
	}
}

func whereGLRuns(device, renderer string, egl bool) string {
	if device != "" {
		return "GL runs on " + device
	}
	text := "no OpenCL device says that it can share with this GL context"
	if renderer != "" {
		text = "GL runs on " + renderer + ", and " + text
	}
	if egl && strings.Contains(renderer, "NVIDIA") {
		text += "; NVIDIA's driver shares under GLX, and this is EGL"
	}
	return text
}

// explainRefusedContext adds the finding for a context with GL properties that the driver refused.
func (p *process) explainRefusedContext(r *record, c *clContext) *Finding {
	switch {
	case r.number(2) == 0 && r.number(3) == 0:
		return p.addFinding("sharing-refused", r.call, c.device,
			failedWith(r.code)+": the properties have neither CL_GLX_DISPLAY_KHR nor CL_EGL_DISPLAY_KHR")
	case c.whyCannotShare == "":
		return p.addFinding("sharing-refused", r.call, c.device, failedWith(r.code)+", although GL runs on this device")
	}
	return p.addFinding("wrong-device", r.call, c.device, failedWith(r.code)+": "+c.whyCannotShare)
}

// shareAttempt is a call that shares a GL object, together with what GL said about the object just before the call.
type shareAttempt struct {
	sharedObject
	call      string
	described bool // GL could be asked, so the fields below are set
	fault     uint64
	format    uint64
	why       string
}

func (p *process) onBeforeShare(r *record) {
	target := r.number(2)
	a := &shareAttempt{call: r.call}
	a.context = p.contexts[r.number(0)]
	a.name = glName{kind: glTexture, name: r.number(3)}
	a.level = r.number(4)
	if a.context == nil {
		return
	}

	targetName := cmp.Or(r.text(0), fmt.Sprintf("target %#x", target))
	switch {
	case target == glArrayBuffer:
		a.name.kind = glBuffer
		a.label = fmt.Sprint("buffer ", a.name.name)
	case target == glRenderbuffer:
		a.name.kind = glRenderbuffer
		a.label = fmt.Sprint("renderbuffer ", a.name.name)
	case a.level != 0:
		a.label = fmt.Sprintf("texture %d (%s, level %d)", a.name.name, targetName, int32(a.level))
	default:
		a.label = fmt.Sprintf("texture %d (%s)", a.name.name, targetName)
	}
	if target >= glFirstFace && target <= glLastFace {
		a.face = target
	}

	if a.context.gl != nil {
		a.name.group = a.context.gl.group
		a.described = r.number(1) != 0 && p.glContext(r.number(1)).group == a.name.group
	}
	if a.described {
		a.fault = r.number(5)
		a.format = r.number(6)
		a.why = r.text(1)
	}
	p.attempts[r.thread] = a
}

func (p *process) onShared(r *record) {
	a := p.attempts[r.thread]
	m := p.memories[r.number(0)]
	delete(p.attempts, r.thread)
	switch {
	case a == nil:
		return
	case r.code != 0 || m == nil:
		finding := p.explainRefusedObject(a, failedWith(r.code), r.code)
		p.refusedObjects[a.name] = append(p.refusedObjects[a.name], finding)
		return
	case a.fault == faultIncomplete:
		p.addFinding("incomplete-texture", a.call, a.label,
			a.why+"; this driver shares it all the same, but GL samples it as black and other drivers refuse it")
	case !a.described && a.name.kind == glTexture:
		p.addGap("whether some textures are complete",
			"they were shared on a thread where their GL context was not current")
	}

	// Sharing works, so the earlier refusals were only probing.
	refused := p.refusedObjects[a.name]
	refused.withdraw()
	delete(p.refusedObjects, a.name)
	p.refusedContexts.withdraw()
	a.context.whyCannotShare = ""

	m.shared = &a.sharedObject
	m.owner = true
	if g := a.name.group; g != nil {
		g.objects[a.name] = append(g.objects[a.name], m.shared)
	}
}

// explainRefusedObject adds the finding that says why an object was not shared.
func (p *process) explainRefusedObject(a *shareAttempt, outcome string, code int) *Finding {
	found := func(kind, reason string) *Finding { return p.addFinding(kind, a.call, a.label, outcome+": "+reason) }
	name, unmapped := unmappedFormats[a.format]
	switch {
	case a.context.gl == nil:
		return found("sharing-refused", "the context was made without CL_GL_CONTEXT_KHR")
	case a.context.whyCannotShare != "":
		return found("wrong-device", fmt.Sprintf("the context is on %s; %s", a.context.device, a.context.whyCannotShare))
	case a.fault == faultIncomplete:
		return found("incomplete-texture", a.why)
	case a.fault != 0:
		return found("sharing-refused", a.why)
	case unmapped:
		return found("unshareable-format", fmt.Sprintf("its format is %s, which OpenCL need not share", name))
	case code == badFormat && a.described:
		return found("unshareable-format", fmt.Sprintf("%s does not share its format, %#x", a.context.device, a.format))
	case code == badFormat:
		return found("unshareable-format", a.context.device+" does not share its format")
	case !a.described:
		outcome += "; GL could not be asked why, since its context was not current on that thread"
	}
	return p.addFinding("sharing-refused", a.call, a.label, outcome)
}

// unmappedFormats names the common GL formats that the specification maps to no OpenCL format.
var unmappedFormats = map[uint64]string{
	3: "GL_RGB", 0x1907: "GL_RGB", 0x8051: "GL_RGB8", 0x8054: "GL_RGB16", 0x8C41: "GL_SRGB8",
	0x881B: "GL_RGB16F", 0x8815: "GL_RGB32F",
	0x8D7D: "GL_RGB8UI", 0x8D77: "GL_RGB16UI", 0x8D71: "GL_RGB32UI",
	0x8D8F: "GL_RGB8I", 0x8D89: "GL_RGB16I", 0x8D83: "GL_RGB32I",
	0x8D62: "GL_RGB565", 0x8059: "GL_RGB10_A2", 0x8C3A: "GL_R11F_G11F_B10F",
	0x1906: "GL_ALPHA", 0x1909: "GL_LUMINANCE", 0x8040: "GL_LUMINANCE8", 0x190A: "GL_LUMINANCE_ALPHA",
	0x81A6: "GL_DEPTH_COMPONENT24",
}
