// Records commands on memory, and every way in which the program can learn that a command is done.
#include "watcher.h"

#include "../common/commands.h"

// More commands in the form of COMMANDS. They matter only for their events and their order.
#define OTHERS(X) \
    X(UnmapMemObject, false, m, NULL, (cl_mem m, void *host), \
      (m, host)) \
    X(MigrateMemObjects, false, NULL, NULL, (cl_uint n, const cl_mem *mems, cl_mem_migration_flags flags), \
      (n, mems, flags)) \
    X(NativeKernel, false, NULL, NULL, \
      (void(CL_CALLBACK * f)(void *), void *block, size_t bytes, cl_uint n, const cl_mem *mems, const void **at), \
      (f, block, bytes, n, mems, at)) \
    X(SVMMemcpy, block, NULL, NULL, (cl_bool block, void *to, const void *from, size_t n), \
      (block, to, from, n)) \
    X(SVMMemFill, false, NULL, NULL, (void *to, const void *value, size_t size, size_t n), \
      (to, value, size, n)) \
    X(SVMMap, block, NULL, NULL, (cl_bool block, cl_map_flags flags, void *at, size_t n), \
      (block, flags, at, n)) \
    X(SVMUnmap, false, NULL, NULL, (void *at), \
      (at))

// Records the memory that a command uses. This comes before the call, because a driver may never return if the memory
// is not acquired.
static void record_memory_use(const call *c, cl_mem a, cl_mem b) {
    if (a && sharing) record(&(call){c->name}, "before-command", CL_SUCCESS, "pp", a, b);
}

#define WATCH(name, blocks, a, b, parameters, arguments) \
    static cl_int watch_##name(cl_command_queue queue, UNPACK parameters, WAIT_LIST) { \
        CALL("clEnqueue" #name); \
        record_memory_use(&c, a, b); \
        return ENQUEUE("command", NULL, next->clEnqueue##name(queue, UNPACK arguments, wait_count, wait_list, place), \
                       "u", blocks); \
    }
COMMANDS(WATCH)
OTHERS(WATCH)

#define WATCH_MAP(name, blocks, a, b, parameters, arguments) \
    static void *watch_##name(cl_command_queue queue, UNPACK parameters, WAIT_LIST, cl_int *error) { \
        CALL("clEnqueue" #name); \
        record_memory_use(&c, a, b); \
        ENSURE_ERROR_POINTER; \
        void *host; \
        ENQUEUE("command", NULL, \
                (host = next->clEnqueue##name(queue, UNPACK arguments, wait_count, wait_list, place, error), *error), \
                "u", blocks); \
        return host; \
    }
MAPS(WATCH_MAP)

static cl_int marker(cl_command_queue queue, WAIT_LIST) {
    CALL("clEnqueueMarkerWithWaitList");
    return ENQUEUE("command", NULL, next->clEnqueueMarkerWithWaitList(queue, wait_count, wait_list, place), "u", false);
}

static cl_int barrier(cl_command_queue queue, WAIT_LIST) {
    CALL("clEnqueueBarrierWithWaitList");
    return ENQUEUE("command", NULL, next->clEnqueueBarrierWithWaitList(queue, wait_count, wait_list, place), "u",
                   false);
}

static cl_int old_marker(cl_command_queue queue, cl_event *event) {
    CALL("clEnqueueMarker");
    cl_int code = next->clEnqueueMarker(queue, event);
    record(&c, "command", code, "pp", queue, code ? NULL : *event);
    return code;
}

static cl_int old_barrier(cl_command_queue queue, cl_uint wait_count, const cl_event *wait_list) {
    CALL("clEnqueueWaitForEvents");
    cl_int code = next->clEnqueueWaitForEvents(queue, wait_count, wait_list);
    record(&c, "command", code, "ppl", queue, NULL, code ? 0 : wait_count, wait_list);
    return code;
}

static cl_int flush(cl_command_queue queue) {
    CALL("clFlush");
    cl_int code = next->clFlush(queue);
    if (tracing) record(&c, "span", code, "");
    return code;
}

static cl_int finish(cl_command_queue queue) {
    CALL("clFinish");
    cl_int code = next->clFinish(queue);
    record(&c, "command", code, "ppu", queue, NULL, true);
    return code;
}

static cl_int wait_for(cl_uint n, const cl_event *events) {
    CALL("clWaitForEvents");
    cl_int code = next->clWaitForEvents(n, events);
    record(&c, "waited", code, "l", n, events);
    return code;
}

static cl_int event_info(cl_event event, cl_event_info key, size_t capacity, void *out, size_t *out_bytes) {
    cl_int code = next->clGetEventInfo(event, key, capacity, out, out_bytes);
    if (!code && out && key == CL_EVENT_COMMAND_EXECUTION_STATUS && *(cl_int *)out <= CL_COMPLETE)
        record(&(call){"clGetEventInfo"}, "waited", code, "l", 1, &event);
    return code;
}

// Setting a completion callback counts as a wait from that moment, because what the callback does cannot be seen.
static cl_int set_callback(cl_event event, cl_int status, void(CL_CALLBACK *notify)(cl_event, cl_int, void *),
                           void *data) {
    if (status == CL_COMPLETE) record(&(call){"clSetEventCallback"}, "waited", CL_SUCCESS, "l", 1, &event);
    return next->clSetEventCallback(event, status, notify, data);
}

void install_commands(cl_icd_dispatch *table) {
#define INSTALL(name, ...) table->clEnqueue##name = watch_##name;
    COMMANDS(INSTALL)
    OTHERS(INSTALL)
    MAPS(INSTALL)
    table->clEnqueueMarkerWithWaitList = marker;
    table->clEnqueueBarrierWithWaitList = barrier;
    table->clEnqueueMarker = old_marker;
    table->clEnqueueWaitForEvents = old_barrier;
    table->clFlush = flush;
    table->clFinish = finish;
    table->clWaitForEvents = wait_for;
    table->clGetEventInfo = event_info;
    table->clSetEventCallback = set_callback;
}
