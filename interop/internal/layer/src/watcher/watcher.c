// The watcher's start-up, and the records of new contexts.
#include "watcher.h"

#include <errno.h>

const char layer_name[] = "Kernelscope: watcher";
_Atomic bool layer_loaded;

static char *layers;
static size_t layers_length;

__attribute__((constructor)) static void measure_layers(void) {
    layers = getenv("OPENCL_LAYERS");
    if (layers) layers_length = strlen(layers);
}

// ocl-icd 2.3.1 splits OPENCL_LAYERS in place by overwriting its colons. That would leave the program's children with
// only the first layer, so this puts the colons back.
static void restore_layers(void) {
    for (size_t i = 0; i < layers_length && layers == getenv("OPENCL_LAYERS"); i++)
        if (!layers[i]) layers[i] = ':';
}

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

    bool emulated = platform && next->clGetExtensionFunctionAddressForPlatform(platform, HANDSHAKE);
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

// Returns the layer's wrapper for a function that the driver has handed out, which would otherwise bypass the layer.
static void *wrapper_for(void *found, const char *name) {
    if (!found) return NULL;
    return sharing_function(name) ?: found;
}

static void *extension_function(const char *name) {
    return wrapper_for(next->clGetExtensionFunctionAddress(name), name);
}

static void *platform_extension_function(cl_platform_id platform, const char *name) {
    return wrapper_for(next->clGetExtensionFunctionAddressForPlatform(platform, name), name);
}

void fill_table(cl_icd_dispatch *table) {
    layer_loaded = true;
    restore_layers();
    record(&(call){"clInitLayer"}, "layer", CL_SUCCESS, "s", program_invocation_short_name);
    table->clCreateContext = create_context;
    table->clCreateContextFromType = create_from_type;
    table->clGetExtensionFunctionAddress = extension_function;
    table->clGetExtensionFunctionAddressForPlatform = platform_extension_function;
    install_objects(table);
    install_kernels(table);
    install_commands(table);
    install_sharing(table);
    install_timing(table);
}
