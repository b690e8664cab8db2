// A test program that holds many small uses of GL sharing, called cases. Its first argument picks the case.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define GL_GLEXT_PROTOTYPES
#define GLX_GLXEXT_PROTOTYPES
#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glx.h>
#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { side = 8 };

extern const char *variant; // the second argument, which picks a variant of the case
extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;
extern cl_program program;
extern GLuint texture; // an RGBA8 texture whose bytes are all 10
extern cl_mem image;   // the same texture, shared

void register_case(const char *name, void (*run)(void));
// Defines a case that starts without GL and without OpenCL.
#define BARE_CASE(name) \
    static void name(void); \
    __attribute__((constructor)) static void register_##name(void) { register_case(#name, name); } \
    static void name(void)
// Defines a case that starts with GL, OpenCL and the shared texture above.
#define CASE(name) \
    static void with_##name(void); \
    BARE_CASE(name) { \
        open_gl(NULL); \
        open_cl(CL_DEVICE_TYPE_GPU); \
        share_texture(); \
        with_##name(); \
    } \
    static void with_##name(void)

#define MUST(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), exit(3)))
#define OK(call) MUST((call) == CL_SUCCESS)

// Makes a new GL context and makes it current. It uses GLX if TEST_GLX is set, and otherwise EGL.
void *open_gl(void *shared_with);
void make_current(void *gl);
// Opens the first device of the type, or the very first device if there is none of that type.
void open_cl(cl_device_type type);
void close_all(void);
// A filter of zero keeps GL's default, which needs mipmaps.
GLuint new_texture(GLenum format, GLenum filter);
GLuint new_buffer(void);
cl_mem share(GLenum target, GLuint name);
void share_texture(void);
// Returns a kernel with its first argument set, and with a scratch buffer as its second argument if it has one.
cl_kernel kernel_on(const char *name, cl_mem first);
cl_int launch(cl_kernel kernel, cl_event *event);
cl_int acquire(cl_mem mem);
cl_int release(cl_mem mem);
// Acquires the image, sets its bytes to 200 and releases it.
void frame(void);
void on_worker(void (*job)(void));
// Has GL write one pixel of the texture.
void upload(void);
// Draws with a shader that samples the texture and takes vertices from the buffer.
void draw(GLuint sampled, GLuint vertices);
// Prints the first byte of the texture.
void print_pixel(void);
