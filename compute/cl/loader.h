// ks_clFoo calls the ICD loader's clFoo. The loader is opened at run time, so that on a machine without a loader the
// program still starts and can give advice.
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#include <stdlib.h>

#define KS_INFO(X, name, handle) \
    X(cl_int, name, (handle h, cl_uint key, size_t size, void *value, size_t *got), (h, key, size, value, got))
#define KS_HANDLE(X, name, handle) X(cl_int, name, (handle h), (h))
#define KS_WAIT cl_uint waits, const cl_event *wait, cl_event *event

// The OpenCL 1.2 calls, each as X(result, name, parameters of ks_name, arguments of the real call). The wrappers fill
// in the arguments that never vary. Anything newer than 1.2 is looked up with ks_cl_find.
#define KS_CALLS(X) \
    X(cl_int, clGetPlatformIDs, (cl_uint n, cl_platform_id *ids, cl_uint *got), (n, ids, got)) \
    X(cl_int, clGetDeviceIDs, (cl_platform_id p, cl_device_type t, cl_uint n, cl_device_id *ids, cl_uint *got), (p, t, n, ids, got)) \
    X(void *, clGetExtensionFunctionAddressForPlatform, (cl_platform_id p, const char *name), (p, name)) \
    KS_INFO(X, clGetPlatformInfo, cl_platform_id) \
    KS_INFO(X, clGetDeviceInfo, cl_device_id) \
    KS_INFO(X, clGetProgramInfo, cl_program) \
    KS_INFO(X, clGetKernelInfo, cl_kernel) \
    KS_INFO(X, clGetEventInfo, cl_event) \
    KS_INFO(X, clGetMemObjectInfo, cl_mem) \
    KS_INFO(X, clGetImageInfo, cl_mem) \
    KS_HANDLE(X, clRetainMemObject, cl_mem) \
    KS_INFO(X, clGetEventProfilingInfo, cl_event) \
    KS_HANDLE(X, clReleaseContext, cl_context) \
    KS_HANDLE(X, clReleaseCommandQueue, cl_command_queue) \
    KS_HANDLE(X, clReleaseMemObject, cl_mem) \
    KS_HANDLE(X, clReleaseSampler, cl_sampler) \
    KS_HANDLE(X, clReleaseProgram, cl_program) \
    KS_HANDLE(X, clReleaseKernel, cl_kernel) \
    KS_HANDLE(X, clReleaseEvent, cl_event) \
    KS_HANDLE(X, clFlush, cl_command_queue) \
    KS_HANDLE(X, clFinish, cl_command_queue) \
    X(cl_int, clWaitForEvents, (cl_uint n, const cl_event *events), (n, events)) \
    X(cl_context, clCreateContext, (const cl_context_properties *p, cl_device_id d, cl_int *err), (p, 1, &d, NULL, NULL, err)) \
    X(cl_command_queue, clCreateCommandQueue, (cl_context c, cl_device_id d, cl_command_queue_properties p, cl_int *err), (c, d, p, err)) \
    X(cl_sampler, clCreateSampler, (cl_context c, cl_bool n, cl_addressing_mode a, cl_filter_mode f, cl_int *err), (c, n, a, f, err)) \
    X(cl_mem, clCreateBuffer, (cl_context c, cl_mem_flags f, size_t size, void *host, cl_int *err), (c, f, size, host, err)) \
    X(cl_mem, clCreateSubBuffer, (cl_mem m, cl_mem_flags f, size_t from, size_t size, cl_int *err), \
      (m, f, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){from, size}, err)) \
    X(cl_mem, clCreateImage, (cl_context c, cl_mem_flags f, const cl_image_format *format, const cl_image_desc *desc, void *host, cl_int *err), \
      (c, f, format, desc, host, err)) \
    X(cl_int, clSetMemObjectDestructorCallback, (cl_mem m, void(CL_CALLBACK *call)(cl_mem, void *), void *data), (m, call, data)) \
    X(cl_int, clGetSupportedImageFormats, (cl_context c, cl_uint n, cl_image_format *formats, cl_uint *got), \
      (c, CL_MEM_READ_WRITE, CL_MEM_OBJECT_IMAGE2D, n, formats, got)) \
    X(cl_program, clCreateProgramWithSource, (cl_context c, const char *text, cl_int *err), (c, 1, &text, NULL, err)) \
    X(cl_program, clCreateProgramWithBinary, (cl_context c, cl_device_id d, size_t size, const unsigned char *binary, cl_int *err), \
      (c, 1, &d, &size, &binary, NULL, err)) \
    X(cl_int, clBuildProgram, (cl_program p, cl_device_id d, const char *options), (p, 1, &d, options, NULL, NULL)) \
    X(cl_int, clGetProgramBuildInfo, (cl_program p, cl_device_id d, cl_uint key, size_t size, void *value, size_t *got), \
      (p, d, key, size, value, got)) \
    X(cl_kernel, clCreateKernel, (cl_program p, const char *name, cl_int *err), (p, name, err)) \
    X(cl_int, clGetKernelArgInfo, (cl_kernel k, cl_uint i, cl_uint key, size_t size, void *value, size_t *got), (k, i, key, size, value, got)) \
    X(cl_int, clGetKernelWorkGroupInfo, (cl_kernel k, cl_device_id d, cl_uint key, size_t size, void *value, size_t *got), \
      (k, d, key, size, value, got)) \
    X(cl_int, clSetKernelArg, (cl_kernel k, cl_uint i, size_t size, const unsigned char *value), (k, i, size, value)) \
    X(cl_int, clEnqueueNDRangeKernel, (cl_command_queue q, cl_kernel k, cl_uint dims, const size_t *offset, const size_t *global, const size_t *local, cl_event *event), \
      (q, k, dims, offset, global, local, 0, NULL, event)) \
    X(cl_int, clEnqueueFillBuffer, (cl_command_queue q, cl_mem m, size_t size), (q, m, (cl_uint[1]){0}, size % 4 ? 1 : 4, 0, size, 0, NULL, NULL)) \
    X(cl_int, clEnqueueFillImage, (cl_command_queue q, cl_mem m, size_t w, size_t h, size_t d), \
      (q, m, (cl_uint[4]){0}, (size_t[3]){0}, (size_t[3]){w, h, d}, 0, NULL, NULL)) \
    X(cl_int, clEnqueueReadBuffer, (cl_command_queue q, cl_mem m, size_t from, size_t size, unsigned char *host), \
      (q, m, CL_TRUE, from, size, host, 0, NULL, NULL)) \
    X(cl_int, clEnqueueWriteBuffer, (cl_command_queue q, cl_mem m, size_t size, unsigned char *host), (q, m, CL_TRUE, 0, size, host, 0, NULL, NULL)) \
    X(cl_int, clEnqueueReadImage, (cl_command_queue q, cl_mem m, size_t w, size_t h, size_t d, unsigned char *host), \
      (q, m, CL_TRUE, (size_t[3]){0}, (size_t[3]){w, h, d}, 0, 0, host, 0, NULL, NULL)) \
    X(cl_int, clEnqueueWriteImage, (cl_command_queue q, cl_mem m, size_t w, size_t h, size_t d, unsigned char *host), \
      (q, m, CL_TRUE, (size_t[3]){0}, (size_t[3]){w, h, d}, 0, 0, host, 0, NULL, NULL)) \
    X(cl_int, clEnqueueCopyBuffer, (cl_command_queue q, cl_mem from, cl_mem to, size_t size, cl_event *event), \
      (q, from, to, 0, 0, size, 0, NULL, event)) \
    X(cl_int, clEnqueueCopyImage, (cl_command_queue q, cl_mem from, cl_mem to, size_t w, size_t h, size_t d), \
      (q, from, to, (size_t[3]){0}, (size_t[3]){0}, (size_t[3]){w, h, d}, 0, NULL, NULL)) \
    X(void *, clEnqueueMapBuffer, (cl_command_queue q, cl_mem m, size_t size, cl_int *err), \
      (q, m, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, err)) \
    X(cl_int, clEnqueueUnmapMemObject, (cl_command_queue q, cl_mem m, unsigned char *host), (q, m, host, 0, NULL, NULL)) \
    X(cl_mem, clCreateFromGLTexture, (cl_context c, cl_mem_flags f, cl_GLenum target, cl_GLint level, cl_GLuint name, cl_int *err), \
      (c, f, target, level, name, err)) \
    X(cl_mem, clCreateFromGLRenderbuffer, (cl_context c, cl_mem_flags f, cl_GLuint name, cl_int *err), (c, f, name, err)) \
    X(cl_int, clGetGLObjectInfo, (cl_mem m, cl_gl_object_type *type, cl_GLuint *name), (m, type, name)) \
    KS_INFO(X, clGetGLTextureInfo, cl_mem) \
    X(cl_mem, clCreateFromGLBuffer, (cl_context c, cl_mem_flags f, cl_GLuint name, cl_int *err), (c, f, name, err)) \
    X(cl_int, clEnqueueAcquireGLObjects, (cl_command_queue q, cl_uint n, const cl_mem *m, KS_WAIT), (q, n, m, waits, wait, event)) \
    X(cl_int, clEnqueueReleaseGLObjects, (cl_command_queue q, cl_uint n, const cl_mem *m, KS_WAIT), (q, n, m, waits, wait, event))

#define KS_DECLARE(result, name, parameters, arguments) result ks_##name parameters;
KS_CALLS(KS_DECLARE)

// Opens the loader. Returns NULL on success, and otherwise the reason why the loader cannot be used.
const char *ks_cl_open(void);
// Looks a function up among the platform's extensions, and then in the loader. Returns NULL if neither has it.
void *ks_cl_find(cl_platform_id platform, const char *name);

// Records the process's signal handlers, before any driver is loaded.
void ks_save_signals(void);
// Puts back each recorded handler that a driver has replaced.
void ks_restore_signals(void);
// Returns a mask with a bit for each signal whose handler a driver has replaced.
unsigned ks_taken_signals(void);
