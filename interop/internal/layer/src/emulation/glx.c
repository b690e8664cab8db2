// The courier's context under GLX.
#include "emulation.h"

#include "binding.h"
#define GLX_GLXEXT_PROTOTYPES
#include <GL/glx.h>
#include <X11/Xlibint.h>

static void *find(const char *name) {
    void *(*get)(const char *) = loaded_symbol("libGLX.so.0", "glXGetProcAddressARB") ?: loaded_symbol("libGL.so.1", "glXGetProcAddressARB");
    return get ? get(name) : NULL;
}

#define GLX(name) ((__typeof__(&glX##name))find("glX" #name))
#define X11(name) ((__typeof__(&X##name))loaded_symbol("libX11.so.6", "X" #name))

static int ignore(Display *display, XErrorEvent *error) { return 0; }

static map heeded; // the displays that will call closing

static int closing(Display *display, XExtCodes *codes) {
    display_closes(display);
    map_drop(&heeded, display);
    return 0;
}

// Programs often close the display before they release OpenCL. Xlib calls the newest of these first, so before GLX's.
static void heed(Display *display) {
    XExtCodes *codes = map_find(&heeded, display) ? NULL : X11(AddExtension)(display);
    if (!codes) return;
    X11(ESetCloseDisplay)(display, codes->extension, closing);
    map_add(&heeded, display, 0);
}

static void leave(void *display, void *context) {
    GLX(MakeContextCurrent)(display, None, None, NULL);
    GLX(DestroyContext)(display, context);
}

static GLXContext create(Display *display, GLXContext shared_with) {
    static const int resets[] = {GLX_NO_RESET_NOTIFICATION_ARB, GLX_LOSE_CONTEXT_ON_RESET_ARB}; // it must be the program's
    int screen, count = 0;
    if (GLX(QueryContext)(display, shared_with, GLX_SCREEN, &screen) != Success) return NULL;
    GLXFBConfig *configs = GLX(ChooseFBConfig)(display, screen, (int[]){None}, &count);
    GLXContext context = NULL;
    for (size_t i = 0; count && !context && i < COUNT(resets); i++) {
        const int attributes[] = {GLX_CONTEXT_MAJOR_VERSION_ARB, 3, GLX_CONTEXT_MINOR_VERSION_ARB, 2,
                                  i ? GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB : None, resets[i], None};
        context = GLX(CreateContextAttribsARB)(display, configs[0], shared_with, True, attributes);
    }
    if (configs) X11(Free)(configs);
    return context;
}

static void *join(void *display, void *shared_with) {
    if (!X11(Sync) || !GLX(QueryContext)) return NULL;
    X11(Sync)(display, False);
    XErrorHandler programs = X11(SetErrorHandler)(ignore); // Xlib's own ends the process
    GLXContext context = create(display, shared_with);
    if (context && !GLX(MakeContextCurrent)(display, None, None, context)) {
        leave(display, context);
        context = NULL;
    }
    X11(Sync)(display, False);
    X11(SetErrorHandler)(programs);
    if (context) heed(display);
    return context;
}

const binding glx = {join, leave};
