// Makes commands fail if they would use a shared object while GL owns it. Also hides from the program that an image is
// stored in a wider format than it was offered in.
#include "emulation.h"

#include "../common/commands.h"

typedef struct {
    cl_mem at[128]; // by index; NULL for an argument that is not shared
} arguments;

static map kernels;

static cl_int check_acquired(const char *call, const shared_object *s) {
    if (!s || s->acquired) return CL_SUCCESS;
    return misuse(CL_INVALID_OPERATION, call, "a shared object is used outside acquire and release");
}

static bool is_widened(const shared_object *s) {
    return s && s->format.stored_bytes != s->format.offered_bytes && s->format.layout != GL_DEPTH_STENCIL;
}

static cl_int check_memory(const char *call, cl_mem mem) {
    shared_object *s = find_shared(mem);
    if (s && s->format.layout == GL_DEPTH_STENCIL)
        return refuse(CL_INVALID_OPERATION, call, "only kernels can use an image of depth and stencil");
    if (is_widened(s) && strcmp(call, "clEnqueueFillImage") != 0)
        return refuse(CL_INVALID_OPERATION, call,
                      "the device lacks this image's format, whose emulation cannot be copied or mapped");
    return check_acquired(call, s);
}

static cl_int check_kernel(const char *call, cl_kernel kernel, cl_uint wait_count, const cl_event *wait_list) {
    arguments *a = map_find(&kernels, kernel);
    cl_int code = check_waits(call, wait_count, wait_list);
    for (size_t i = 0; a && !code && i < COUNT(a->at); i++)
        if (a->at[i]) code = check_acquired(call, find_shared(a->at[i]));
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
    cl_uint refs = 0;
    next->clGetKernelInfo(kernel, CL_KERNEL_REFERENCE_COUNT, sizeof refs, &refs, NULL);
    if (refs == 1) map_drop(&kernels, kernel);
    return next->clReleaseKernel(kernel);
}

// Queued launches can keep a kernel alive past its last release, so release_kernel may have left its entry behind when
// the driver reuses the handle.
static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error) {
    cl_kernel kernel = next->clCreateKernel(program, name, error);
    map_drop(&kernels, kernel);
    return kernel;
}

static cl_int launch(cl_command_queue queue, cl_kernel k, cl_uint dims, const size_t *offset, const size_t *global,
                     const size_t *local, WAIT_LIST) {
    cl_int code = check_kernel("clEnqueueNDRangeKernel", k, wait_count, wait_list);
    if (code) return code;
    return next->clEnqueueNDRangeKernel(queue, k, dims, offset, global, local, wait_count, wait_list, event);
}

static cl_int task(cl_command_queue queue, cl_kernel k, WAIT_LIST) {
    cl_int code = check_kernel("clEnqueueTask", k, wait_count, wait_list);
    if (code) return code;
    return next->clEnqueueTask(queue, k, wait_count, wait_list, event);
}

#define GUARD(name, blocks, a, b, parameters, arguments) \
    static cl_int guard_##name(cl_command_queue queue, UNPACK parameters, WAIT_LIST) { \
        cl_int code = check_memory("clEnqueue" #name, a); \
        if (!code) code = check_memory("clEnqueue" #name, b); \
        if (!code) code = check_waits("clEnqueue" #name, wait_count, wait_list); \
        if (code) return code; \
        return next->clEnqueue##name(queue, UNPACK arguments, wait_count, wait_list, event); \
    }
COMMANDS(GUARD)

#define GUARD_MAP(name, blocks, a, b, parameters, arguments) \
    static void *guard_##name(cl_command_queue queue, UNPACK parameters, WAIT_LIST, cl_int *error) { \
        cl_int code = check_memory("clEnqueue" #name, a); \
        if (!code) code = check_waits("clEnqueue" #name, wait_count, wait_list); \
        if (error) *error = code; \
        return code ? NULL : next->clEnqueue##name(queue, UNPACK arguments, wait_count, wait_list, event, error); \
    }
MAPS(GUARD_MAP)

// Reads or writes a widened image through a copy on the host. It always blocks.
static cl_int transfer_widened(bool write, cl_command_queue queue, const shared_object *s, BOX, size_t row,
                               size_t slice, char *host, WAIT_LIST) {
    const char *call = write ? "clEnqueueWriteImage" : "clEnqueueReadImage";
    cl_int code = check_acquired(call, s);
    if (!code) code = check_waits(call, wait_count, wait_list);
    if (code) return code;
    if (!host || !region || region[0] > s->region[0] || region[1] > s->region[1] || region[2] > s->region[2])
        return CL_INVALID_VALUE;

    size_t rows = region[1] * region[2];
    size_t n = region[0] * rows;
    size_t packed = region[0] * s->format.offered_bytes;
    if (s->gl.target == GL_TEXTURE_1D_ARRAY && slice) row = slice; // its layers are its rows
    if (!row) row = packed;
    if (!slice) slice = row * region[1];

    char *copy = malloc(n * s->format.stored_bytes);
    if (!copy) return CL_OUT_OF_HOST_MEMORY;
    if (!write) {
        code =
            next->clEnqueueReadImage(queue, s->mem, CL_TRUE, origin, region, 0, 0, copy, wait_count, wait_list, event);
        if (!code) narrow(&s->format, copy, n);
    }
    for (size_t i = 0; !code && i < rows; i++) {
        char *host_row = host + i / region[1] * slice + i % region[1] * row;
        char *copy_row = copy + i * packed;
        if (write)
            memcpy(copy_row, host_row, packed);
        else
            memcpy(host_row, copy_row, packed);
    }
    if (write) {
        widen(&s->format, copy, n);
        code =
            next->clEnqueueWriteImage(queue, s->mem, CL_TRUE, origin, region, 0, 0, copy, wait_count, wait_list, event);
    }
    free(copy);
    return code;
}

static cl_int read_image(cl_command_queue queue, cl_mem m, cl_bool block, BOX, size_t row, size_t slice, void *host,
                         WAIT_LIST) {
    shared_object *s = find_shared(m);
    if (is_widened(s))
        return transfer_widened(false, queue, s, origin, region, row, slice, host, wait_count, wait_list, event);
    return guard_ReadImage(queue, m, block, origin, region, row, slice, host, wait_count, wait_list, event);
}

static cl_int write_image(cl_command_queue queue, cl_mem m, cl_bool block, BOX, size_t row, size_t slice,
                          const void *host, WAIT_LIST) {
    shared_object *s = find_shared(m);
    if (is_widened(s))
        return transfer_widened(true, queue, s, origin, region, row, slice, (char *)host, wait_count, wait_list, event);
    return guard_WriteImage(queue, m, block, origin, region, row, slice, host, wait_count, wait_list, event);
}

void install_guards(cl_icd_dispatch *table) {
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
