// Acquire and release, which are the only times that contents are copied. Both block until the copy is done.
#include "emulation.h"

// A job for the GL thread: check that an object's storage is unchanged, and if so copy its contents.
typedef struct {
    const shared_object *object;
    void *host; // NULL to check without copying
    bool to_gl;
    bool intact; // the result of the check
} transfer_job;

static void run_transfer_job(void *data) {
    transfer_job *job = data;
    description now = describe(job->object->gl);
    job->intact = memcmp(&now.storage, &job->object->storage, sizeof now.storage) == 0;
    if (job->intact && job->host) transfer(job->object, job->host, job->to_gl);
}

static cl_int check_object(const char *call, bool acquire, gl_thread *thread, cl_context context, cl_mem mem) {
    shared_object *s = find_shared(mem);
    if (!s)
        return refuse(mem ? CL_INVALID_GL_OBJECT : CL_INVALID_MEM_OBJECT, call,
                      "the memory was not made from a GL object");
    if (s->context != context) return refuse(CL_INVALID_CONTEXT, call, "the memory belongs to another context");
    if (s->acquired == acquire)
        return misuse(CL_INVALID_OPERATION, call,
                      acquire ? "the object is acquired already" : "the object is not acquired");
    transfer_job job = {s};
    if (!gl_thread_run(thread, run_transfer_job, &job) || !job.intact)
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

// Stores the digest of a read-only object's contents, and returns whether they have changed since the last call.
static bool update_digest(shared_object *s, const void *host) {
    uint64_t before = s->digest;
    s->digest = digest(host, pixel_count(s) * s->format.offered_bytes);
    return s->digest != before;
}

static cl_int copy_from_gl(gl_thread *thread, cl_command_queue queue, shared_object *s, void *host) {
    transfer_job job = {s, host, .to_gl = false};
    gl_thread_run(thread, run_transfer_job, &job);
    if (!job.intact) return CL_SUCCESS;
    if (s->flags == CL_MEM_READ_ONLY) update_digest(s, host);

    size_t origin[3] = {0};
    size_t n = pixel_count(s);
    widen(&s->format, host, n);
    if (!s->format.layout) return next->clEnqueueWriteBuffer(queue, s->mem, CL_TRUE, 0, n, host, 0, NULL, NULL);
    return next->clEnqueueWriteImage(queue, s->mem, CL_TRUE, origin, s->region, 0, 0, host, 0, NULL, NULL);
}

static cl_int copy_to_gl(gl_thread *thread, cl_command_queue queue, shared_object *s, void *host) {
    size_t origin[3] = {0};
    size_t n = pixel_count(s);
    cl_int code = s->format.layout
                      ? next->clEnqueueReadImage(queue, s->mem, CL_TRUE, origin, s->region, 0, 0, host, 0, NULL, NULL)
                      : next->clEnqueueReadBuffer(queue, s->mem, CL_TRUE, 0, n, host, 0, NULL, NULL);
    if (code) return code;
    narrow(&s->format, host, n);

    // CL_MEM_READ_ONLY restricts only kernels, so the host's commands may have written the object. If they have not, it
    // is not copied back, because that could undo the work of another cl_mem that shares the same GL object.
    if (s->flags == CL_MEM_READ_ONLY && !update_digest(s, host)) return CL_SUCCESS;
    transfer_job job = {s, host, .to_gl = true};
    gl_thread_run(thread, run_transfer_job, &job);
    return CL_SUCCESS;
}

static cl_int copy_contents(bool acquire, gl_thread *thread, cl_command_queue queue, shared_object *s) {
    const pixel_format *f = &s->format;
    size_t pixel_bytes = f->stored_bytes > f->offered_bytes ? f->stored_bytes : f->offered_bytes;
    void *host = malloc(pixel_count(s) * pixel_bytes);
    if (!host) return CL_OUT_OF_HOST_MEMORY;
    cl_int code = acquire ? copy_from_gl(thread, queue, s, host) : copy_to_gl(thread, queue, s, host);
    free(host);
    return code;
}

static cl_int hand_over(const char *call, bool acquire, cl_command_queue queue, cl_uint n, const cl_mem *mems,
                        WAIT_LIST) {
    cl_context context;
    cl_int code = next->clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    if (code) return code;
    if ((n == 0) != (mems == NULL)) return refuse(CL_INVALID_VALUE, call, "the count and the list disagree");
    if ((wait_count == 0) != (wait_list == NULL))
        return refuse(CL_INVALID_EVENT_WAIT_LIST, call, "the count of events and their list disagree");
    if (!acquire) code = check_waits(call, wait_count, wait_list);
    if (code) return code;

    gl_thread *thread = gl_thread_of(call, context);
    if (!thread) return CL_INVALID_CONTEXT;
    for (cl_uint i = 0; i < n && !code; i++) code = check_object(call, acquire, thread, context, mems[i]);
    if (!code && wait_count) code = next->clWaitForEvents(wait_count, wait_list);
    if (code == CL_INVALID_EVENT) return CL_INVALID_EVENT_WAIT_LIST;

    for (cl_uint i = 0; i < n && !code; i++) {
        shared_object *s = find_shared(mems[i]);
        if (s->acquired == acquire) continue; // it is listed twice, or the emulation has let a misuse pass
        code = copy_contents(acquire, thread, queue, s);
        if (!code) s->acquired = acquire;
    }
    if (code || !event) return code;

    code = next->clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, event);
    if (code) return code;
    set_command_type(*event, acquire ? CL_COMMAND_ACQUIRE_GL_OBJECTS : CL_COMMAND_RELEASE_GL_OBJECTS);
    return CL_SUCCESS;
}

static cl_int acquire(cl_command_queue queue, cl_uint n, const cl_mem *mems, WAIT_LIST) {
    return hand_over("clEnqueueAcquireGLObjects", true, queue, n, mems, wait_count, wait_list, event);
}

static cl_int release(cl_command_queue queue, cl_uint n, const cl_mem *mems, WAIT_LIST) {
    return hand_over("clEnqueueReleaseGLObjects", false, queue, n, mems, wait_count, wait_list, event);
}

void install_handover(cl_icd_dispatch *table) {
    table->clEnqueueAcquireGLObjects = acquire;
    table->clEnqueueReleaseGLObjects = release;
}
