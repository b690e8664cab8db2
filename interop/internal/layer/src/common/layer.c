// The entry points that the OpenCL loader calls, and helpers for answering queries.
#include "common.h"

#include <CL/cl_layer.h>

const cl_icd_dispatch *next;
static cl_icd_dispatch table;

cl_int answer_query(const void *value, size_t bytes, size_t capacity, void *out, size_t *out_bytes) {
    if (out && capacity < bytes) return CL_INVALID_VALUE;
    if (out) memcpy(out, value, bytes);
    if (out_bytes) *out_bytes = bytes;
    return CL_SUCCESS;
}

void *sharing_function(const char *name) {
#define OFFER(function) \
    if (strcmp(name, #function) == 0) return table.function
    OFFER(clGetGLContextInfoKHR);
    OFFER(clCreateEventFromGLsyncKHR);
    OFFER(clGetGLObjectInfo);
    OFFER(clGetGLTextureInfo);
    OFFER(clCreateFromGLBuffer);
    OFFER(clCreateFromGLRenderbuffer);
    OFFER(clEnqueueAcquireGLObjects);
    OFFER(clEnqueueReleaseGLObjects);
    OFFER(clCreateFromGLTexture);
    OFFER(clCreateFromGLTexture2D);
    OFFER(clCreateFromGLTexture3D);
    return NULL;
}

void *find_property(const cl_context_properties *list, cl_context_properties key) {
    for (; list && list[0]; list += 2)
        if (list[0] == key) return (void *)list[1];
    return NULL;
}

EXPORT cl_int clGetLayerInfo(cl_layer_info key, size_t capacity, void *out, size_t *out_bytes) {
    enum { name_key = 0x4241 };
    if (key == name_key) return answer_query(layer_name, strlen(layer_name) + 1, capacity, out, out_bytes);
    if (key != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    return answer_query(&version, sizeof version, capacity, out, out_bytes);
}

EXPORT cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *below, cl_uint *own_entries,
                          const cl_icd_dispatch **own) {
    enum { all = sizeof table / sizeof(void *) };
    // If `next` is set, another loader in this process already has the layer, and two cannot share it.
    if (entries < all || next) return CL_INVALID_VALUE;
    next = below;
    fill_table(&table);
    *own = &table;
    *own_entries = all;
    return CL_SUCCESS;
}
