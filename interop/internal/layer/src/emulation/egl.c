// The GL thread's context under EGL.
#include "emulation.h"

#include "binding.h"
#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#define EGL(name) ((__typeof__(&egl##name))loaded_symbol("libEGL.so.1", "egl" #name))

static void destroy_context(void *display, void *context) {
    EGL(MakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    EGL(DestroyContext)(display, context);
    EGL(ReleaseThread)();
}

static void *create_context(void *display, void *shared_with) {
    // The reset strategy must match that of the program's context, so try both.
    static const EGLint resets[] = {EGL_NO_RESET_NOTIFICATION, EGL_LOSE_CONTEXT_ON_RESET};
    if (!EGL(BindAPI) || !EGL(BindAPI)(EGL_OPENGL_API)) return NULL;
    for (size_t i = 0; i < COUNT(resets); i++) {
        const EGLint attributes[] = {
            EGL_CONTEXT_MAJOR_VERSION, 3,
            EGL_CONTEXT_MINOR_VERSION, 2,
            EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, resets[i],
            EGL_NONE,
        };
        EGLContext context = EGL(CreateContext)(display, EGL_NO_CONFIG_KHR, shared_with, attributes);
        if (context && EGL(MakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) return context;
        if (context) destroy_context(display, context);
    }
    return NULL;
}

const binding egl = {create_context, destroy_context};
