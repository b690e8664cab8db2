package watch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Values of GL and OpenCL.
const (
	glTexture, glBuffer, glRenderbuffer = 0x1702, 0x82E0, 0x8D41
	glArrayBuffer                       = 0x8892
	glFirstFace, glLastFace             = 0x8515, 0x851A

	badFormat, invalidOperation = -39, -59
)

const faultIncomplete = 2 // of the layer's describe.c

type clContext struct {
	holders    int
	gl         *glContext // nil if it was made without GL
	implicit   bool       // it has cl_khr_gl_event
	srgbWrites bool
	device     string
	stranger   string // why the device seems unable to share; empty if there is no such doubt
}

func (p *process) onContext(r *record) {
	gl := r.number(1)
	emulated := r.number(4) != 0
	extensions := strings.Fields(r.text(1))
	c := &clContext{holders: 1, device: cmp.Or(r.text(0), "the device"),
		implicit: slices.Contains(extensions, "cl_khr_gl_event"), srgbWrites: slices.Contains(extensions, "cl_khr_srgb_image_writes")}
	if r.number(5) != 0 {
		c.stranger = whereGLRuns(r.text(2), r.text(3), r.number(2) != 0)
	}
	if r.code != 0 {
		if gl != 0 {
			p.refusedContexts = append(p.refusedContexts, p.refusedContext(r, c))
		}
		return
	}
	p.contexts[r.number(0)], p.devices, p.emulated = c, appendNew(p.devices, c.device), p.emulated || emulated
	if p.emulate && !emulated {
		p.miss("the emulation", "the OpenCL loader did not load it")
	}
	if gl == 0 {
		return
	}
	if c.stranger == "" {
		p.refusedContexts.withdraw()
	}
	c.gl = p.glContext(gl)
	if !c.gl.seen {
		p.skip("GL's side: new storage, deletion, use while acquired and synchronisation",
			"the hooks did not see "+p.label()+" make its GL context; LD_PRELOAD was cleared, or GL is reached in a way that passes it by")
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

func (p *process) refusedContext(r *record, c *clContext) *Finding {
	switch {
	case r.number(2) == 0 && r.number(3) == 0:
		return p.find("sharing-refused", r.call, c.device, failure(r.code)+": the properties have neither CL_GLX_DISPLAY_KHR nor CL_EGL_DISPLAY_KHR")
	case c.stranger == "":
		return p.find("sharing-refused", r.call, c.device, failure(r.code)+", although GL runs on this device")
	}
	return p.find("wrong-device", r.call, c.device, failure(r.code)+": "+c.stranger)
}

// attempt is a call that shares an object, and what GL said of that just before.
type attempt struct {
	shared
	call      string
	described bool
	fault     uint64
	format    uint64
	why       string
}

func (p *process) onAttempt(r *record) {
	target := r.number(2)
	a := &attempt{call: r.call, shared: shared{context: p.contexts[r.number(0)], name: glName{kind: glTexture, name: r.number(3)}, level: r.number(4)}}
	if a.context == nil {
		return
	}
	switch {
	case target == glArrayBuffer:
		a.name.kind = glBuffer
		a.label = fmt.Sprint("buffer ", a.name.name)
	case target == glRenderbuffer:
		a.name.kind = glRenderbuffer
		a.label = fmt.Sprint("renderbuffer ", a.name.name)
	case a.level != 0:
		a.label = fmt.Sprintf("texture %d (%s, level %d)", a.name.name, cmp.Or(r.text(0), fmt.Sprintf("target %#x", target)), int32(a.level))
	default:
		a.label = fmt.Sprintf("texture %d (%s)", a.name.name, cmp.Or(r.text(0), fmt.Sprintf("target %#x", target)))
	}
	if target >= glFirstFace && target <= glLastFace {
		a.face = target
	}
	if a.context.gl != nil {
		a.name.group = a.context.gl.group
		a.described = r.number(1) != 0 && p.glContext(r.number(1)).group == a.name.group
	}
	if a.described {
		a.fault, a.format, a.why = r.number(5), r.number(6), r.text(1)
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
		p.refusedObjects[a.name] = append(p.refusedObjects[a.name], p.judge(a, failure(r.code), r.code))
		return
	case a.fault == faultIncomplete:
		p.find("incomplete-texture", a.call, a.label, a.why+"; this driver shares it all the same, but GL samples it as black and other drivers refuse it")
	case !a.described && a.name.kind == glTexture:
		p.skip("whether some textures are complete", "they were shared on a thread where their GL context was not current")
	}
	refused := p.refusedObjects[a.name]
	refused.withdraw()
	delete(p.refusedObjects, a.name)
	p.refusedContexts.withdraw()
	a.context.stranger = ""
	m.shared = &a.shared
	m.owner = true
	if g := a.name.group; g != nil {
		g.objects[a.name] = append(g.objects[a.name], m.shared)
	}
}

// judge says why an object was not shared.
func (p *process) judge(a *attempt, outcome string, code int) *Finding {
	name, unmapped := unmappedFormats[a.format]
	switch {
	case a.context.gl == nil:
		return p.find("sharing-refused", a.call, a.label, outcome+": the context was made without CL_GL_CONTEXT_KHR")
	case a.context.stranger != "":
		return p.find("wrong-device", a.call, a.label, fmt.Sprintf("%s: the context is on %s; %s", outcome, a.context.device, a.context.stranger))
	case a.fault == faultIncomplete:
		return p.find("incomplete-texture", a.call, a.label, outcome+": "+a.why)
	case a.fault != 0:
		return p.find("sharing-refused", a.call, a.label, outcome+": "+a.why)
	case unmapped:
		return p.find("unshareable-format", a.call, a.label, fmt.Sprintf("%s: its format is %s, which OpenCL need not share", outcome, name))
	case code == badFormat && a.described:
		return p.find("unshareable-format", a.call, a.label, fmt.Sprintf("%s: %s does not share its format, %#x", outcome, a.context.device, a.format))
	case code == badFormat:
		return p.find("unshareable-format", a.call, a.label, fmt.Sprintf("%s: %s does not share its format", outcome, a.context.device))
	case !a.described:
		outcome += "; GL could not be asked why, since its context was not current on that thread"
	}
	return p.find("sharing-refused", a.call, a.label, outcome)
}

// unmappedFormats are the usual ones among those that the specification maps to no OpenCL format.
var unmappedFormats = map[uint64]string{
	3: "GL_RGB", 0x1907: "GL_RGB", 0x8051: "GL_RGB8", 0x8054: "GL_RGB16", 0x881B: "GL_RGB16F", 0x8815: "GL_RGB32F", 0x8C41: "GL_SRGB8",
	0x8D7D: "GL_RGB8UI", 0x8D8F: "GL_RGB8I", 0x8D77: "GL_RGB16UI", 0x8D89: "GL_RGB16I", 0x8D71: "GL_RGB32UI", 0x8D83: "GL_RGB32I",
	0x8D62: "GL_RGB565", 0x8059: "GL_RGB10_A2", 0x8C3A: "GL_R11F_G11F_B10F", 0x1906: "GL_ALPHA", 0x1909: "GL_LUMINANCE",
	0x8040: "GL_LUMINANCE8", 0x190A: "GL_LUMINANCE_ALPHA", 0x81A6: "GL_DEPTH_COMPONENT24",
}
