// The GL thread's context under GLX.
#include "emulation.h"

#include "binding.h"
#define GLX_GLXEXT_PROTOTYPES
#include <GL/glx.h>
#include <X11/Xlibint.h>

static void *find_glx(const char *name) {
    void *(*get)(const char *) =
        loaded_symbol("libGLX.so.0", "glXGetProcAddressARB") ?: loaded_symbol("libGL.so.1", "glXGetProcAddressARB");
    return get ? get(name) : NULL;
}

#define GLX(name) ((__typeof__(&glX##name))find_glx("glX" #name))
#define X11(name) ((__typeof__(&X##name))loaded_symbol("libX11.so.6", "X" #name))

static int ignore_error(Display *display, XErrorEvent *error) { return 0; }

static map hooked_displays; // the displays that will call on_display_close

static int on_display_close(Display *display, XExtCodes *codes) {
    stop_threads_on_display(display);
    map_drop(&hooked_displays, display);
    return 0;
}

// Asks Xlib to call on_display_close, because programs often close the display before they release OpenCL. Xlib calls
// the newest such hook first, so this hook runs before GLX's.
static void hook_display_close(Display *display) {
    XExtCodes *codes = map_find(&hooked_displays, display) ? NULL : X11(AddExtension)(display);
    if (!codes) return;
    X11(ESetCloseDisplay)(display, codes->extension, on_display_close);
    map_add(&hooked_displays, display, 0);
}

static void destroy_context(void *display, void *context) {
    GLX(MakeContextCurrent)(display, None, None, NULL);
    GLX(DestroyContext)(display, context);
}

static GLXContext create_shared(Display *display, GLXContext shared_with) {
    // The reset strategy must match that of the program's context, so try both.
    static const int resets[] = {GLX_NO_RESET_NOTIFICATION_ARB, GLX_LOSE_CONTEXT_ON_RESET_ARB};
    int screen;
    int count = 0;
    if (GLX(QueryContext)(display, shared_with, GLX_SCREEN, &screen) != Success) return NULL;
    GLXFBConfig *configs = GLX(ChooseFBConfig)(display, screen, (int[]){None}, &count);
    GLXContext context = NULL;
    for (size_t i = 0; count && !context && i < COUNT(resets); i++) {
        // The first strategy is the default, so the list ends before it on the first try.
        const int attributes[] = {
            GLX_CONTEXT_MAJOR_VERSION_ARB, 3,
            GLX_CONTEXT_MINOR_VERSION_ARB, 2,
            i ? GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB : None, resets[i],
            None,
        };
        context = GLX(CreateContextAttribsARB)(display, configs[0], shared_with, True, attributes);
    }
    if (configs) X11(Free)(configs);
    return context;
}

static void *create_context(void *display, void *shared_with) {
    if (!X11(Sync) || !GLX(QueryContext)) return NULL;
    X11(Sync)(display, False);
    XErrorHandler previous_handler = X11(SetErrorHandler)(ignore_error); // Xlib's default handler ends the process
    GLXContext context = create_shared(display, shared_with);
    if (context && !GLX(MakeContextCurrent)(display, None, None, context)) {
        destroy_context(display, context);
        context = NULL;
    }
    X11(Sync)(display, False);
    X11(SetErrorHandler)(previous_handler);
    if (context) hook_display_close(display);
    return context;
}

const binding glx = {create_context, destroy_context};
