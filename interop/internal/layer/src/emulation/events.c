// Events of GL fences, acquires and releases. They are really user events and markers that report another command type.
#include "emulation.h"

typedef struct {
    cl_command_type type;
    _Atomic int refs; // the program's references
} label;

static map labels;

void set_command_type(cl_event event, cl_command_type type) {
    label *l = map_add(&labels, event, sizeof *l);
    if (l) *l = (label){type, 1};
}

cl_int check_waits(const char *call, cl_uint wait_count, const cl_event *wait_list) {
    for (cl_uint i = 0; wait_list && i < wait_count; i++) {
        label *l = map_find(&labels, wait_list[i]);
        if (l && l->type == CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR)
            return refuse(CL_INVALID_EVENT, call, "only an acquire may wait for the event of a GL fence");
    }
    return CL_SUCCESS;
}

static cl_int retain_event(cl_event event) {
    label *l = map_find(&labels, event);
    if (l) l->refs++;
    return next->clRetainEvent(event);
}

static cl_int release_event(cl_event event) {
    label *l = map_find(&labels, event);
    if (l && --l->refs == 0) map_drop(&labels, event);
    return next->clReleaseEvent(event);
}

static cl_int event_info(cl_event event, cl_event_info key, size_t capacity, void *out, size_t *out_bytes) {
    label *l = key == CL_EVENT_COMMAND_TYPE ? map_find(&labels, event) : NULL;
    if (l) return answer_query(&l->type, sizeof l->type, capacity, out, out_bytes);
    return next->clGetEventInfo(event, key, capacity, out, out_bytes);
}

typedef struct {
    GLsync fence;
    GLenum result;
} fence_job;

static void run_fence_job(void *data) {
    const GLuint64 a_minute = 60000000000;
    fence_job *job = data;
    job->result = GL(ClientWaitSync)(job->fence, 0, a_minute);
}

// This waits for the fence before it returns, so the event is complete from the start.
static cl_event event_from_fence(cl_context context, cl_GLsync fence, cl_int *error) {
    static const char call[] = "clCreateEventFromGLsyncKHR";
    gl_thread *thread = gl_thread_of(call, context);
    fence_job job = {(GLsync)fence};
    cl_event event = NULL;
    cl_int code = CL_INVALID_CONTEXT;
    if (thread && gl_thread_run(thread, run_fence_job, &job)) {
        if (job.result == GL_WAIT_FAILED)
            code = refuse(CL_INVALID_GL_OBJECT, call, "that is no GL fence");
        else if (job.result == GL_TIMEOUT_EXPIRED)
            code = refuse(CL_INVALID_OPERATION, call,
                          "the fence was not passed in a minute; call glFlush after glFenceSync");
        else
            event = next->clCreateUserEvent(context, &code);
    }
    if (event) {
        next->clSetUserEventStatus(event, CL_COMPLETE);
        set_command_type(event, CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR);
    }
    if (error) *error = code;
    return event;
}

void install_events(cl_icd_dispatch *table) {
    table->clCreateEventFromGLsyncKHR = event_from_fence;
    table->clRetainEvent = retain_event;
    table->clReleaseEvent = release_event;
    table->clGetEventInfo = event_info;
}
