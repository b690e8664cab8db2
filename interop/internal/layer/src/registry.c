// What the layer remembers of contexts, shared objects and kernel arguments.
#include "layer.h"

#include <pthread.h>

enum kind { of_context, of_memory, of_argument };

typedef struct entry {
    struct entry *later;
    enum kind kind;
    void *handle;
    cl_uint index; // of an argument
    union {
        cl_context_properties gl;
        shared object;
        cl_mem argument;
    };
} entry;

static entry *entries;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static entry *find(enum kind kind, void *handle, cl_uint index) {
    entry *e = entries;
    while (e && !(e->kind == kind && e->handle == handle && e->index == index)) e = e->later;
    return e;
}

// A handle that the driver uses again replaces its old entry.
static void put(entry fresh) {
    pthread_mutex_lock(&lock);
    entry *e = find(fresh.kind, fresh.handle, fresh.index);
    fresh.later = e ? e->later : entries;
    if (!e && (e = malloc(sizeof *e))) entries = e;
    if (e) *e = fresh;
    pthread_mutex_unlock(&lock);
}

static entry *get(enum kind kind, void *handle) {
    pthread_mutex_lock(&lock);
    entry *e = find(kind, handle, 0);
    pthread_mutex_unlock(&lock);
    return e;
}

static void forget(enum kind kind, void *handle) {
    pthread_mutex_lock(&lock);
    for (entry **at = &entries, *e; (e = *at);) {
        if (e->kind == kind && e->handle == handle) {
            *at = e->later;
            free(e);
        } else {
            at = &e->later;
        }
    }
    pthread_mutex_unlock(&lock);
}

void remember_context(cl_context context, cl_context_properties gl) { put((entry){.kind = of_context, .handle = context, .gl = gl}); }

cl_context_properties gl_of(cl_context context) {
    entry *e = get(of_context, context);
    return e ? e->gl : 0;
}

static void CL_CALLBACK forget_shared(cl_mem mem, void *unused) { forget(of_memory, mem); }

void remember_shared(shared object) {
    put((entry){.kind = of_memory, .handle = object.mem, .object = object});
    next->clSetMemObjectDestructorCallback(object.mem, forget_shared, NULL);
}

shared *find_shared(cl_mem mem) {
    entry *e = get(of_memory, mem);
    return e ? &e->object : NULL;
}

void remember_argument(cl_kernel kernel, cl_uint index, cl_mem mem) {
    put((entry){.kind = of_argument, .handle = kernel, .index = index, .argument = mem});
}

void forget_kernel(cl_kernel kernel) { forget(of_argument, kernel); }

bool uses_unacquired(cl_kernel kernel) {
    bool found = false;
    pthread_mutex_lock(&lock);
    for (entry *e = entries; e && !found; e = e->later) {
        entry *memory = e->kind == of_argument && e->handle == kernel ? find(of_memory, e->argument, 0) : NULL;
        found = memory && !memory->object.acquired;
    }
    pthread_mutex_unlock(&lock);
    return found;
}
