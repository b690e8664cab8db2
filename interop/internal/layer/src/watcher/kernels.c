// Records programs, kernels, their arguments and their launches.
#include "watcher.h"

#include <unistd.h>

#define BUILT void(CL_CALLBACK * built)(cl_program, void *), void *data

// Returns the first of the devices that a program is built for.
static cl_device_id first_device(cl_program program, cl_uint n, const cl_device_id *devices) {
    if (n && devices) return devices[0];
    cl_device_id all[64] = {0};
    next->clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof all, all, NULL);
    return all[0];
}

// Records a program's source, with all that decides how it is preprocessed.
static void record_source(const call *c, cl_program program, cl_device_id device, const char *options) {
    char *source = GET_INFO_TEXT(clGetProgramInfo, program, CL_PROGRAM_SOURCE);
    char *folder = getcwd(NULL, 0);
    char *extensions = device ? GET_INFO_TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS) : NULL;
    char *version = device ? GET_INFO_TEXT(clGetDeviceInfo, device, CL_DEVICE_VERSION) : NULL;
    record(c, "program", CL_SUCCESS, "psssss", program, source, options, folder, extensions, version);
    free(source);
    free(folder);
    free(extensions);
    free(version);
}

static cl_int build(cl_program program, cl_uint n, const cl_device_id *devices, const char *options, BUILT) {
    CALL("clBuildProgram");
    // The source is recorded first, because the callback `built` may make kernels.
    record_source(UNTRACED, program, first_device(program, n, devices), options);
    cl_int code = next->clBuildProgram(program, n, devices, options, built, data);
    record(&c, "build", code, "s", options);
    return code;
}

static cl_program link_program(cl_context context, cl_uint n, const cl_device_id *devices, const char *options,
                               cl_uint count, const cl_program *parts, BUILT, cl_int *error) {
    CALL("clLinkProgram");
    cl_program program = next->clLinkProgram(context, n, devices, options, count, parts, built, data, error);
    record(&c, "program", CL_SUCCESS, "p", program);
    return program;
}

// Records a new kernel. If the driver knows its parameters, they are recorded as lines of a name and a type.
static void record_kernel(const call *c, cl_program program, cl_kernel kernel) {
    char *name = GET_INFO_TEXT(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
    cl_uint n = 0;
    next->clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof n, &n, NULL);

    char *parameters = NULL;
    size_t bytes;
    FILE *lines = open_memstream(&parameters, &bytes);
    for (cl_uint i = 0; lines && i < n; i++) {
        char label[256], type[256];
        if (next->clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_NAME, sizeof label, label, NULL)) break;
        if (next->clGetKernelArgInfo(kernel, i, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL)) break;
        fprintf(lines, "%s %s\n", label, type);
    }
    if (lines) fclose(lines);

    record(c, "kernel", CL_SUCCESS, "ppuss", kernel, program, n, name, parameters);
    free(name);
    free(parameters);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error) {
    CALL("clCreateKernel");
    ENSURE_ERROR_POINTER;
    cl_kernel kernel = next->clCreateKernel(program, name, error);
    if (!*error) record_kernel(&c, program, kernel);
    return kernel;
}

static cl_int create_kernels(cl_program program, cl_uint max_kernels, cl_kernel *kernels, cl_uint *count_out) {
    CALL("clCreateKernelsInProgram");
    cl_uint own = 0;
    if (!count_out) count_out = &own;
    cl_int code = next->clCreateKernelsInProgram(program, max_kernels, kernels, count_out);
    for (cl_uint i = 0; !code && kernels && i < *count_out && i < max_kernels; i++)
        record_kernel(i ? UNTRACED : &c, program, kernels[i]);
    return code;
}

static cl_kernel clone_kernel(cl_kernel original, cl_int *error) {
    CALL("clCloneKernel");
    cl_kernel kernel = next->clCloneKernel(original, error);
    if (kernel) record(&c, "clone", CL_SUCCESS, "pp", kernel, original);
    return kernel;
}

// The argument is recorded before the call, because a driver may crash on memory of the wrong kind.
static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t bytes, const void *value) {
    void *handle = NULL;
    if (value && bytes == sizeof handle) memcpy(&handle, value, sizeof handle);
    record(&(call){"clSetKernelArg"}, "argument", CL_SUCCESS, "pup", kernel, index, handle);
    return next->clSetKernelArg(kernel, index, bytes, value);
}

static cl_int set_pointer(cl_kernel kernel, cl_uint index, const void *pointer) {
    record(&(call){"clSetKernelArgSVMPointer"}, "argument", CL_SUCCESS, "pu", kernel, index);
    return next->clSetKernelArgSVMPointer(kernel, index, pointer);
}

// Records the sizes and the limits of a launch that the driver refused for its work size.
static void record_limits(const call *c, cl_int code, cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                          const size_t *global, const size_t *local) {
    cl_device_id device = NULL;
    size_t kernel_limit = 0;
    size_t device_limit = 0;
    size_t required[3] = {0};
    size_t axis_limits[8] = {0};
    next->clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL);
    next->clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_WORK_GROUP_SIZE, sizeof kernel_limit, &kernel_limit, NULL);
    next->clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL);
    next->clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof device_limit, &device_limit, NULL);
    next->clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof axis_limits, axis_limits, NULL);
    record(c, "bad-work-size", code, "pppllll", kernel, kernel_limit, device_limit, dims, global, dims, local, 3,
           required, 3, axis_limits);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t *offset, const size_t *global,
                     const size_t *local, WAIT_LIST) {
    CALL("clEnqueueNDRangeKernel");
    // This is recorded before the launch, because the kernel may crash the process.
    record(UNTRACED, "before-launch", CL_SUCCESS, "p", kernel);
    cl_int code =
        ENQUEUE("launch", kernel,
                next->clEnqueueNDRangeKernel(queue, kernel, dims, offset, global, local, wait_count, wait_list, place),
                "p", kernel);
    if (code == CL_INVALID_WORK_GROUP_SIZE || code == CL_INVALID_WORK_ITEM_SIZE)
        record_limits(UNTRACED, code, queue, kernel, dims, global, local);
    return code;
}

static cl_int task(cl_command_queue queue, cl_kernel kernel, WAIT_LIST) {
    CALL("clEnqueueTask");
    record(UNTRACED, "before-launch", CL_SUCCESS, "p", kernel);
    return ENQUEUE("launch", kernel, next->clEnqueueTask(queue, kernel, wait_count, wait_list, place), "p", kernel);
}

void install_kernels(cl_icd_dispatch *table) {
    table->clBuildProgram = build;
    table->clLinkProgram = link_program;
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clCloneKernel = clone_kernel;
    table->clSetKernelArg = set_argument;
    table->clSetKernelArgSVMPointer = set_pointer;
    table->clEnqueueNDRangeKernel = launch;
    table->clEnqueueTask = task;
}
