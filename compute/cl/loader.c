#include "loader.h"

#include <dlfcn.h>

#define KS_DEFINE(result, name, parameters, arguments) \
    static __typeof__(&name) real_##name;              \
    result ks_##name parameters { return real_##name arguments; }
KS_CALLS(KS_DEFINE)

static void *loader;

const char *ks_cl_open(void) {
    loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_GLOBAL);
    if (!loader) return dlerror();

#define KS_LOAD(result, name, parameters, arguments) \
    if (!(real_##name = dlsym(loader, #name))) return "it has no " #name;
    KS_CALLS(KS_LOAD)
    return NULL;
}

void *ks_cl_find(cl_platform_id platform, const char *name) {
    void *found = real_clGetExtensionFunctionAddressForPlatform(platform, name);
    return found ? found : dlsym(loader, name);
}
