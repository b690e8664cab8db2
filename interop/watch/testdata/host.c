// Runs the main function of a library. This program links to no GL itself.
#include <dlfcn.h>

int main(int argc, char **argv) {
    if (dlsym((void *)0, "glFinish")) return 4; // the hooks must not look like a loaded GL
    void *library = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    int (*library_main)(int, char **) = dlsym(library, "main");
    return library_main(argc - 1, argv + 1);
}
