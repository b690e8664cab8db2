// The thread that does the emulation's GL work. emulation.h explains why there is one.
#include "emulation.h"

#include "binding.h"
#include <semaphore.h>
#include <signal.h>

struct gl_thread {
    gl_thread *older; // the next in the list of all GL threads
    const binding *binding;
    void *display;     // NULL once the program has closed it
    void *shared_with; // the program's GL context
    void *context;     // NULL while the thread is stopped
    pthread_t thread;
    pthread_mutex_t lock; // held while a caller starts, uses or stops the thread
    sem_t job_ready, job_done;
    void (*job)(void *); // NULL tells the thread to end
    void *data;
};

// The list of all GL threads. They are reused but never freed, because shared objects may outlive their context.
static gl_thread *_Atomic newest;

// Waits for a semaphore, and retries after a signal.
static void wait_for(sem_t *s) {
    while (sem_wait(s) != 0) continue;
}

static void *thread_main(void *data) {
    gl_thread *t = data;
    void *context = t->binding->create_context(t->display, t->shared_with);
    t->context = context;
    sem_post(&t->job_done);
    if (!context) return NULL;

    GL(PixelStorei)(GL_PACK_ALIGNMENT, 1);
    GL(PixelStorei)(GL_UNPACK_ALIGNMENT, 1);
    GL(Disable)(GL_DITHER);

    for (;;) {
        wait_for(&t->job_ready);
        if (!t->job) break;
        t->job(t->data);
        GL(Finish)();
        sem_post(&t->job_done);
    }
    t->binding->destroy_context(t->display, context);
    return NULL;
}

// Starts the thread if it is stopped, and returns whether it is running with a context.
static bool start_thread(gl_thread *t) {
    if (t->context || !t->display) return t->context != NULL;

    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before); // the program's signals must go to its own threads
    int failed = pthread_create(&t->thread, NULL, thread_main, t);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (failed) return false;

    wait_for(&t->job_done);
    if (!t->context) pthread_join(t->thread, NULL);
    return t->context != NULL;
}

// Restarts and returns a stopped thread that has the same binding, display and context, or returns NULL. This is safe
// even if the context's address has been reused, because a stopped thread holds nothing of the old context.
static gl_thread *restart_matching(const gl_thread *wanted) {
    for (gl_thread *t = newest; t; t = t->older) {
        if (t->binding != wanted->binding || t->shared_with != wanted->shared_with) continue;
        if (pthread_mutex_trylock(&t->lock) != 0) continue;
        bool started = !t->context && t->display == wanted->display && start_thread(t);
        pthread_mutex_unlock(&t->lock);
        if (started) return t;
    }
    return NULL;
}

gl_thread *gl_thread_open(const cl_context_properties *list) {
    void *egl_display = find_property(list, CL_EGL_DISPLAY_KHR);
    gl_thread wanted = {.binding = egl_display ? &egl : &glx,
                        .display = egl_display ?: find_property(list, CL_GLX_DISPLAY_KHR),
                        .shared_with = find_property(list, CL_GL_CONTEXT_KHR),
                        .lock = PTHREAD_MUTEX_INITIALIZER};
    gl_rescan();
    gl_thread *t = restart_matching(&wanted);
    if (t) return t;

    t = malloc(sizeof *t);
    if (!t) return NULL;
    *t = wanted;
    sem_init(&t->job_ready, 0, 0);
    sem_init(&t->job_done, 0, 0);
    if (!t->shared_with || !start_thread(t)) {
        free(t);
        return NULL;
    }

    static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&list_lock);
    t->older = newest;
    newest = t;
    pthread_mutex_unlock(&list_lock);
    return t;
}

bool gl_thread_run(gl_thread *t, void (*job)(void *), void *data) {
    if (gl_current()) GL(Finish)();
    pthread_mutex_lock(&t->lock);
    bool running = start_thread(t);
    if (running) {
        t->job = job;
        t->data = data;
        sem_post(&t->job_ready);
        wait_for(&t->job_done);
    }
    pthread_mutex_unlock(&t->lock);
    return running;
}

void gl_thread_stop(gl_thread *t) {
    pthread_mutex_lock(&t->lock);
    if (t->context) {
        t->job = NULL;
        sem_post(&t->job_ready);
        pthread_join(t->thread, NULL);
        t->context = NULL;
    }
    pthread_mutex_unlock(&t->lock);
}

void stop_threads_on_display(void *display) {
    for (gl_thread *t = newest; t; t = t->older) {
        if (t->display != display) continue;
        gl_thread_stop(t);
        t->display = NULL;
    }
}
