// Finds GL's functions. They come from the libraries that the program has loaded; a layer loads no GL library itself.
#include "common.h"

lookup *real_dlsym(void) {
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17"};
    static lookup *_Atomic found;
    for (size_t i = 0; !found && i < COUNT(versions); i++) found = (lookup *)dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    return found;
}

void *loaded_symbol(const char *library, const char *name) {
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    void *found = handle ? real_dlsym()(handle, name) : NULL;
    if (handle && !found) dlclose(handle);
    dlerror(); // clear the error, which the program must not see
    return found;
}

static struct {
    const char *library, *current_name, *find_name;
    void *(*_Atomic current)(void);
    void *(*_Atomic find)(const char *);
} bindings[] = {
    {"libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress"},
    {"libGLX.so.0", "glXGetCurrentContext", "glXGetProcAddressARB"},
    {"libGL.so.1", "glXGetCurrentContext", "glXGetProcAddressARB"},
};

void gl_rescan(void) {
    for (size_t i = 0; i < COUNT(bindings); i++) {
        if (bindings[i].current) continue;
        bindings[i].find = loaded_symbol(bindings[i].library, bindings[i].find_name);
        bindings[i].current = loaded_symbol(bindings[i].library, bindings[i].current_name);
    }
}

void *gl_current(void) {
    void *context = NULL;
    for (size_t i = 0; !context && i < COUNT(bindings); i++)
        if (bindings[i].current) context = bindings[i].current();
    return context;
}

void *gl_find(const char *name) {
    for (size_t i = 0; i < COUNT(bindings); i++)
        if (bindings[i].current && bindings[i].current()) return bindings[i].find(name);
    return NULL;
}

GLint gl_integer(GLenum key) {
    GLint value = 0;
    GL(GetIntegerv)(key, &value);
    return value;
}
