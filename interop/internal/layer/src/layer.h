// An OpenCL loader layer that emulates cl_khr_gl_sharing and cl_khr_gl_event, strictly.
//
// A shared object is a plain OpenCL object beside its GL twin. Contents move at acquire and at release and at no
// other time, and what the specification leaves undefined fails here with CL_INVALID_OPERATION.
// GL calls run on the caller's thread, so the shared context must be current there.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define WAIT_LIST cl_uint waits, const cl_event *wait, cl_event *event

// The driver, or the layer below.
extern const cl_icd_dispatch *next;

// layer.c

// Says on standard error which rule a call broke, and returns the code.
cl_int refuse(cl_int code, const char *call, const char *why);
// Answers a clGet*Info query.
cl_int answer(const void *value, size_t bytes, size_t room, void *out, size_t *got);

// contexts.c

// Refuses a context that does not share with the GL context of this thread.
cl_int check_context(const char *call, cl_context context);

// gl.c

// What sharing depends on in a GL object. A buffer has a width alone.
typedef struct {
    GLint width, height, format;
} storage;

bool gl_is_current(cl_context_properties context);
bool gl_texture_storage(GLuint name, storage *s);
bool gl_buffer_storage(GLuint name, storage *s);
// Copies between the GL object and the host. A type of zero means a buffer.
void gl_read(GLuint name, GLenum type, size_t bytes, void *host);
void gl_write(GLuint name, GLenum type, storage s, const void *host);
bool gl_wait(cl_GLsync fence);

// registry.c

typedef struct {
    cl_mem mem;
    cl_context context;
    cl_mem_flags flags;
    GLuint name;
    GLenum type; // of a channel; zero for a buffer
    storage storage;
    size_t bytes;
    bool acquired;
} shared;

void remember_context(cl_context context, cl_context_properties gl);
// Zero if the context was made without GL.
cl_context_properties gl_of(cl_context context);
void remember_shared(shared object);
// NULL if the memory is not shared. The pointer lasts as long as the memory.
shared *find_shared(cl_mem mem);
// The memory is NULL for any other kind of argument.
void remember_argument(cl_kernel kernel, cl_uint index, cl_mem mem);
void forget_kernel(cl_kernel kernel);
bool uses_unacquired(cl_kernel kernel);

// Each file puts its calls into the layer's table.
void add_contexts(cl_icd_dispatch *table);
void add_objects(cl_icd_dispatch *table);
void add_handover(cl_icd_dispatch *table);
void add_guards(cl_icd_dispatch *table);
