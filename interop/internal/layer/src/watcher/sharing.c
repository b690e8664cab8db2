// Records the calls of cl_khr_gl_sharing and cl_khr_gl_event.
#include "watcher.h"

_Atomic bool sharing;

// Records a GL object before the driver is asked to share it, because some drivers abort on a bad object.
static void record_attempt(const call *c, cl_context context, gl_object o) {
    const target_info *t = find_target(o.target);
    void *gl = gl_current();
    description d = gl && t ? describe(o) : (description){0};
    record(c, "before-share", CL_SUCCESS, "ppuuuuuss", context, gl, o.target, o.name, o.level, d.fault,
           d.storage.format, t ? t->name : NULL, d.why);
    sharing = true;
    reset_draw_budget();
}

#define TEXTURE (cl_GLenum target, cl_GLint level, cl_GLuint name), (target, level, name), (target, name, level)

// Each row has the name after clCreateFromGL, its parameters, the same as arguments, and the fields of the gl_object.
#define SHARERS(X) \
    X(Texture, TEXTURE) \
    X(Texture2D, TEXTURE) \
    X(Texture3D, TEXTURE) \
    X(Buffer, (cl_GLuint name), (name), (GL_ARRAY_BUFFER, name)) \
    X(Renderbuffer, (cl_GLuint name), (name), (GL_RENDERBUFFER, name))

// The extra level of macro expands TEXTURE into three arguments.
#define SHARE(...) SHARE_EXPANDED(__VA_ARGS__)
#define SHARE_EXPANDED(kind, parameters, arguments, object) \
    static cl_mem share_##kind(cl_context context, cl_mem_flags flags, UNPACK parameters, cl_int *error) { \
        CALL("clCreateFromGL" #kind); \
        ENSURE_ERROR_POINTER; \
        record_attempt(UNTRACED, context, (gl_object){UNPACK object}); \
        cl_mem mem = next->clCreateFromGL##kind(context, flags, UNPACK arguments, error); \
        if (mem && !*error) record_memory(UNTRACED, mem); \
        record(&c, "shared", *error, "p", mem); \
        return mem; \
    }
SHARERS(SHARE)

static cl_int acquire(cl_command_queue queue, cl_uint n, const cl_mem *mems, WAIT_LIST) {
    CALL("clEnqueueAcquireGLObjects");
    // This is recorded before the call, because NVIDIA never returns from a second acquire or a second release.
    record(UNTRACED, "before-handover", CL_SUCCESS, "ul", true, n, mems);
    reset_draw_budget();
    return ENQUEUE("acquire", NULL, next->clEnqueueAcquireGLObjects(queue, n, mems, wait_count, wait_list, place), "pl",
                   gl_current(), n, mems);
}

static cl_int release(cl_command_queue queue, cl_uint n, const cl_mem *mems, WAIT_LIST) {
    CALL("clEnqueueReleaseGLObjects");
    record(UNTRACED, "before-handover", CL_SUCCESS, "ul", false, n, mems);
    reset_draw_budget();
    return ENQUEUE("release-to-gl", NULL, next->clEnqueueReleaseGLObjects(queue, n, mems, wait_count, wait_list, place),
                   "pl", gl_current(), n, mems);
}

static cl_event event_from_fence(cl_context context, cl_GLsync fence, cl_int *error) {
    CALL("clCreateEventFromGLsyncKHR");
    record(UNTRACED, "before-fence-event", CL_SUCCESS, "p", fence);
    cl_event event = next->clCreateEventFromGLsyncKHR(context, fence, error);
    if (event) record(&c, "event", CL_SUCCESS, "pp", event, fence);
    return event;
}

void install_sharing(cl_icd_dispatch *table) {
#define INSTALL(kind, ...) table->clCreateFromGL##kind = share_##kind;
    SHARERS(INSTALL)
    table->clEnqueueAcquireGLObjects = acquire;
    table->clEnqueueReleaseGLObjects = release;
    table->clCreateEventFromGLsyncKHR = event_from_fence;
}
