// Writes records into a ring buffer in a memory-mapped file, one file for each process. Writing needs no descriptor and
// no system call, and the records survive a crash. interop/watch/ring.go reads them.
#include "watcher.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static struct {
    _Atomic uint64_t written, read, closed; // the reader sets `read` and `closed`
    char padding[4096 - 24];
    char bytes[2 << 20];
} *ring;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t head; // the bytes written so far; it is published as ring->written
static bool opened;   // this process has tried to open its ring
static char folder[4096];
static pid_t reader;
static _Thread_local uint64_t thread;

bool tracing;
_Thread_local int call_depth;

uint64_t now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1000000000ull + t.tv_nsec;
}

call enter(const char *name) {
    call_depth++;
    return (call){name, tracing ? now() : 0};
}

void leave(call *c) { call_depth--; }

static void after_fork(void) {
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    ring = NULL;
    opened = false;
    head = 0;
    thread = 0;
}

// The settings are read at start-up, because the program may clear its environment later.
__attribute__((constructor)) static void read_settings(void) {
    snprintf(folder, sizeof folder, "%s", getenv("KERNELSCOPE_WATCH") ?: "");
    reader = atoi(getenv("KERNELSCOPE_WATCH_READER") ?: "0");
    tracing = getenv("KERNELSCOPE_WATCH_TRACES") != NULL;
}

static void open_ring(void) {
    static bool registered;
    if (!registered) registered = pthread_atfork(NULL, NULL, after_fork) == 0;
    if (!*folder) read_settings(); // another library's constructor may run before ours

    char path[sizeof folder + 32];
    snprintf(path, sizeof path, "%s/%d-XXXXXX", folder, getpid());
    opened = true;
    int fd = *folder ? mkostemp(path, O_CLOEXEC) : -1;
    if (fd < 0) return;

    void *memory = MAP_FAILED;
    if (posix_fallocate(fd, 0, sizeof *ring) == 0)
        memory = mmap(NULL, sizeof *ring, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (memory == MAP_FAILED)
        truncate(path, 0); // the reader reports an empty file as a failure
    else
        ring = memory;
    close(fd);
}

// Appends bytes to the ring. If the ring is full, this waits for the reader, and gives up only if the reader has gone.
static void put(const void *data, size_t n) {
    while (n && ring) {
        size_t at = head % sizeof ring->bytes;
        size_t space = sizeof ring->bytes - (head - ring->read);
        if (!space) {
            ring->written = head;
            if (ring->closed || (kill(reader, 0) != 0 && errno == ESRCH)) ring = NULL;
            usleep(200);
            continue;
        }

        if (space > sizeof ring->bytes - at) space = sizeof ring->bytes - at;
        if (space > n) space = n;
        memcpy(ring->bytes + at, data, space);
        data = (const char *)data + space;
        head += space;
        n -= space;
    }
}

// A field is a tag and a number. For a text or a list, that many bytes follow.
static void put_field(char tag, uint64_t number, const void *bytes) {
    char start[9] = {tag};
    memcpy(start + 1, &number, sizeof number);
    put(start, sizeof start);
    if (bytes) put(bytes, number);
}

static void put_text(const char *text) { put_field('s', text ? strlen(text) : 0, text); }

void record(const call *c, const char *what, cl_int code, const char *format, ...) {
    int saved_errno = errno;
    if (!thread) thread = syscall(SYS_gettid);
    uint64_t header[] = {thread, c->start, c->start ? now() : 0, code};
    va_list values;
    va_start(values, format);

    pthread_mutex_lock(&lock);
    if (!opened) open_ring();
    put_field('l', sizeof header, header);
    put_text(what);
    put_text(c->name);
    for (; *format; format++) {
        if (*format == 'p') {
            put_field('n', va_arg(values, uintptr_t), NULL);
        } else if (*format == 'u') {
            put_field('n', va_arg(values, cl_uint), NULL);
        } else if (*format == 's') {
            put_text(va_arg(values, const char *));
        } else if (*format == 'l') {
            size_t n = va_arg(values, cl_uint);
            const void *list = va_arg(values, const void *);
            put_field('l', list ? n * sizeof(void *) : 0, list);
        }
    }
    put_field('.', 0, NULL);
    if (ring) ring->written = head;
    pthread_mutex_unlock(&lock);

    va_end(values);
    errno = saved_errno;
}

// More records may follow this one, from the destructors of the program's libraries.
__attribute__((destructor)) static void record_exit(void) {
    if (ring) record(&(call){"exit"}, "exit", CL_SUCCESS, "");
}
