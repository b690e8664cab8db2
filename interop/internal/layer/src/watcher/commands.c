// Commands on memory, and every way in which the program can learn that a command is done.
#include "watcher.h"

#include "../common/commands.h"

// In the form of COMMANDS. These count only for their events and their order.
#define OTHERS(X) \
    X(UnmapMemObject, false, m, NULL, (cl_mem m, void *host), (m, host)) \
    X(MigrateMemObjects, false, NULL, NULL, (cl_uint n, const cl_mem *mems, cl_mem_migration_flags flags), (n, mems, flags)) \
    X(NativeKernel, false, NULL, NULL, (void(CL_CALLBACK * f)(void *), void *block, size_t bytes, cl_uint n, const cl_mem *mems, const void **at), \
      (f, block, bytes, n, mems, at)) \
    X(SVMMemcpy, block, NULL, NULL, (cl_bool block, void *to, const void *from, size_t n), (block, to, from, n)) \
    X(SVMMemFill, false, NULL, NULL, (void *to, const void *value, size_t size, size_t n), (to, value, size, n)) \
    X(SVMMap, block, NULL, NULL, (cl_bool block, cl_map_flags flags, void *at, size_t n), (block, flags, at, n)) \
    X(SVMUnmap, false, NULL, NULL, (void *at), (at))

// Before the call, from which a driver may not return if the memory is not acquired.
static void touch(const call *c, cl_mem a, cl_mem b) {
    if (a && sharing) tell(&(call){c->name}, "touching", CL_SUCCESS, "pp", a, b);
}

#define WATCH(name, blocks, a, b, parameters, arguments) \
    static cl_int watch_##name(cl_command_queue queue, SPREAD parameters, WAIT_LIST) { \
        CALL("clEnqueue" #name); \
        touch(&c, a, b); \
        return ENQUEUE("command", NULL, next->clEnqueue##name(queue, SPREAD arguments, waits, wait, place), "u", blocks); \
    }
COMMANDS(WATCH)
OTHERS(WATCH)

#define WATCH_MAP(name, blocks, a, b, parameters, arguments) \
    static void *watch_##name(cl_command_queue queue, SPREAD parameters, WAIT_LIST, cl_int *error) { \
        CALL("clEnqueue" #name); \
        touch(&c, a, b); \
        KEEP_ERROR; \
        void *host; \
        ENQUEUE("command", NULL, (host = next->clEnqueue##name(queue, SPREAD arguments, waits, wait, place, error), *error), "u", blocks); \
        return host; \
    }
MAPS(WATCH_MAP)

static cl_int marker(cl_command_queue queue, WAIT_LIST) {
    CALL("clEnqueueMarkerWithWaitList");
    return ENQUEUE("command", NULL, next->clEnqueueMarkerWithWaitList(queue, waits, wait, place), "u", false);
}

static cl_int barrier(cl_command_queue queue, WAIT_LIST) {
    CALL("clEnqueueBarrierWithWaitList");
    return ENQUEUE("command", NULL, next->clEnqueueBarrierWithWaitList(queue, waits, wait, place), "u", false);
}

static cl_int old_marker(cl_command_queue queue, cl_event *event) {
    CALL("clEnqueueMarker");
    cl_int code = next->clEnqueueMarker(queue, event);
    tell(&c, "command", code, "pp", queue, code ? NULL : *event);
    return code;
}

static cl_int old_barrier(cl_command_queue queue, cl_uint waits, const cl_event *wait) {
    CALL("clEnqueueWaitForEvents");
    cl_int code = next->clEnqueueWaitForEvents(queue, waits, wait);
    tell(&c, "command", code, "ppl", queue, NULL, code ? 0 : waits, wait);
    return code;
}

static cl_int flush(cl_command_queue queue) {
    CALL("clFlush");
    cl_int code = next->clFlush(queue);
    if (tracing) tell(&c, "span", code, "");
    return code;
}

static cl_int finish(cl_command_queue queue) {
    CALL("clFinish");
    cl_int code = next->clFinish(queue);
    tell(&c, "command", code, "ppu", queue, NULL, true);
    return code;
}

static cl_int wait_for(cl_uint n, const cl_event *events) {
    CALL("clWaitForEvents");
    cl_int code = next->clWaitForEvents(n, events);
    tell(&c, "waited", code, "l", n, events);
    return code;
}

static cl_int event_info(cl_event event, cl_event_info key, size_t room, void *out, size_t *got) {
    cl_int code = next->clGetEventInfo(event, key, room, out, got);
    if (!code && out && key == CL_EVENT_COMMAND_EXECUTION_STATUS && *(cl_int *)out <= CL_COMPLETE)
        tell(&(call){"clGetEventInfo"}, "waited", code, "l", 1, &event);
    return code;
}

// A callback for the end counts as a wait from the start: what the program does with it cannot be seen.
static cl_int set_callback(cl_event event, cl_int status, void(CL_CALLBACK *notify)(cl_event, cl_int, void *), void *data) {
    if (status == CL_COMPLETE) tell(&(call){"clSetEventCallback"}, "waited", CL_SUCCESS, "l", 1, &event);
    return next->clSetEventCallback(event, status, notify, data);
}

void add_commands(cl_icd_dispatch *table) {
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
