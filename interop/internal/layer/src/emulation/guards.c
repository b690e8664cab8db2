// Commands that would use a shared object while GL owns it fail, and none shows that a format is widened.
#include "emulation.h"

#include "../common/commands.h"

typedef struct {
    cl_mem at[128]; // the shared ones
} arguments;

static map kernels;

static cl_int check_turn(const char *call, const shared *s) {
    return s && !s->acquired ? misuse(CL_INVALID_OPERATION, call, "a shared object is used outside acquire and release") : CL_SUCCESS;
}

static bool widened(const shared *s) { return s && s->format.held_bytes != s->format.offered_bytes && s->format.layout != GL_DEPTH_STENCIL; }

static cl_int check_memory(const char *call, cl_mem mem) {
    shared *s = find_shared(mem);
    if (s && s->format.layout == GL_DEPTH_STENCIL) return refuse(CL_INVALID_OPERATION, call, "only kernels can use an image of depth and stencil");
    if (widened(s) && strcmp(call, "clEnqueueFillImage") != 0)
        return refuse(CL_INVALID_OPERATION, call, "the device lacks this image's format, whose emulation cannot be copied or mapped");
    return check_turn(call, s);
}

static cl_int check_kernel(const char *call, cl_kernel kernel, cl_uint waits, const cl_event *wait) {
    arguments *a = map_find(&kernels, kernel);
    cl_int code = check_waits(call, waits, wait);
    for (size_t i = 0; a && !code && i < COUNT(a->at); i++)
        if (a->at[i]) code = check_turn(call, find_shared(a->at[i]));
    return code;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t bytes, const void *value) {
    cl_int code = next->clSetKernelArg(kernel, index, bytes, value);
    if (code) return code;
    cl_mem mem = NULL;
    if (value && bytes == sizeof mem) memcpy(&mem, value, sizeof mem);
    if (!find_shared(mem)) mem = NULL;
    arguments *a = map_find(&kernels, kernel);
    if (!a && mem) a = map_add(&kernels, kernel, sizeof *a);
    if (a && index < COUNT(a->at)) a->at[index] = mem;
    return CL_SUCCESS;
}

static cl_int release_kernel(cl_kernel kernel) {
    cl_uint holders = 0;
    next->clGetKernelInfo(kernel, CL_KERNEL_REFERENCE_COUNT, sizeof holders, &holders, NULL);
    if (holders == 1) map_drop(&kernels, kernel);
    return next->clReleaseKernel(kernel);
}

// Queued launches can hold a kernel past its last release, so its handle may come back with entries left over.
static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error) {
    cl_kernel kernel = next->clCreateKernel(program, name, error);
    map_drop(&kernels, kernel);
    return kernel;
}

static cl_int launch(cl_command_queue queue, cl_kernel k, cl_uint dims, const size_t *offset, const size_t *global, const size_t *local, WAIT_LIST) {
    return check_kernel("clEnqueueNDRangeKernel", k, waits, wait) ?: next->clEnqueueNDRangeKernel(queue, k, dims, offset, global, local, waits, wait, event);
}

static cl_int task(cl_command_queue queue, cl_kernel k, WAIT_LIST) {
    return check_kernel("clEnqueueTask", k, waits, wait) ?: next->clEnqueueTask(queue, k, waits, wait, event);
}

#define GUARD(name, blocks, a, b, parameters, arguments) \
    static cl_int guard_##name(cl_command_queue queue, SPREAD parameters, WAIT_LIST) { \
        cl_int code = check_memory("clEnqueue" #name, a) ?: check_memory("clEnqueue" #name, b) ?: check_waits("clEnqueue" #name, waits, wait); \
        return code ?: next->clEnqueue##name(queue, SPREAD arguments, waits, wait, event); \
    }
COMMANDS(GUARD)

#define GUARD_MAP(name, blocks, a, b, parameters, arguments) \
    static void *guard_##name(cl_command_queue queue, SPREAD parameters, WAIT_LIST, cl_int *error) { \
        cl_int code = check_memory("clEnqueue" #name, a) ?: check_waits("clEnqueue" #name, waits, wait); \
        if (error) *error = code; \
        return code ? NULL : next->clEnqueue##name(queue, SPREAD arguments, waits, wait, event, error); \
    }
MAPS(GUARD_MAP)

// Reads or writes a widened image through a copy on the host. It always blocks.
static cl_int convert(bool write, cl_command_queue queue, const shared *s, BOX, size_t row, size_t slice, char *host, WAIT_LIST) {
    const char *call = write ? "clEnqueueWriteImage" : "clEnqueueReadImage";
    cl_int code = check_turn(call, s) ?: check_waits(call, waits, wait);
    if (code) return code;
    if (!host || !region || region[0] > s->region[0] || region[1] > s->region[1] || region[2] > s->region[2]) return CL_INVALID_VALUE;
    size_t rows = region[1] * region[2], n = region[0] * rows, packed = region[0] * s->format.offered_bytes;
    row = (s->gl.target == GL_TEXTURE_1D_ARRAY ? slice : 0) ?: row ?: packed;
    slice = slice ?: row * region[1];
    char *copy = malloc(n * s->format.held_bytes);
    if (!copy) return CL_OUT_OF_HOST_MEMORY;
    if (!write && !(code = next->clEnqueueReadImage(queue, s->mem, CL_TRUE, origin, region, 0, 0, copy, waits, wait, event))) narrow(&s->format, copy, n);
    for (size_t i = 0; !code && i < rows; i++) {
        char *theirs = host + i / region[1] * slice + i % region[1] * row, *ours = copy + i * packed;
        memcpy(write ? ours : theirs, write ? theirs : ours, packed);
    }
    if (write) {
        widen(&s->format, copy, n);
        code = next->clEnqueueWriteImage(queue, s->mem, CL_TRUE, origin, region, 0, 0, copy, waits, wait, event);
    }
    free(copy);
    return code;
}

static cl_int read_image(cl_command_queue queue, cl_mem m, cl_bool block, BOX, size_t row, size_t slice, void *host, WAIT_LIST) {
    if (widened(find_shared(m))) return convert(false, queue, find_shared(m), origin, region, row, slice, host, waits, wait, event);
    return guard_ReadImage(queue, m, block, origin, region, row, slice, host, waits, wait, event);
}

static cl_int write_image(cl_command_queue queue, cl_mem m, cl_bool block, BOX, size_t row, size_t slice, const void *host, WAIT_LIST) {
    if (widened(find_shared(m))) return convert(true, queue, find_shared(m), origin, region, row, slice, (char *)host, waits, wait, event);
    return guard_WriteImage(queue, m, block, origin, region, row, slice, host, waits, wait, event);
}

void add_guards(cl_icd_dispatch *table) {
    table->clSetKernelArg = set_argument;
    table->clCreateKernel = create_kernel;
    table->clReleaseKernel = release_kernel;
    table->clEnqueueNDRangeKernel = launch;
    table->clEnqueueTask = task;
#define INSTALL(name, ...) table->clEnqueue##name = guard_##name;
    COMMANDS(INSTALL)
    MAPS(INSTALL)
    table->clEnqueueReadImage = read_image;
    table->clEnqueueWriteImage = write_image;
}
