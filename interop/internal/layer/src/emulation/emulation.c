// The emulation's start-up, and the queries through which it offers its extensions.
#include "emulation.h"

const char layer_name[] = "Kernelscope: emulated cl_khr_gl_sharing";
bool lenient;

cl_int refuse(cl_int code, const char *call, const char *why) {
    fprintf(stderr, "kernelscope emulation: %s: %s\n", call, why);
    return code;
}

cl_int misuse(cl_int code, const char *call, const char *why) { return lenient ? CL_SUCCESS : refuse(code, call, why); }

// cl_khr_gl_depth_images must be last, because it is offered only on some devices.
static const cl_name_version offered[] = {
    {CL_MAKE_VERSION(1, 0, 0), "cl_khr_gl_sharing"},
    {CL_MAKE_VERSION(1, 0, 0), "cl_khr_gl_event"},
    {CL_MAKE_VERSION(1, 0, 0), "cl_khr_gl_depth_images"},
};

// Answers a query with the driver's list of extensions, `own`, plus the offered extensions that the list lacks. It
// frees `own`. The list is either text or an array of cl_name_version.
static cl_int answer_extensions(char *own, size_t bytes, bool text, bool depth, size_t capacity, void *out,
                                size_t *out_bytes) {
    char *list = realloc(own, bytes + sizeof offered);
    if (!list) {
        free(own);
        return CL_OUT_OF_HOST_MEMORY;
    }

    size_t count = depth ? COUNT(offered) : COUNT(offered) - 1;
    for (size_t i = 0; i < count; i++) {
        if (memmem(list, bytes, offered[i].name, strlen(offered[i].name))) continue;
        if (text) {
            strcat(list, " ");
            strcat(list, offered[i].name);
            bytes = strlen(list) + 1;
        } else {
            memcpy(list + bytes, &offered[i], sizeof *offered);
            bytes += sizeof *offered;
        }
    }
    cl_int code = answer_query(list, bytes, capacity, out, out_bytes);
    free(list);
    return code;
}

static cl_int device_info(cl_device_id device, cl_device_info key, size_t capacity, void *out, size_t *out_bytes) {
    if (key != CL_DEVICE_EXTENSIONS && key != CL_DEVICE_EXTENSIONS_WITH_VERSION)
        return next->clGetDeviceInfo(device, key, capacity, out, out_bytes);
    size_t bytes = 0;
    char *own = GET_INFO(&bytes, clGetDeviceInfo, device, key);
    if (!own) return next->clGetDeviceInfo(device, key, capacity, out, out_bytes);
    return answer_extensions(own, bytes, key == CL_DEVICE_EXTENSIONS, emulates_depth(device), capacity, out, out_bytes);
}

static cl_int platform_info(cl_platform_id platform, cl_platform_info key, size_t capacity, void *out,
                            size_t *out_bytes) {
    if (key != CL_PLATFORM_EXTENSIONS && key != CL_PLATFORM_EXTENSIONS_WITH_VERSION)
        return next->clGetPlatformInfo(platform, key, capacity, out, out_bytes);
    size_t bytes = 0;
    char *own = GET_INFO(&bytes, clGetPlatformInfo, platform, key);
    if (!own) return next->clGetPlatformInfo(platform, key, capacity, out, out_bytes);
    return answer_extensions(own, bytes, key == CL_PLATFORM_EXTENSIONS, false, capacity, out, out_bytes);
}

// Only its address matters: finding it proves that the emulation is loaded.
static void marker_function(void) {}

static void *own_function(const char *name) {
    if (!name) return NULL;
    if (strcmp(name, MARKER_FUNCTION) == 0) return (void *)marker_function;
    return sharing_function(name);
}

static void *extension_function(const char *name) {
    return own_function(name) ?: next->clGetExtensionFunctionAddress(name);
}

static void *platform_extension_function(cl_platform_id platform, const char *name) {
    return own_function(name) ?: next->clGetExtensionFunctionAddressForPlatform(platform, name);
}

void fill_table(cl_icd_dispatch *table) {
    lenient = getenv("KERNELSCOPE_WATCH_EMULATES") != NULL;
    table->clGetDeviceInfo = device_info;
    table->clGetPlatformInfo = platform_info;
    table->clGetExtensionFunctionAddress = extension_function;
    table->clGetExtensionFunctionAddressForPlatform = platform_extension_function;
    install_contexts(table);
    install_objects(table);
    install_handover(table);
    install_depth(table);
    install_events(table);
    install_guards(table);
}
