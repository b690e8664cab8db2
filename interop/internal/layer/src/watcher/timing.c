// Records queues, and the device's times for the trace. The times need profiling, which the layer turns on and hides
// from the program.
#include "watcher.h"

enum { max_properties = 32 };

// The properties that the program gave for a queue.
typedef struct {
    size_t bytes;
    cl_queue_properties given[max_properties];
} original_properties;

static map forced_queues; // the queues whose profiling the program did not ask for

// Records a new queue. `d` is NULL unless the layer has forced profiling on.
static cl_command_queue register_queue(const call *c, cl_command_queue queue, cl_context context, cl_device_id device,
                                       const original_properties *d) {
    if (!queue) return NULL;
    map_drop(&forced_queues, queue);
    original_properties *kept = d ? map_add(&forced_queues, queue, sizeof *d) : NULL;
    if (kept) *kept = *d;
    char *name = GET_INFO_TEXT(clGetDeviceInfo, device, CL_DEVICE_NAME);
    record(c, "queue", CL_SUCCESS, "pps", queue, context, name);
    free(name);
    return queue;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device, cl_command_queue_properties bits,
                                     cl_int *error) {
    CALL("clCreateCommandQueue");
    bool force = tracing && !(bits & CL_QUEUE_PROFILING_ENABLE);
    cl_command_queue queue =
        next->clCreateCommandQueue(context, device, force ? bits | CL_QUEUE_PROFILING_ENABLE : bits, error);
    return register_queue(&c, queue, context, device, force ? &(original_properties){0} : NULL);
}

static cl_command_queue create_queue_with_properties(cl_context context, cl_device_id device,
                                                     const cl_queue_properties *list, cl_int *error) {
    CALL("clCreateCommandQueueWithProperties");

    // Copy the list, with CL_QUEUE_PROPERTIES first so that its bits are in own[1].
    cl_queue_properties own[max_properties + 2] = {CL_QUEUE_PROPERTIES};
    size_t n = 0;
    size_t kept = 2;
    for (; list && list[n] && n + 2 < max_properties; n += 2) {
        if (list[n] == CL_QUEUE_PROPERTIES) {
            own[1] = list[n + 1];
        } else {
            own[kept++] = list[n];
            own[kept++] = list[n + 1];
        }
    }

    bool too_long = list && list[n];
    bool force = tracing && !too_long && !(own[1] & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
    original_properties d = {0};
    if (force && list) {
        d.bytes = (n + 1) * sizeof *list;
        memcpy(d.given, list, d.bytes);
    }
    own[1] |= CL_QUEUE_PROFILING_ENABLE;
    cl_command_queue queue = next->clCreateCommandQueueWithProperties(context, device, force ? own : list, error);
    return register_queue(&c, queue, context, device, force ? &d : NULL);
}

static cl_int queue_info(cl_command_queue queue, cl_command_queue_info key, size_t capacity, void *out,
                         size_t *out_bytes) {
    original_properties *d = map_find(&forced_queues, queue);
    if (d && key == CL_QUEUE_PROPERTIES_ARRAY) return answer_query(d->given, d->bytes, capacity, out, out_bytes);
    cl_int code = next->clGetCommandQueueInfo(queue, key, capacity, out, out_bytes);
    if (d && key == CL_QUEUE_PROPERTIES && out && !code)
        *(cl_command_queue_properties *)out &= ~CL_QUEUE_PROFILING_ENABLE;
    return code;
}

static cl_int profiling_info(cl_event event, cl_profiling_info key, size_t capacity, void *out, size_t *out_bytes) {
    cl_command_queue queue = NULL;
    next->clGetEventInfo(event, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL);
    if (map_find(&forced_queues, queue)) return CL_PROFILING_INFO_NOT_AVAILABLE;
    return next->clGetEventProfilingInfo(event, key, capacity, out, out_bytes);
}

typedef struct {
    const char *call;
    char *kernel;
    cl_command_queue queue;
    uint64_t entered, returned;
} timed_command;

// Records the times of a finished command, and frees `data`.
static void CL_CALLBACK record_times(cl_event event, cl_int status, void *data) {
    static const cl_profiling_info keys[] = {CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START,
                                             CL_PROFILING_COMMAND_END};
    timed_command *t = data;
    cl_ulong times[COUNT(keys)];
    for (size_t i = 0; !status && i < COUNT(keys); i++)
        status = next->clGetEventProfilingInfo(event, keys[i], sizeof *times, &times[i], NULL);
    if (!status)
        record(&(call){t->kernel ?: t->call}, "ran", CL_SUCCESS, "pppppp", t->queue, t->entered, t->returned, times[0],
               times[1], times[2]);
    free(t->kernel);
    free(t);
}

cl_event *event_place(cl_event *event, cl_event *own) { return event || !tracing ? event : own; }

void time_command(const call *c, cl_command_queue queue, cl_kernel kernel, cl_event *event, cl_event own) {
    timed_command *t = *event ? malloc(sizeof *t) : NULL;
    if (t) {
        char *name = kernel ? GET_INFO_TEXT(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME) : NULL;
        *t = (timed_command){c->name, name, queue, c->start, now()};
        cl_int code = next->clSetEventCallback(*event, CL_COMPLETE, record_times, t);
        if (code) record_times(*event, CL_INVALID_EVENT, t); // this only frees t
    }
    if (own) next->clReleaseEvent(own);
}

void install_timing(cl_icd_dispatch *table) {
    table->clCreateCommandQueue = create_queue;
    table->clCreateCommandQueueWithProperties = create_queue_with_properties;
    if (!tracing) return;
    table->clGetCommandQueueInfo = queue_info;
    table->clGetEventProfilingInfo = profiling_info;
}
