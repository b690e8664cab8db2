// The thread that does the emulation's GL work.
#include "emulation.h"

#include "binding.h"
#include <semaphore.h>
#include <signal.h>

struct courier {
    courier *older;
    const binding *binding;
    void *display, *shared_with; // the display is NULL once it is closed
    void *context;               // NULL at rest
    pthread_t thread;
    pthread_mutex_t turn;
    sem_t asked, done;
    void (*job)(void *), *data; // no job ends the thread
};

// They are used again but never freed, since shared objects may outlive their context.
static courier *_Atomic newest;

static void await(sem_t *s) {
    while (sem_wait(s) != 0) continue;
}

static void *serve(void *data) {
    courier *c = data;
    void *context = c->context = c->binding->join(c->display, c->shared_with);
    sem_post(&c->done);
    if (!context) return NULL;
    GL(PixelStorei)(GL_PACK_ALIGNMENT, 1);
    GL(PixelStorei)(GL_UNPACK_ALIGNMENT, 1);
    GL(Disable)(GL_DITHER);
    for (await(&c->asked); c->job; await(&c->asked)) {
        c->job(c->data);
        GL(Finish)();
        sem_post(&c->done);
    }
    c->binding->leave(c->display, context);
    return NULL;
}

static bool wake(courier *c) {
    if (c->context || !c->display) return c->context != NULL;
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before); // the program's signals are for its own threads
    int failed = pthread_create(&c->thread, NULL, serve, c);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failed) return false;
    await(&c->done);
    if (!c->context) pthread_join(c->thread, NULL);
    return c->context != NULL;
}

// One at rest holds nothing of the GL context that had the address before.
static courier *wake_like(const courier *wanted) {
    for (courier *c = newest; c; c = c->older) {
        if (c->binding != wanted->binding || c->shared_with != wanted->shared_with || pthread_mutex_trylock(&c->turn)) continue;
        bool woken = !c->context && c->display == wanted->display && wake(c);
        pthread_mutex_unlock(&c->turn);
        if (woken) return c;
    }
    return NULL;
}

courier *courier_open(const cl_context_properties *list) {
    void *egl_display = property(list, CL_EGL_DISPLAY_KHR);
    courier wanted = {.binding = egl_display ? &egl : &glx,
                      .display = egl_display ?: property(list, CL_GLX_DISPLAY_KHR),
                      .shared_with = property(list, CL_GL_CONTEXT_KHR),
                      .turn = PTHREAD_MUTEX_INITIALIZER};
    gl_rescan();
    courier *c = wake_like(&wanted);
    if (c) return c;
    if (!(c = malloc(sizeof *c))) return NULL;
    *c = wanted;
    sem_init(&c->asked, 0, 0);
    sem_init(&c->done, 0, 0);
    if (!c->shared_with || !wake(c)) return free(c), NULL;
    static pthread_mutex_t listing = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&listing);
    c->older = newest;
    newest = c;
    pthread_mutex_unlock(&listing);
    return c;
}

bool courier_run(courier *c, void (*job)(void *), void *data) {
    if (gl_current()) GL(Finish)();
    pthread_mutex_lock(&c->turn);
    bool awake = wake(c);
    if (awake) {
        c->job = job;
        c->data = data;
        sem_post(&c->asked);
        await(&c->done);
    }
    pthread_mutex_unlock(&c->turn);
    return awake;
}

void courier_rest(courier *c) {
    pthread_mutex_lock(&c->turn);
    if (c->context) {
        c->job = NULL;
        sem_post(&c->asked);
        pthread_join(c->thread, NULL);
        c->context = NULL;
    }
    pthread_mutex_unlock(&c->turn);
}

void display_closes(void *display) {
    for (courier *c = newest; c; c = c->older) {
        if (c->display != display) continue;
        courier_rest(c);
        c->display = NULL;
    }
}
