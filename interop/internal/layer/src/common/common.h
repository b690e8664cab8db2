// Code that the emulation and the watcher both need. Each library is compiled with its own copy.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#define GL_GLEXT_PROTOTYPES
#include <CL/cl_icd.h>
#include <GL/gl.h>
#include <GL/glext.h>
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))
#define COUNT(array) (sizeof(array) / sizeof *(array))
// Removes the parentheses from a list that was passed to a macro as one argument.
#define UNPACK(...) __VA_ARGS__
#define WAIT_LIST cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define NOTIFY void(CL_CALLBACK * notify)(const char *, const void *, size_t, void *), void *data
// Only the emulation offers this extension function. Package layer has the same name.
#define MARKER_FUNCTION "clKernelscopeEmulatesSharing"

// layer.c

// The dispatch table of the driver, or of the layer below this one.
extern const cl_icd_dispatch *next;
// Each library defines these two. A call whose entry in the table is left null goes straight to `next`.
extern const char layer_name[];
void fill_table(cl_icd_dispatch *table);
// Answers a clGet*Info query with a value. `capacity`, `out` and `out_bytes` are the query's last three parameters.
cl_int answer_query(const void *value, size_t bytes, size_t capacity, void *out, size_t *out_bytes);
// Returns this layer's version of a function of cl_khr_gl_sharing or cl_khr_gl_event, or NULL. Programs may look these
// functions up by name, which bypasses the loader's dispatch.
void *sharing_function(const char *name);
// Returns the value of a key in a list of context properties, or NULL.
void *find_property(const cl_context_properties *list, cl_context_properties key);
// Runs a clGet*Info query and returns the whole answer followed by a zero byte, or NULL if the query fails. The caller
// frees the answer.
#define GET_INFO(bytes, query, ...) \
    ({ \
        void *all_ = next->query(__VA_ARGS__, 0, NULL, bytes) ? NULL : calloc(1, *(bytes) + 1); \
        if (all_ && *(bytes)) next->query(__VA_ARGS__, *(bytes), all_, NULL); \
        all_; \
    })
#define GET_INFO_TEXT(query, ...) ({ size_t bytes_ = 0; (char *)GET_INFO(&bytes_, query, __VA_ARGS__); })

// map.c

// A hash map from handles to blocks of heap memory, which the map owns. It is safe on any thread.
typedef struct {
    struct entry *buckets[256];
} map;

// Adds a zeroed block for the handle and returns it, or returns NULL if there is no memory. If the driver has reused
// the handle, its old block is freed.
void *map_add(map *m, const void *handle, size_t bytes);
void *map_find(map *m, const void *handle);
void map_drop(map *m, const void *handle);

// symbols.c

typedef void *lookup(void *library, const char *name);
// Returns the C library's dlsym, bypassing the watcher's hook.
lookup *real_dlsym(void);
// Returns a function of a library that the program has already loaded, or NULL.
// If the function is found, the library stays loaded.
void *loaded_symbol(const char *library, const char *name);
// Looks for the GL libraries that the program has loaded so far. gl_current and gl_find know only those libraries.
void gl_rescan(void);
// Returns the GL context that is current on this thread, or NULL.
void *gl_current(void);
// Returns a GL function from the library whose context is current, or NULL.
void *gl_find(const char *name);
// GL(Finish) is glFinish, looked up on first use.
#define GL(name) \
    ({ \
        static void *_Atomic found_; \
        if (!found_) found_ = gl_find("gl" #name); \
        (__typeof__(&gl##name))found_; \
    })
GLint gl_integer(GLenum key);

// describe.c

// The target is a texture target, a cube face, GL_RENDERBUFFER, or GL_ARRAY_BUFFER for any buffer.
typedef struct {
    GLenum target;
    GLuint name;
    GLint level;
} gl_object;

typedef struct {
    const char *name;
    GLenum target;
    GLenum bound_as; // the target to bind the object to, which differs for a cube face
    GLenum binding;  // the glGet key for the bound object
    cl_gl_object_type object;
    cl_mem_object_type memory;
} target_info;

// Returns NULL for a target that cannot be shared.
const target_info *find_target(GLenum target);

// The properties of an object's storage that sharing depends on. A buffer has only a width, in bytes.
typedef struct {
    GLint width, height, depth, format, samples;
} storage;

// Why an object cannot be shared. The watcher's records carry these numbers, so interop/watch depends on them.
typedef enum { fault_none, fault_absent, fault_incomplete, fault_bad_level } gl_fault;

typedef struct {
    gl_fault fault;
    char why[200];
    storage storage;
} description;

// Asks the current GL context about an object, and leaves the context's state as it was. The target must be one that
// find_target knows.
description describe(gl_object o);
