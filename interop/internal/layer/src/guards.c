// Commands that would use a shared object while GL owns it fail.
#include "layer.h"

static const char not_acquired[] = "a shared object is used outside acquire and release";

static bool unacquired(cl_mem mem) {
    shared *s = find_shared(mem);
    return s && !s->acquired;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t bytes, const void *value) {
    cl_int code = next->clSetKernelArg(kernel, index, bytes, value);
    cl_mem mem = NULL;
    if (value && bytes == sizeof mem) memcpy(&mem, value, sizeof mem);
    if (!code) remember_argument(kernel, index, find_shared(mem) ? mem : NULL);
    return code;
}

static cl_int release_kernel(cl_kernel kernel) {
    cl_uint holders = 0;
    next->clGetKernelInfo(kernel, CL_KERNEL_REFERENCE_COUNT, sizeof holders, &holders, NULL);
    if (holders == 1) forget_kernel(kernel);
    return next->clReleaseKernel(kernel);
}

// Queued launches can hold a kernel past its last release, so its handle may come back with entries left over.
static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error) {
    cl_kernel kernel = next->clCreateKernel(program, name, error);
    forget_kernel(kernel);
    return kernel;
}

#define SPREAD(...) __VA_ARGS__
#define BOX const size_t *origin, const size_t *region

// name, whether it is misuse, parameters, arguments
#define COMMANDS(X) \
    X(NDRangeKernel, uses_unacquired(k), (cl_kernel k, cl_uint dims, const size_t *offset, const size_t *global, const size_t *local), \
      (k, dims, offset, global, local)) \
    X(Task, uses_unacquired(k), (cl_kernel k), (k)) \
    X(ReadBuffer, unacquired(m), (cl_mem m, cl_bool block, size_t at, size_t n, void *host), (m, block, at, n, host)) \
    X(WriteBuffer, unacquired(m), (cl_mem m, cl_bool block, size_t at, size_t n, const void *host), (m, block, at, n, host)) \
    X(FillBuffer, unacquired(m), (cl_mem m, const void *value, size_t size, size_t at, size_t n), (m, value, size, at, n)) \
    X(ReadImage, unacquired(m), (cl_mem m, cl_bool block, BOX, size_t row, size_t slice, void *host), (m, block, origin, region, row, slice, host)) \
    X(WriteImage, unacquired(m), (cl_mem m, cl_bool block, BOX, size_t row, size_t slice, const void *host), \
      (m, block, origin, region, row, slice, host)) \
    X(FillImage, unacquired(m), (cl_mem m, const void *colour, BOX), (m, colour, origin, region)) \
    X(CopyBuffer, unacquired(a) || unacquired(b), (cl_mem a, cl_mem b, size_t from, size_t to, size_t n), (a, b, from, to, n)) \
    X(CopyImage, unacquired(a) || unacquired(b), (cl_mem a, cl_mem b, const size_t *from, BOX), (a, b, from, origin, region)) \
    X(CopyImageToBuffer, unacquired(a) || unacquired(b), (cl_mem a, cl_mem b, BOX, size_t to), (a, b, origin, region, to)) \
    X(CopyBufferToImage, unacquired(a) || unacquired(b), (cl_mem a, cl_mem b, size_t from, BOX), (a, b, from, origin, region))

#define GUARD(name, misuse, parameters, arguments)                                         \
    static cl_int guard_##name(cl_command_queue queue, SPREAD parameters, WAIT_LIST) {     \
        if (misuse) return refuse(CL_INVALID_OPERATION, "clEnqueue" #name, not_acquired);  \
        return next->clEnqueue##name(queue, SPREAD arguments, waits, wait, event);         \
    }
COMMANDS(GUARD)

static void *refuse_map(const char *call, cl_int *error) {
    cl_int code = refuse(CL_INVALID_OPERATION, call, not_acquired);
    if (error) *error = code;
    return NULL;
}

static void *map_buffer(cl_command_queue queue, cl_mem m, cl_bool block, cl_map_flags flags, size_t at, size_t n, WAIT_LIST, cl_int *error) {
    if (unacquired(m)) return refuse_map("clEnqueueMapBuffer", error);
    return next->clEnqueueMapBuffer(queue, m, block, flags, at, n, waits, wait, event, error);
}

static void *map_image(cl_command_queue queue, cl_mem m, cl_bool block, cl_map_flags flags, BOX, size_t *row, size_t *slice, WAIT_LIST, cl_int *error) {
    if (unacquired(m)) return refuse_map("clEnqueueMapImage", error);
    return next->clEnqueueMapImage(queue, m, block, flags, origin, region, row, slice, waits, wait, event, error);
}

void add_guards(cl_icd_dispatch *table) {
    table->clSetKernelArg = set_argument;
    table->clCreateKernel = create_kernel;
    table->clReleaseKernel = release_kernel;
    table->clEnqueueMapBuffer = map_buffer;
    table->clEnqueueMapImage = map_image;
#define INSTALL(name, misuse, parameters, arguments) table->clEnqueue##name = guard_##name;
    COMMANDS(INSTALL)
}
