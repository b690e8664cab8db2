// Offering the extensions, and contexts that are made with GL properties.
#include "layer.h"

enum { max_properties = 63 };

// Copies the list without its GL entries, which the driver below may refuse.
static bool split(const cl_context_properties *list, cl_context_properties *plain, cl_context_properties *gl, cl_platform_id *platform) {
    int n = 0;
    for (; list && list[0]; list += 2) {
        if (list[0] == CL_GL_CONTEXT_KHR) *gl = list[1];
        if (list[0] == CL_CONTEXT_PLATFORM) *platform = (cl_platform_id)list[1];
        if (list[0] == CL_GL_CONTEXT_KHR || list[0] == CL_EGL_DISPLAY_KHR || list[0] == CL_GLX_DISPLAY_KHR) continue;
        if (n + 2 >= max_properties) return false;
        plain[n++] = list[0];
        plain[n++] = list[1];
    }
    plain[n] = 0;
    return true;
}

static cl_context create_context(const cl_context_properties *list, cl_uint n, const cl_device_id *devices,
                                 void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *data, cl_int *error) {
    cl_context_properties plain[max_properties], gl = 0;
    cl_platform_id platform;
    if (!split(list, plain, &gl, &platform) || (gl && !gl_is_current(gl))) {
        cl_int code = refuse(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, "clCreateContext", "the GL context is not current on this thread");
        if (error) *error = code;
        return NULL;
    }
    cl_context context = next->clCreateContext(gl ? plain : list, n, devices, notify, data, error);
    if (context) remember_context(context, gl);
    return context;
}

cl_int check_context(const char *call, cl_context context) {
    if (!gl_of(context)) return refuse(CL_INVALID_CONTEXT, call, "the context was made without CL_GL_CONTEXT_KHR");
    if (!gl_is_current(gl_of(context))) return refuse(CL_INVALID_OPERATION, call, "the GL context is not current on this thread");
    return CL_SUCCESS;
}

static cl_int gl_context_info(const cl_context_properties *list, cl_gl_context_info key, size_t room, void *out, size_t *got) {
    cl_context_properties plain[max_properties], gl = 0;
    cl_platform_id platform = NULL;
    cl_device_id device;
    if (key != CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR && key != CL_DEVICES_FOR_GL_CONTEXT_KHR) return CL_INVALID_VALUE;
    if (!split(list, plain, &gl, &platform) || !gl_is_current(gl)) return CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR;
    cl_int code = next->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    return code ? code : answer(&device, sizeof device, room, out, got);
}

static cl_int device_info(cl_device_id device, cl_device_info key, size_t room, void *out, size_t *got) {
    static const char added[] = " cl_khr_gl_sharing cl_khr_gl_event";
    size_t bytes;
    if (key != CL_DEVICE_EXTENSIONS || next->clGetDeviceInfo(device, key, 0, NULL, &bytes)) return next->clGetDeviceInfo(device, key, room, out, got);
    char *text = calloc(1, bytes + sizeof added);
    if (!text) return CL_OUT_OF_HOST_MEMORY;
    next->clGetDeviceInfo(device, key, bytes, text, NULL);
    strcat(text, added);
    cl_int code = answer(text, strlen(text) + 1, room, out, got);
    free(text);
    return code;
}

// The fence has been passed when this returns, so the event is born complete.
static cl_event event_from_fence(cl_context context, cl_GLsync fence, cl_int *error) {
    static const char call[] = "clCreateEventFromGLsyncKHR";
    cl_event event = NULL;
    cl_int code;
    if (!gl_is_current(gl_of(context)))
        code = refuse(CL_INVALID_CONTEXT, call, "the context does not share with the current GL context");
    else if (!gl_wait(fence))
        code = refuse(CL_INVALID_GL_OBJECT, call, "that is no GL fence");
    else if ((event = next->clCreateUserEvent(context, &code)))
        next->clSetUserEventStatus(event, CL_COMPLETE);
    if (error) *error = code;
    return event;
}

static void handshake(void) {}

static void *find_function(cl_platform_id platform, const char *name) {
    if (strcmp(name, "clKernelscopeEmulatesSharing") == 0) return handshake;
    if (strcmp(name, "clGetGLContextInfoKHR") == 0) return gl_context_info;
    if (strcmp(name, "clCreateEventFromGLsyncKHR") == 0) return event_from_fence;
    return next->clGetExtensionFunctionAddressForPlatform(platform, name);
}

void add_contexts(cl_icd_dispatch *table) {
    table->clCreateContext = create_context;
    table->clGetGLContextInfoKHR = gl_context_info;
    table->clGetDeviceInfo = device_info;
    table->clCreateEventFromGLsyncKHR = event_from_fence;
    table->clGetExtensionFunctionAddressForPlatform = find_function;
}
