// The loader's way in.
#include "layer.h"

#include <CL/cl_layer.h>
#include <stdio.h>

#define EXPORT __attribute__((visibility("default")))

const cl_icd_dispatch *next;

cl_int refuse(cl_int code, const char *call, const char *why) {
    fprintf(stderr, "kernelscope emulation: %s: %s\n", call, why);
    return code;
}

cl_int answer(const void *value, size_t bytes, size_t room, void *out, size_t *got) {
    if (out && room < bytes) return CL_INVALID_VALUE;
    if (out) memcpy(out, value, bytes);
    if (got) *got = bytes;
    return CL_SUCCESS;
}

EXPORT cl_int clGetLayerInfo(cl_layer_info key, size_t room, void *out, size_t *got) {
    static const char name[] = "Kernelscope: emulated cl_khr_gl_sharing";
    enum { layer_name = 0x4241 };
    if (key == layer_name) return answer(name, sizeof name, room, out, got);
    if (key != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    return answer(&(cl_layer_api_version){CL_LAYER_API_VERSION_100}, sizeof(cl_layer_api_version), room, out, got);
}

EXPORT cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *below, cl_uint *own_entries, const cl_icd_dispatch **own) {
    static cl_icd_dispatch table; // null entries pass through
    enum { all = sizeof table / sizeof(void *) };
    if (entries < all) return CL_INVALID_VALUE;
    next = below;
    add_contexts(&table);
    add_objects(&table);
    add_handover(&table);
    add_guards(&table);
    *own = &table;
    *own_entries = all;
    return CL_SUCCESS;
}
