// Records what a program does with OpenCL and GL, for the rules in interop/watch to judge. The table `rules` there
// lists the fields of each record. This one library is both an OpenCL loader layer and, when preloaded, a set of hooks
// on GL.
#include "../common/common.h"

// ring.c

typedef struct {
    const char *name;
    uint64_t start; // zero keeps a record out of the trace
} call;

extern bool tracing;
// The number of watched calls that this thread is inside. GL calls made inside another call come from a driver or a
// layer, and not from the program.
extern _Thread_local int call_depth;
uint64_t now(void);
call enter(const char *name);
void leave(call *c);
// Starts a watched call, named `c`, which ends with the enclosing block.
#define CALL(name) __attribute__((cleanup(leave))) call c = enter(name)
// The same call, for an extra record that must not appear in the trace.
#define UNTRACED (&(call){c.name})

// Writes a record. Each letter of the format takes a value:
//   p  a pointer or a size_t
//   u  a 32-bit number
//   s  a string, or NULL
//   l  a cl_uint count, followed by an array of pointers or size_t
void record(const call *c, const char *what, cl_int code, const char *format, ...);

// watcher.c

extern _Atomic bool layer_loaded; // the loader has loaded the layer
// Makes `error` point to valid memory, even if the program passed NULL.
#define ENSURE_ERROR_POINTER \
    cl_int own_error = CL_SUCCESS; \
    if (!error) error = &own_error

// objects.c

void record_memory(const call *c, cl_mem mem);

// sharing.c

extern _Atomic bool sharing; // the program has tried to share some object

// timing.c

// Returns where a command should store its event. When tracing, that is `own` if the program wants no event.
cl_event *event_place(cl_event *event, cl_event *own);
// Arranges for the device's times to be recorded once the command is done, and releases `own`.
void time_command(const call *c, cl_command_queue queue, cl_kernel kernel, cl_event *event, cl_event own);

// Evaluates `run`, which queues a command and must pass `place` for its event. Then it records the command with its
// queue, its event, its wait list and the further values. The result is the command's error code.
#define ENQUEUE(what, kernel, run, format, ...) \
    ({ \
        cl_event own_ = NULL; \
        cl_event *place = event_place(event, &own_); \
        cl_int code_ = run; \
        cl_event returned_ = event && !code_ ? *event : NULL; \
        record(&c, what, code_, "ppl" format, queue, returned_, code_ ? 0 : wait_count, wait_list, __VA_ARGS__); \
        if (tracing && !code_) time_command(&c, queue, kernel, place, own_); \
        code_; \
    })

// Each of these puts one file's calls into the layer's dispatch table.
void install_contexts(cl_icd_dispatch *table);
void install_objects(cl_icd_dispatch *table);
void install_kernels(cl_icd_dispatch *table);
void install_commands(cl_icd_dispatch *table);
void install_sharing(cl_icd_dispatch *table);
void install_timing(cl_icd_dispatch *table);

// uses.c: these query the current GL context, which is passed as `gl`, and record objects.

// Records the buffer that is bound to a target.
void record_buffer(const call *c, void *gl, const char *what, GLenum target);
// Records the texture or renderbuffer that is bound to a target.
void record_image(const call *c, void *gl, const char *what, GLenum target, GLint level);
// The kind is GL_TEXTURE, GL_BUFFER or GL_RENDERBUFFER. The face is zero if it is unknown or there is no cube map.
void record_object(const call *c, void *gl, const char *what, GLenum kind, GLuint name, GLint level, GLenum face);
void record_framebuffer(const call *c, void *gl, GLenum target);
void record_draw(const call *c, void *gl);
// Inspecting a draw takes many queries, so only a limited number of draws are inspected after each acquire or release.
// This starts the count again.
void reset_draw_budget(void);
// Returns whether the context is GL or GLES 3.0 or later, where all of the queries are valid.
bool gl_is_modern(void);
