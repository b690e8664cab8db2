// OpenCL contexts that are made with GL properties.
#include "emulation.h"

enum { max_properties = 63 };

typedef struct {
    gl_thread *gl_thread;                        // NULL if the context was made without GL
    _Atomic int refs;                            // the program's references
    size_t bytes;                                // the size of `given`
    cl_context_properties given[max_properties]; // the properties that the program gave
    cl_context_properties plain[max_properties]; // the same without the GL entries, which the driver may refuse
} context_state;

static map contexts;

// Checks the properties, copies them into `s`, and starts a GL thread for the GL context that they name.
static cl_int prepare_sharing(const char *call, const cl_context_properties *list, context_state *s) {
    size_t n = 0;
    size_t kept = 0;
    for (; list[n]; n += 2) {
        if (n + 2 >= max_properties) return CL_INVALID_PROPERTY;
        if (list[n] == CL_GL_CONTEXT_KHR || list[n] == CL_EGL_DISPLAY_KHR || list[n] == CL_GLX_DISPLAY_KHR) continue;
        s->plain[kept++] = list[n];
        s->plain[kept++] = list[n + 1];
    }
    s->bytes = (n + 1) * sizeof *list;
    memcpy(s->given, list, s->bytes);

    if (find_property(list, CL_CONTEXT_INTEROP_USER_SYNC))
        return refuse(CL_INVALID_PROPERTY, call, "CL_CONTEXT_INTEROP_USER_SYNC does not go with GL");
    if (find_property(list, CL_EGL_DISPLAY_KHR) && find_property(list, CL_GLX_DISPLAY_KHR))
        return refuse(CL_INVALID_OPERATION, call, "two displays are given");
    s->gl_thread = gl_thread_open(list);
    if (!s->gl_thread)
        return refuse(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, call,
                      "the GL context or its display is missing or wrong, or no GL 3.2 context can share with it");
    return CL_SUCCESS;
}

// Returns the properties to pass to the driver.
static const cl_context_properties *driver_properties(const cl_context_properties *list, const context_state *s) {
    if (!s->gl_thread) return list;
    return s->plain[0] ? s->plain : NULL;
}

// Remembers a new context if it shares with GL. Otherwise it forgets any old context that had the same handle.
static cl_context register_context(cl_context context, context_state *s) {
    context_state *kept = context && s->gl_thread ? map_add(&contexts, context, sizeof *s) : NULL;
    if (kept) {
        *kept = *s;
        return context;
    }
    map_drop(&contexts, context);
    if (s->gl_thread) gl_thread_stop(s->gl_thread);
    return context;
}

#define CREATE(name, parameters, arguments) \
    static cl_context create_##name(const cl_context_properties *list, UNPACK parameters, NOTIFY, cl_int *error) { \
        context_state s = {.refs = 1}; \
        cl_int code = find_property(list, CL_GL_CONTEXT_KHR) ? prepare_sharing(#name, list, &s) : CL_SUCCESS; \
        if (error) *error = code; \
        if (code) return NULL; \
        cl_context context = next->name(driver_properties(list, &s), UNPACK arguments, notify, data, error); \
        return register_context(context, &s); \
    }
CREATE(clCreateContext, (cl_uint n, const cl_device_id *devices), (n, devices))
CREATE(clCreateContextFromType, (cl_device_type type), (type))

static cl_int retain_context(cl_context context) {
    context_state *s = map_find(&contexts, context);
    if (s) s->refs++;
    return next->clRetainContext(context);
}

static cl_int release_context(cl_context context) {
    context_state *s = map_find(&contexts, context);
    if (s && --s->refs == 0) gl_thread_stop(s->gl_thread);
    return next->clReleaseContext(context);
}

gl_thread *gl_thread_of(const char *call, cl_context context) {
    context_state *s = map_find(&contexts, context);
    if (!s) refuse(CL_INVALID_CONTEXT, call, "the context was made without CL_GL_CONTEXT_KHR");
    return s ? s->gl_thread : NULL;
}

static cl_int context_info(cl_context context, cl_context_info key, size_t capacity, void *out, size_t *out_bytes) {
    context_state *s = key == CL_CONTEXT_PROPERTIES ? map_find(&contexts, context) : NULL;
    if (s) return answer_query(s->given, s->bytes, capacity, out, out_bytes);
    return next->clGetContextInfo(context, key, capacity, out, out_bytes);
}

// Implements clGetGLContextInfoKHR. Every device can share, and the platform's first device counts as the one that GL
// runs on.
static cl_int gl_context_info(const cl_context_properties *list, cl_gl_context_info key, size_t capacity, void *out,
                              size_t *out_bytes) {
    if (key != CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR && key != CL_DEVICES_FOR_GL_CONTEXT_KHR) return CL_INVALID_VALUE;
    if (!find_property(list, CL_GL_CONTEXT_KHR)) return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    context_state s = {0};
    cl_int code = prepare_sharing("clGetGLContextInfoKHR", list, &s);
    if (code) return code;
    gl_thread_stop(s.gl_thread);

    cl_device_id devices[64];
    cl_uint n = 0;
    cl_uint limit = key == CL_DEVICES_FOR_GL_CONTEXT_KHR ? COUNT(devices) : 1;
    code = next->clGetDeviceIDs(find_property(list, CL_CONTEXT_PLATFORM), CL_DEVICE_TYPE_ALL, limit, devices, &n);
    if (code && code != CL_DEVICE_NOT_FOUND) return code;
    return answer_query(devices, (n < limit ? n : limit) * sizeof *devices, capacity, out, out_bytes);
}

void install_contexts(cl_icd_dispatch *table) {
    table->clCreateContext = create_clCreateContext;
    table->clCreateContextFromType = create_clCreateContextFromType;
    table->clRetainContext = retain_context;
    table->clReleaseContext = release_context;
    table->clGetContextInfo = context_info;
    table->clGetGLContextInfoKHR = gl_context_info;
}
