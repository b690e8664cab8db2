// Events of fences and hand-overs, which are user events and markers under another name.
#include "emulation.h"

typedef struct {
    cl_command_type type;
    _Atomic int holders; // the program's references
} label;

static map labels;

void relabel(cl_event event, cl_command_type type) {
    label *l = map_add(&labels, event, sizeof *l);
    if (l) *l = (label){type, 1};
}

cl_int check_waits(const char *call, cl_uint waits, const cl_event *wait) {
    for (cl_uint i = 0; wait && i < waits; i++) {
        label *l = map_find(&labels, wait[i]);
        if (l && l->type == CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR) return refuse(CL_INVALID_EVENT, call, "only an acquire may wait for the event of a GL fence");
    }
    return CL_SUCCESS;
}

static cl_int retain_event(cl_event event) {
    label *l = map_find(&labels, event);
    if (l) l->holders++;
    return next->clRetainEvent(event);
}

static cl_int release_event(cl_event event) {
    label *l = map_find(&labels, event);
    if (l && --l->holders == 0) map_drop(&labels, event);
    return next->clReleaseEvent(event);
}

static cl_int event_info(cl_event event, cl_event_info key, size_t room, void *out, size_t *got) {
    label *l = key == CL_EVENT_COMMAND_TYPE ? map_find(&labels, event) : NULL;
    return l ? answer(&l->type, sizeof l->type, room, out, got) : next->clGetEventInfo(event, key, room, out, got);
}

typedef struct {
    GLsync fence;
    GLenum result;
} waiting;

static void await_fence(void *data) {
    const GLuint64 a_minute = 60000000000;
    waiting *w = data;
    w->result = GL(ClientWaitSync)(w->fence, 0, a_minute);
}

// The fence has been passed when this returns, so the event is born complete.
static cl_event event_from_fence(cl_context context, cl_GLsync fence, cl_int *error) {
    static const char call[] = "clCreateEventFromGLsyncKHR";
    courier *c = courier_of(call, context);
    waiting w = {(GLsync)fence};
    cl_event event = NULL;
    cl_int code = CL_INVALID_CONTEXT;
    if (c && courier_run(c, await_fence, &w)) {
        if (w.result == GL_WAIT_FAILED)
            code = refuse(CL_INVALID_GL_OBJECT, call, "that is no GL fence");
        else if (w.result == GL_TIMEOUT_EXPIRED)
            code = refuse(CL_INVALID_OPERATION, call, "the fence was not passed in a minute; call glFlush after glFenceSync");
        else
            event = next->clCreateUserEvent(context, &code);
    }
    if (event) {
        next->clSetUserEventStatus(event, CL_COMPLETE);
        relabel(event, CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR);
    }
    if (error) *error = code;
    return event;
}

void add_events(cl_icd_dispatch *table) {
    table->clCreateEventFromGLsyncKHR = event_from_fence;
    table->clRetainEvent = retain_event;
    table->clReleaseEvent = release_event;
    table->clGetEventInfo = event_info;
}
