// One program with many small uses of GL sharing. Its first argument picks one.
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

extern const char *way; // the second argument
extern cl_platform_id platform;
extern cl_device_id device;
extern cl_context context;
extern cl_command_queue queue;
extern cl_program program;
extern GLuint texture; // RGBA8, all of whose bytes are 10
extern cl_mem image;   // that texture

void enrol(const char *name, void (*run)(void));
// A case starts with no GL and no OpenCL.
#define BARE_CASE(name) \
    static void name(void); \
    __attribute__((constructor)) static void enrol_##name(void) { enrol(#name, name); } \
    static void name(void)
// A case starts with all of the above.
#define CASE(name) \
    static void with_##name(void); \
    BARE_CASE(name) { open_gl(NULL), open_cl(CL_DEVICE_TYPE_GPU), share_texture(), with_##name(); } \
    static void with_##name(void)

#define MUST(condition) ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition), exit(3)))
#define OK(call) MUST((call) == CL_SUCCESS)

// Makes a context current: of GLX if TEST_GLX is set, and else of EGL.
void *open_gl(void *shared_with);
void make_current(void *gl);
// Takes the first device of the type, or else the first of all.
void open_cl(cl_device_type type);
void close_all(void);
GLuint new_texture(GLenum format, GLenum filter);
GLuint new_buffer(void);
cl_mem share(GLenum target, GLuint name);
void share_texture(void);
cl_kernel kernel_on(const char *name, cl_mem first);
cl_int launch(cl_kernel kernel, cl_event *event);
cl_int acquire(cl_mem mem);
cl_int release(cl_mem mem);
// Acquires the image, sets its bytes to 200 and releases it.
void frame(void);
void on_worker(void (*job)(void));
void upload(void);
// Draws with a shader that samples the texture and takes vertices from the buffer.
void draw(GLuint sampled, GLuint vertices);
// Prints the first byte of the texture.
void show(void);
