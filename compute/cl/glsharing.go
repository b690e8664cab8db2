package cl

/*
#include "loader.h"

#include <CL/cl_icd.h>

// Under cl_khr_icd, every handle starts with the address of its driver's table of functions.
static _Bool dispatches_gl_context_info(cl_platform_id platform) { return (*(const cl_icd_dispatch **)platform)->clGetGLContextInfoKHR != NULL; }

static cl_int current_device(void *f, const cl_context_properties *p, cl_device_id *device) {
    size_t size = 0;
    cl_int code = ((__typeof__(&clGetGLContextInfoKHR))f)(p, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof *device, device, &size);
    if (code != CL_SUCCESS || size == 0) *device = NULL;
    return code;
}

static cl_int event_from_fence(void *f, cl_context c, uintptr_t fence, cl_event *event) {
    cl_int code;
    *event = ((__typeof__(&clCreateEventFromGLsyncKHR))f)(c, (cl_GLsync)fence, &code);
    return code;
}

static cl_int acquire_gl(cl_command_queue q, cl_uint n, const cl_mem *m, cl_event after) {
    return ks_clEnqueueAcquireGLObjects(q, n, m, after != NULL, after ? &after : NULL, NULL);
}
*/
import "C"

import (
	"cmp"
	"errors"
	"unsafe"
)

// GLContext identifies a GL context for cl_khr_gl_sharing. Exactly one of the two displays is set.
type GLContext struct {
	Context, EGLDisplay, GLXDisplay uintptr
}

// properties returns the list for clCreateContext, which ends in zero.
func (gl GLContext) properties(p Platform) []C.cl_context_properties {
	list := []C.cl_context_properties{C.CL_CONTEXT_PLATFORM, C.cl_context_properties(uintptr(unsafe.Pointer(p.id)))}
	add := func(key C.cl_context_properties, value uintptr) {
		if value != 0 {
			list = append(list, key, C.cl_context_properties(value))
		}
	}
	add(C.CL_GL_CONTEXT_KHR, gl.Context)
	add(C.CL_EGL_DISPLAY_KHR, gl.EGLDisplay)
	add(C.CL_GLX_DISPLAY_KHR, gl.GLXDisplay)
	return append(list, 0)
}

// RunsGL asks the driver whether the GL context runs on this device.
func (d Device) RunsGL(gl GLContext) (bool, error) {
	f := d.Platform.find("clGetGLContextInfoKHR")
	if f == nil || !d.hasGLContextInfo() {
		return false, errors.New("it has no clGetGLContextInfoKHR")
	}
	var current C.cl_device_id
	err := check("clGetGLContextInfoKHR", C.current_device(f, &gl.properties(d.Platform)[0], &current))
	return current == d.id, err
}

// hasGLContextInfo reports whether clGetGLContextInfoKHR is safe to call. The loader offers the function for every
// driver, and jumps through the driver's dispatch table without checking; Rusticl and Intel's CPU runtime have null
// there. The extension string alone is not enough to decide, because NVIDIA shares without listing the extension.
func (d Device) hasGLContextInfo() bool {
	if d.HasExtension("cl_khr_gl_sharing") || !d.Platform.hasExtension("cl_khr_icd") {
		return true
	}
	return bool(C.dispatches_gl_context_info(d.Platform.id))
}

// FromGLTexture shares level 0 of a complete 2D texture.
func (c Context) FromGLTexture(name uint32, access Access) (Mem, error) {
	const texture2D = 0x0DE1
	return c.FromGLLevel(name, texture2D, 0, access)
}

// FromGLLevel shares one level of a complete texture. The target of a cube map is one of its faces.
func (c Context) FromGLLevel(name, target uint32, level int, access Access) (Mem, error) {
	var code C.cl_int
	id := C.ks_clCreateFromGLTexture(c.id, C.cl_mem_flags(access), C.cl_GLenum(target), C.cl_GLint(level), C.cl_GLuint(name), &code)
	return Mem{id}, check("clCreateFromGLTexture", code)
}

// FromGLRenderbuffer shares a renderbuffer that has storage. PoCL aborts the process in this call.
func (c Context) FromGLRenderbuffer(name uint32, access Access) (Mem, error) {
	var code C.cl_int
	id := C.ks_clCreateFromGLRenderbuffer(c.id, C.cl_mem_flags(access), C.cl_GLuint(name), &code)
	return Mem{id}, check("clCreateFromGLRenderbuffer", code)
}

// GLObject is the GL object that a memory object was made from. Target and Level are set only for a texture.
type GLObject struct {
	Type, Name, Target uint32
	Level              int
}

// GLObject asks the driver which GL object the memory was made from.
func (m Mem) GLObject() (GLObject, error) {
	var kind, name, target, level C.cl_uint
	err := check("clGetGLObjectInfo", C.ks_clGetGLObjectInfo(m.id, &kind, &name))
	if err == nil && kind != C.CL_GL_OBJECT_BUFFER && kind != C.CL_GL_OBJECT_RENDERBUFFER {
		err = check("clGetGLTextureInfo", cmp.Or(C.ks_clGetGLTextureInfo(m.id, C.CL_GL_TEXTURE_TARGET, 4, unsafe.Pointer(&target), nil),
			C.ks_clGetGLTextureInfo(m.id, C.CL_GL_MIPMAP_LEVEL, 4, unsafe.Pointer(&level), nil)))
	}
	return GLObject{uint32(kind), uint32(name), uint32(target), int(level)}, err
}

// FromGLBuffer shares a buffer that has storage.
func (c Context) FromGLBuffer(name uint32, access Access) (Mem, error) {
	var code C.cl_int
	id := C.ks_clCreateFromGLBuffer(c.id, C.cl_mem_flags(access), C.cl_GLuint(name), &code)
	return Mem{id}, check("clCreateFromGLBuffer", code)
}

func memList(mems []Mem) *C.cl_mem { return (*C.cl_mem)(unsafe.Pointer(unsafe.SliceData(mems))) }

// AcquireGL queues a command that hands GL objects to OpenCL. The command waits for the event, unless that is zero.
func (q Queue) AcquireGL(mems []Mem, after Event) error {
	return check("clEnqueueAcquireGLObjects", C.acquire_gl(q.id, C.cl_uint(len(mems)), memList(mems), after.id))
}

// ReleaseGL queues a command that hands GL objects back to GL.
func (q Queue) ReleaseGL(mems []Mem, done *Event) error {
	return done.received("clEnqueueReleaseGLObjects", C.ks_clEnqueueReleaseGLObjects(q.id, C.cl_uint(len(mems)), memList(mems), 0, nil, done.slot()))
}

// GLEvents holds the function of cl_khr_gl_event.
type GLEvents struct{ fromFence unsafe.Pointer }

// GLEvents looks up cl_khr_gl_event, and reports whether the device both has and lists it.
func (d Device) GLEvents() (x GLEvents, ok bool) {
	x.fromFence = d.Platform.find("clCreateEventFromGLsyncKHR")
	return x, x.fromFence != nil && d.HasExtension("cl_khr_gl_event")
}

// FromFence makes an event from a GL fence. Only AcquireGL can wait for such an event.
func (x GLEvents) FromFence(c Context, fence uintptr, e *Event) error {
	if x.fromFence == nil {
		return errors.New("the driver has no clCreateEventFromGLsyncKHR")
	}
	return e.received("clCreateEventFromGLsyncKHR", C.event_from_fence(x.fromFence, c.id, C.uintptr_t(fence), e.slot()))
}
