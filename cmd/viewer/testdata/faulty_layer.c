// An OpenCL loader layer that gives a correct driver the faults that real drivers have. The doctor must find each.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const cl_icd_dispatch *next;

// Claims cl_khr_gl_sharing, which gl_context_info then fails to provide.
static cl_int device_info(cl_device_id device, cl_device_info key, size_t room, void *out, size_t *got) {
    static const char listed[] = "cl_khr_gl_sharing cl_khr_3d_image_writes";
    if (key != CL_DEVICE_EXTENSIONS) return next->clGetDeviceInfo(device, key, room, out, got);
    if (out) snprintf(out, room, "%s", listed);
    if (got) *got = sizeof listed;
    return CL_SUCCESS;
}

static cl_int gl_context_info(const cl_context_properties *list, cl_gl_context_info key, size_t room, void *out, size_t *got) {
    return -9999;
}

static void *find_function(cl_platform_id platform, const char *name) {
    if (strcmp(name, "clGetGLContextInfoKHR") == 0) return gl_context_info;
    return next->clGetExtensionFunctionAddressForPlatform(platform, name);
}

// Leaks a file descriptor for each context.
static cl_context create_context(const cl_context_properties *list, cl_uint n, const cl_device_id *devices,
                                 void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *data,
                                 cl_int *error) {
    if (dup(STDIN_FILENO) < 0) abort();
    return next->clCreateContext(list, n, devices, notify, data, error);
}

// Crashes on a 1D array, hangs on R8_SNORM, and swaps the red and blue of an 8-bit 3D image.
static cl_mem create_image(cl_context context, cl_mem_flags flags, const cl_image_format *format, const cl_image_desc *desc,
                           void *host, cl_int *error) {
    cl_image_format swapped = {CL_BGRA, CL_UNORM_INT8};
    if (desc->image_type == CL_MEM_OBJECT_IMAGE1D_ARRAY) *(volatile int *)8 = 0;
    while (format->image_channel_order == CL_R && format->image_channel_data_type == CL_SNORM_INT8) pause();
    if (desc->image_type == CL_MEM_OBJECT_IMAGE3D && format->image_channel_data_type == CL_UNORM_INT8) format = &swapped;
    return next->clCreateImage(context, flags, format, desc, host, error);
}

// Drops one write, so that a frame keeps the previous frame's pixels, as happens when GL or OpenCL runs ahead.
static cl_int write_image(cl_command_queue queue, cl_mem image, cl_bool block, const size_t *origin, const size_t *region,
                          size_t row, size_t slice, const void *host, cl_uint waits, const cl_event *wait, cl_event *event) {
    static int writes;
    if (region[0] == 512 && ++writes == 41) return CL_SUCCESS;
    return next->clEnqueueWriteImage(queue, image, block, origin, region, row, slice, host, waits, wait, event);
}

// Misreads the literal 0.5f under a locale with a decimal comma, as a compiler does that parses numbers with strtod.
static cl_program create_program(cl_context context, cl_uint n, const char **texts, const size_t *lengths, cl_int *error) {
    char *text = strdup(texts[0]);
    char *literal = strstr(text, "0.5f");
    if (literal && strtod(literal, NULL) == 0) literal[2] = '0';
    cl_program program = next->clCreateProgramWithSource(context, 1, (const char **)&text, lengths, error);
    free(text);
    return program;
}

cl_int clGetLayerInfo(cl_uint key, size_t room, void *out, size_t *got) {
    enum { api_version = 0x4240 };
    if (key != api_version) return CL_INVALID_VALUE;
    if (out) *(cl_uint *)out = 100;
    if (got) *got = sizeof(cl_uint);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *below, cl_uint *own_entries, const cl_icd_dispatch **own) {
    static cl_icd_dispatch table = {
        .clGetDeviceInfo = device_info,
        .clGetGLContextInfoKHR = gl_context_info,
        .clGetExtensionFunctionAddressForPlatform = find_function,
        .clCreateContext = create_context,
        .clCreateImage = create_image,
        .clCreateProgramWithSource = create_program,
        .clEnqueueWriteImage = write_image,
    };
    next = below;
    *own = &table;
    *own_entries = sizeof table / sizeof(void *);
    return CL_SUCCESS;
}
