#include "egl.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <string.h>

static PFNEGLGETPROCADDRESSPROC find;

#define CALL(name) ((__typeof__(&name))find(#name))

void *ks_egl_find(const char *name) { return (void *)find(name); }

static EGLContext create(EGLDisplay display, EGLint major, EGLint minor) {
    const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,       major,
                                 EGL_CONTEXT_MINOR_VERSION,       minor,
                                 EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                 EGL_NONE};
    return CALL(eglCreateContext)(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
}

// Makes a context on one display and makes it current. Returns whether that succeeded.
static int open_on(ks_egl *egl, EGLenum platform, void *native) {
    EGLDisplay display = ((PFNEGLGETPLATFORMDISPLAYEXTPROC)find("eglGetPlatformDisplayEXT"))(platform, native, NULL);
    if (!display || !CALL(eglInitialize)(display, NULL, NULL) || !CALL(eglBindAPI)(EGL_OPENGL_API)) return 0;
    // NVIDIA gives exactly the version that is asked for, so the higher one is tried first.
    EGLContext context = create(display, 4, 5);
    if (!context) context = create(display, 3, 3);
    if (!context) return 0;
    if (!CALL(eglMakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        CALL(eglDestroyContext)(display, context);
        return 0;
    }
    *egl = (ks_egl){(uintptr_t)display, (uintptr_t)context, NULL};
    return 1;
}

// Opens libEGL with extra dlopen flags. Returns whether it is open.
static int load(int flags) {
    if (find) return 1;
    // The symbols are made global, because Mesa's and Intel's OpenCL look for EGL among the process's symbols.
    void *library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_GLOBAL | flags);
    if (library) find = dlsym(library, "eglGetProcAddress");
    return find != NULL;
}

ks_egl ks_egl_current(void) {
    if (!load(RTLD_NOLOAD)) return (ks_egl){0};
    return (ks_egl){(uintptr_t)CALL(eglGetCurrentDisplay)(), (uintptr_t)CALL(eglGetCurrentContext)(), NULL};
}

ks_egl ks_egl_open(void) {
    if (!load(0)) return (ks_egl){.error = dlerror()};
    ks_egl egl = {.error = "no EGL driver offers OpenGL 3.3"};
    if (!find("eglGetPlatformDisplayEXT")) return egl;

    PFNEGLQUERYDEVICESEXTPROC list = (PFNEGLQUERYDEVICESEXTPROC)find("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC describe = (PFNEGLQUERYDEVICESTRINGEXTPROC)find("eglQueryDeviceStringEXT");
    EGLDeviceEXT devices[32];
    EGLint count = 0;
    if (!list || !describe || !list(32, devices, &count)) count = 0;

    // Try the GPUs first, then the software devices, and last Mesa's surfaceless platform.
    for (int software = 0; software < 2; software++) {
        for (int i = 0; i < count; i++) {
            const char *extensions = describe(devices[i], EGL_EXTENSIONS);
            int is_software = extensions && strstr(extensions, "EGL_MESA_device_software");
            if (is_software == software && open_on(&egl, EGL_PLATFORM_DEVICE_EXT, devices[i])) return egl;
        }
    }
    open_on(&egl, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY);
    return egl;
}

// The display stays initialised, because every context of the process shares it.
void ks_egl_close(ks_egl egl) {
    CALL(eglMakeCurrent)((EGLDisplay)egl.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    CALL(eglDestroyContext)((EGLDisplay)egl.display, (EGLContext)egl.context);
    CALL(eglReleaseThread)();
}
