// An OpenCL driver that aborts as soon as it is loaded, or hangs there if HANGS is defined.
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

__attribute__((constructor)) static void start(void) {
#ifdef HANGS
    for (;;) pause();
#endif
    fputs("two copies of <LLVM> are loaded\n", stderr);
    abort();
}
