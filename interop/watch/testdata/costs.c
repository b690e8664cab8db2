// Times a few calls, for docs/watch.md. Run it with and without the watcher.
#include "kit.h"

#include <time.h>

static double microseconds(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return t.tv_sec * 1e6 + t.tv_nsec / 1e3;
}

// Prints the best of many rounds, so that other work on the machine has little effect.
#define TIME(name, n, call) \
    do { \
        double best = 1e18; \
        for (int round = 0; round < 100; round++) { \
            glFinish(); \
            frame(); \
            clFinish(queue); \
            usleep(2000); \
            double start = microseconds(); \
            for (int i = 0; i < n; i++) call; \
            double each = (microseconds() - start) / n; \
            if (each < best) best = each; \
        } \
        printf("%8.2f us  %s\n", best, name); \
    } while (0)

CASE(costs) {
    cl_mem list = clCreateBuffer(context, 0, 4096, NULL, NULL);
    cl_kernel count = kernel_on("count", list);
    draw(texture, new_buffer());
    TIME("clSetKernelArg", 1000, clSetKernelArg(count, 0, sizeof list, &list));
    TIME("a launch and clFinish", 20, (launch(count, NULL), clFinish(queue)));
    TIME("acquire, a launch, release and clFinish", 10, (frame(), clFinish(queue)));
    TIME("glDrawArrays", 100, glDrawArrays(GL_TRIANGLES, 0, 3));
}
