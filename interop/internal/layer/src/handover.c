// Acquire and release: the only moments at which contents move.
#include "layer.h"

static cl_int check_objects(const char *call, bool acquire, cl_command_queue queue, cl_uint n, const cl_mem *mems) {
    cl_context context;
    cl_int code = next->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    if (code) return code;
    if ((n == 0) != (mems == NULL)) return refuse(CL_INVALID_VALUE, call, "the count and the list disagree");
    if ((code = check_context(call, context))) return code;
    for (cl_uint i = 0; i < n; i++) {
        shared *s = find_shared(mems[i]);
        storage now;
        if (!s) return refuse(CL_INVALID_GL_OBJECT, call, "the memory was not made from a GL object");
        if (s->context != context) return refuse(CL_INVALID_CONTEXT, call, "the memory belongs to another context");
        if (s->acquired == acquire) return refuse(CL_INVALID_OPERATION, call, acquire ? "the object is acquired already" : "the object is not acquired");
        if (!(s->type ? gl_texture_storage : gl_buffer_storage)(s->name, &now) || memcmp(&now, &s->storage, sizeof now) != 0)
            return refuse(CL_INVALID_GL_OBJECT, call, "the GL object was deleted or given new storage after it was shared");
    }
    return CL_SUCCESS;
}

static cl_int move(bool acquire, cl_command_queue queue, shared *s) {
    if (!acquire && s->flags == CL_MEM_READ_ONLY) return CL_SUCCESS;
    void *host = malloc(s->bytes);
    if (!host) return CL_OUT_OF_HOST_MEMORY;
    size_t origin[3] = {0}, region[3] = {s->storage.width, s->storage.height, 1};
    cl_int code;
    if (acquire) {
        gl_read(s->name, s->type, s->bytes, host);
        code = s->type ? next->clEnqueueWriteImage(queue, s->mem, CL_TRUE, origin, region, 0, 0, host, 0, NULL, NULL)
                       : next->clEnqueueWriteBuffer(queue, s->mem, CL_TRUE, 0, s->bytes, host, 0, NULL, NULL);
    } else {
        code = s->type ? next->clEnqueueReadImage(queue, s->mem, CL_TRUE, origin, region, 0, 0, host, 0, NULL, NULL)
                       : next->clEnqueueReadBuffer(queue, s->mem, CL_TRUE, 0, s->bytes, host, 0, NULL, NULL);
        if (!code) gl_write(s->name, s->type, s->storage, host);
    }
    free(host);
    return code;
}

static cl_int hand_over(const char *call, bool acquire, cl_command_queue queue, cl_uint n, const cl_mem *mems, WAIT_LIST) {
    cl_int code = check_objects(call, acquire, queue, n, mems);
    if (!code && waits) code = next->clWaitForEvents(waits, wait);
    for (cl_uint i = 0; i < n && !code; i++) {
        shared *s = find_shared(mems[i]);
        if (!(code = move(acquire, queue, s))) s->acquired = acquire;
    }
    return code || !event ? code : next->clEnqueueMarkerWithWaitList(queue, 0, NULL, event);
}

static cl_int acquire(cl_command_queue queue, cl_uint n, const cl_mem *mems, WAIT_LIST) {
    return hand_over("clEnqueueAcquireGLObjects", true, queue, n, mems, waits, wait, event);
}

static cl_int release(cl_command_queue queue, cl_uint n, const cl_mem *mems, WAIT_LIST) {
    return hand_over("clEnqueueReleaseGLObjects", false, queue, n, mems, waits, wait, event);
}

void add_handover(cl_icd_dispatch *table) {
    table->clEnqueueAcquireGLObjects = acquire;
    table->clEnqueueReleaseGLObjects = release;
}
