// An OpenCL loader layer that emulates cl_khr_gl_sharing and cl_khr_gl_event.
//
// A shared object is a plain OpenCL object with separate storage from its GL object. The contents are copied at acquire
// and at release, and at no other time. Whatever the specification leaves undefined fails with an error, unless the
// emulation is lenient. Then such a call succeeds and copies nothing, and the watcher reports it.
#include "../common/common.h"

// emulation.c

extern bool lenient; // set when the emulation runs under the watcher
// Prints to standard error which rule a call broke, and returns the code.
cl_int refuse(cl_int code, const char *call, const char *why);
// Like refuse, for misuse for which drivers have no error code. If the emulation is lenient, it returns CL_SUCCESS.
cl_int misuse(cl_int code, const char *call, const char *why);

// gl_thread.c

// A thread with a GL context of its own in the program's share group. All GL work runs there, so the program's
// GL state is never touched, and OpenCL may be called on any thread.
typedef struct gl_thread gl_thread;

// Returns a running thread for the GL context that the properties name, or NULL if there is none to share with.
gl_thread *gl_thread_open(const cl_context_properties *list);
// Runs a job on the thread and waits until GL has finished it. First it calls glFinish on the caller's own context, if
// one is current. Returns false if the thread cannot be started.
bool gl_thread_run(gl_thread *t, void (*job)(void *), void *data);
// Ends the thread and destroys its context. A later job starts them again.
void gl_thread_stop(gl_thread *t);

// contexts.c

// Returns the GL thread of an OpenCL context. If the context was made without GL, it prints a refusal and returns NULL.
gl_thread *gl_thread_of(const char *call, cl_context context);

// formats.c

typedef struct {
    GLenum layout, type;     // the format and type for GL's transfers; the layout is zero for a buffer
    cl_image_format offered; // the format that the program sees
    cl_image_format stored;  // the format that the driver stores, which differs if it lacks the offered one
    size_t offered_bytes, stored_bytes;
    uint32_t one; // the bits of a channel whose value is 1
} pixel_format;

// Chooses the OpenCL format for a GL internal format. Returns why the format cannot be shared, or NULL on success.
const char *choose_format(cl_context context, cl_mem_flags flags, cl_mem_object_type type, GLenum internal,
                          pixel_format *f);
// Convert n pixels in place: widen from the offered format to the stored one, and narrow back. The memory must be large
// enough for the wider format.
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
    uint64_t digest;  // a hash of the contents, for a read-only object
    _Atomic int refs; // the program's references
} shared_object;

// Returns NULL if the memory is not shared. The pointer is valid until the program's last release of the memory.
shared_object *find_shared(cl_mem mem);
size_t pixel_count(const shared_object *s);

// transfer.c

// Copies between a GL object and host memory, in the offered format. A pixel of depth with stencil is a float and a
// 32-bit word. This must run on the GL thread.
void transfer(const shared_object *s, void *host, bool to_gl);

// events.c

// Makes an event report a different CL_EVENT_COMMAND_TYPE.
void set_command_type(cl_event event, cl_command_type type);
// Refuses a wait list that has an event made from a GL fence, because only an acquire may wait for such an event.
cl_int check_waits(const char *call, cl_uint wait_count, const cl_event *wait_list);

// Each of these puts one file's calls into the layer's dispatch table.
void install_contexts(cl_icd_dispatch *table);
void install_objects(cl_icd_dispatch *table);
void install_handover(cl_icd_dispatch *table);
void install_depth(cl_icd_dispatch *table);
void install_events(cl_icd_dispatch *table);
void install_guards(cl_icd_dispatch *table);
