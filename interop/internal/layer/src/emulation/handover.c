// Acquire and release: the only moments at which contents move. Both block until the copy is done.
#include "emulation.h"

typedef struct {
    const shared *object;
    void *host; // NULL only to check the object
    bool to_gl, intact;
} errand;

static void run_errand(void *data) {
    errand *e = data;
    description now = describe(e->object->gl);
    e->intact = memcmp(&now.storage, &e->object->storage, sizeof now.storage) == 0;
    if (e->intact && e->host) transfer(e->object, e->host, e->to_gl);
}

static cl_int check_object(const char *call, bool acquire, courier *c, cl_context context, cl_mem mem) {
    shared *s = find_shared(mem);
    if (!s) return refuse(mem ? CL_INVALID_GL_OBJECT : CL_INVALID_MEM_OBJECT, call, "the memory was not made from a GL object");
    if (s->context != context) return refuse(CL_INVALID_CONTEXT, call, "the memory belongs to another context");
    if (s->acquired == acquire) return misuse(CL_INVALID_OPERATION, call, acquire ? "the object is acquired already" : "the object is not acquired");
    errand e = {s};
    if (!courier_run(c, run_errand, &e) || !e.intact)
        return misuse(CL_INVALID_GL_OBJECT, call, "the GL object was deleted or given new storage after it was shared");
    return CL_SUCCESS;
}

static uint64_t digest(const unsigned char *bytes, size_t n) {
    uint64_t sum = 0;
    for (size_t i = 0; i < n; i += sizeof sum) {
        uint64_t word = 0;
        memcpy(&word, bytes + i, n - i < sizeof word ? n - i : sizeof word);
        sum = ((sum << 5 | sum >> 59) ^ word) * 0x9E3779B97F4A7C15;
    }
    return sum;
}

// The host's commands may write what kernels only read. If they have not, it stays out of the way of another cl_mem of the same object.
static bool unchanged(bool acquire, shared *s, const void *host) {
    if (s->flags != CL_MEM_READ_ONLY) return false;
    uint64_t was = s->digest;
    s->digest = digest(host, pixel_count(s) * s->format.offered_bytes);
    return !acquire && s->digest == was;
}

static cl_int move(bool acquire, courier *c, cl_command_queue queue, shared *s) {
    size_t origin[3] = {0}, n = pixel_count(s);
    errand e = {s, malloc(n * (s->format.held_bytes > s->format.offered_bytes ? s->format.held_bytes : s->format.offered_bytes)), !acquire};
    if (!e.host) return CL_OUT_OF_HOST_MEMORY;
    cl_int code = CL_SUCCESS;
    if (!acquire) {
        code = s->format.layout ? next->clEnqueueReadImage(queue, s->mem, CL_TRUE, origin, s->region, 0, 0, e.host, 0, NULL, NULL)
                                : next->clEnqueueReadBuffer(queue, s->mem, CL_TRUE, 0, n, e.host, 0, NULL, NULL);
        narrow(&s->format, e.host, n);
    }
    if (!code && (acquire || !unchanged(false, s, e.host))) courier_run(c, run_errand, &e);
    if (acquire && e.intact) {
        unchanged(true, s, e.host);
        widen(&s->format, e.host, n);
        code = s->format.layout ? next->clEnqueueWriteImage(queue, s->mem, CL_TRUE, origin, s->region, 0, 0, e.host, 0, NULL, NULL)
                                : next->clEnqueueWriteBuffer(queue, s->mem, CL_TRUE, 0, n, e.host, 0, NULL, NULL);
    }
    free(e.host);
    return code;
}

static cl_int hand_over(const char *call, bool acquire, cl_command_queue queue, cl_uint n, const cl_mem *mems, WAIT_LIST) {
    cl_context context;
    cl_int code = next->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    if (code) return code;
    if ((n == 0) != (mems == NULL)) return refuse(CL_INVALID_VALUE, call, "the count and the list disagree");
    if ((waits == 0) != (wait == NULL)) return refuse(CL_INVALID_EVENT_WAIT_LIST, call, "the count of events and their list disagree");
    if (!acquire && (code = check_waits(call, waits, wait))) return code;
    courier *c = courier_of(call, context);
    if (!c) return CL_INVALID_CONTEXT;
    for (cl_uint i = 0; i < n && !code; i++) code = check_object(call, acquire, c, context, mems[i]);
    if (!code && waits) code = next->clWaitForEvents(waits, wait);
    if (code == CL_INVALID_EVENT) return CL_INVALID_EVENT_WAIT_LIST;
    for (cl_uint i = 0; i < n && !code; i++) {
        shared *s = find_shared(mems[i]);
        if (s->acquired != acquire && !(code = move(acquire, c, queue, s))) s->acquired = acquire;
    }
    if (code || !event || (code = next->clEnqueueMarkerWithWaitList(queue, waits, wait, event))) return code;
    relabel(*event, acquire ? CL_COMMAND_ACQUIRE_GL_OBJECTS : CL_COMMAND_RELEASE_GL_OBJECTS);
    return CL_SUCCESS;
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
