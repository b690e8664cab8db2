// Records new OpenCL contexts, and which device GL runs on.
#include "watcher.h"

// Returns the device that the platform says GL runs on, or NULL.
static cl_device_id gl_device(cl_platform_id platform, const cl_context_properties *given) {
    cl_context_properties display_key =
        find_property(given, CL_EGL_DISPLAY_KHR) ? CL_EGL_DISPLAY_KHR : CL_GLX_DISPLAY_KHR;
    cl_context_properties display = (cl_context_properties)find_property(given, display_key);
    cl_context_properties gl = (cl_context_properties)find_property(given, CL_GL_CONTEXT_KHR);
    cl_context_properties list[] = {
        CL_CONTEXT_PLATFORM, (cl_context_properties)platform,
        CL_GL_CONTEXT_KHR, gl,
        display_key, display,
        0,
    };
    if (!display) return NULL;

    // The loader would crash if the driver's own dispatch table lacked the function.
    const cl_icd_dispatch *driver = *(const cl_icd_dispatch **)platform;
    if (!driver->clGetGLContextInfoKHR) return NULL;

    cl_device_id device = NULL;
    size_t bytes = 0;
    cl_int code =
        next->clGetGLContextInfoKHR(list, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof device, &device, &bytes);
    return code || !bytes ? NULL : device;
}

// Asks every platform for the device that GL runs on, starting with the likely platform.
static cl_device_id find_gl_device(cl_platform_id likely, const cl_context_properties *list) {
    cl_platform_id platforms[16];
    cl_device_id found = likely ? gl_device(likely, list) : NULL;
    cl_uint n = 0;
    next->clGetPlatformIDs(COUNT(platforms), platforms, &n);
    for (cl_uint i = 0; !found && i < n && i < COUNT(platforms); i++) found = gl_device(platforms[i], list);
    return found;
}

static void record_context(const call *c, cl_context context, cl_int code, const cl_context_properties *list,
                           cl_device_id device) {
    cl_platform_id platform = NULL;
    if (device) next->clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    char *name = device ? GET_INFO_TEXT(clGetDeviceInfo, device, CL_DEVICE_NAME) : NULL;
    char *extensions = device ? GET_INFO_TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS) : NULL;
    void *gl = find_property(list, CL_GL_CONTEXT_KHR);
    if (gl) gl_rescan();

    // The query for GL's device has side effects on some drivers, so it is made only if sharing looks unlikely to work.
    bool may_not_share = gl && (code || !extensions || !strstr(extensions, "cl_khr_gl_sharing"));
    cl_device_id runs_gl = may_not_share ? find_gl_device(platform, list) : NULL;
    char *other = runs_gl ? GET_INFO_TEXT(clGetDeviceInfo, runs_gl, CL_DEVICE_NAME) : NULL;
    const GLubyte *renderer = may_not_share && gl_current() == gl ? GL(GetString)(GL_RENDERER) : NULL;

    bool emulated = platform && next->clGetExtensionFunctionAddressForPlatform(platform, MARKER_FUNCTION);
    bool gl_runs_elsewhere = may_not_share && (!runs_gl || runs_gl != device);
    void *egl_display = find_property(list, CL_EGL_DISPLAY_KHR);
    void *glx_display = find_property(list, CL_GLX_DISPLAY_KHR);
    record(c, "context", code, "ppppuussss", context, gl, egl_display, glx_display, emulated, gl_runs_elsewhere, name,
           extensions, other, renderer);
    free(name);
    free(extensions);
    free(other);
}

static cl_context create_context(const cl_context_properties *list, cl_uint n, const cl_device_id *devices, NOTIFY,
                                 cl_int *error) {
    CALL("clCreateContext");
    ENSURE_ERROR_POINTER;
    cl_context context = next->clCreateContext(list, n, devices, notify, data, error);
    bool has_device = n && devices && *error != CL_INVALID_DEVICE;
    record_context(&c, context, *error, list, has_device ? devices[0] : NULL);
    return context;
}

static cl_context create_from_type(const cl_context_properties *list, cl_device_type type, NOTIFY, cl_int *error) {
    CALL("clCreateContextFromType");
    ENSURE_ERROR_POINTER;
    cl_context context = next->clCreateContextFromType(list, type, notify, data, error);
    cl_platform_id platform = find_property(list, CL_CONTEXT_PLATFORM);
    cl_device_id devices[64] = {0};
    if (!*error)
        next->clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof devices, devices, NULL);
    else if (platform && *error != CL_INVALID_PLATFORM)
        next->clGetDeviceIDs(platform, type, 1, devices, NULL);
    record_context(&c, context, *error, list, devices[0]);
    return context;
}

void install_contexts(cl_icd_dispatch *table) {
    table->clCreateContext = create_context;
    table->clCreateContextFromType = create_from_type;
}
