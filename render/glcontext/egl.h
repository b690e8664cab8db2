#include <stdint.h>
#include <stdlib.h>

typedef struct {
    uintptr_t display, context;
    const char *error; // NULL on success
} ks_egl;

// Makes a context with no surface, on a GPU if there is one, and makes it current.
ks_egl ks_egl_open(void);
// Returns this thread's current context, whoever made it, or zeros if there is none.
ks_egl ks_egl_current(void);
void ks_egl_close(ks_egl egl);
void *ks_egl_find(const char *name);
