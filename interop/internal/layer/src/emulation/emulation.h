// An OpenCL loader layer that emulates cl_khr_gl_sharing and cl_khr_gl_event.
//
// A shared object is a plain OpenCL object beside its GL twin. Contents move at acquire and at release and at no
// other time. What the specification leaves undefined fails with an error, unless the emulation is lenient:
// then it succeeds and moves nothing, and the watcher tells of it.
#include "../common/common.h"

// emulation.c

extern bool lenient;
// Says on standard error which rule a call broke, and returns the code.
cl_int refuse(cl_int code, const char *call, const char *why);
// The same for misuse, which drivers have no code for. It gives CL_SUCCESS if the emulation is lenient.
cl_int misuse(cl_int code, const char *call, const char *why);

// courier.c

// A thread with a GL context of its own in the program's share group. All GL work runs there, so the program's
// GL state is never touched, and OpenCL may be called on any thread.
typedef struct courier courier;

// NULL if the properties name no GL context that can be shared with.
courier *courier_open(const cl_context_properties *list);
// Runs a job and waits until GL has finished it. First it finishes the caller's own GL context, if one is current.
bool courier_run(courier *c, void (*job)(void *), void *data);
// Ends the thread and its context. A later job starts them again.
void courier_rest(courier *c);

// contexts.c

// NULL, after a refusal, if the context was made without GL.
courier *courier_of(const char *call, cl_context context);

// formats.c

typedef struct {
    GLenum layout, type;     // of GL's transfers
    cl_image_format offered; // to the program
    cl_image_format held;    // by the driver: another, where that lacks the one offered
    size_t offered_bytes, held_bytes;
    uint32_t one; // a full channel's bits
} pixel_format;

// Returns why the format cannot be shared, or NULL.
const char *choose_format(cl_context context, cl_mem_flags flags, cl_mem_object_type type, GLenum internal, pixel_format *f);
// Change pixels in place between the two formats. There must be room for the wider.
void widen(const pixel_format *f, void *pixels, size_t n);
void narrow(const pixel_format *f, void *pixels, size_t n);

// depth.c

bool emulates_depth(cl_device_id device);
bool context_emulates_depth(cl_context context);

// objects.c

typedef struct {
    cl_mem mem;
    cl_context context;
    cl_mem_flags flags;
    gl_object gl;
    storage storage;
    pixel_format format; // a buffer's pixels are bytes
    size_t region[3];
    _Atomic bool acquired;
    uint64_t digest; // of a read-only one's contents
    _Atomic int holders; // the program's references
} shared;

// NULL if the memory is not shared. The pointer lasts until the program's last release.
shared *find_shared(cl_mem mem);
size_t pixel_count(const shared *s);

// transfer.c

// Copies between a GL object and the host, in the offered format; depth with stencil is a float and a word. It runs on the courier.
void transfer(const shared *s, void *host, bool to_gl);

// events.c

// Makes an event answer with another command type.
void relabel(cl_event event, cl_command_type type);
// Refuses an event of a fence, for which only an acquire may wait.
cl_int check_waits(const char *call, cl_uint waits, const cl_event *wait);

// Each file puts its calls into the layer's table.
void add_contexts(cl_icd_dispatch *table);
void add_objects(cl_icd_dispatch *table);
void add_handover(cl_icd_dispatch *table);
void add_depth(cl_icd_dispatch *table);
void add_events(cl_icd_dispatch *table);
void add_guards(cl_icd_dispatch *table);
