// A window-system interface: EGL or GLX. It makes a desktop GL context that has no surface and shares its objects with
// the program's context.
typedef struct {
    // Makes the context and makes it current on this thread. Returns NULL if it cannot.
    void *(*create_context)(void *display, void *shared_with);
    // Destroys the context, on the same thread.
    void (*destroy_context)(void *display, void *context);
} binding;

extern const binding egl, glx;

// Must be called when the program closes an X display, while the display still works.
void stop_threads_on_display(void *display);
