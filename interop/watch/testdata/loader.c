// An OpenCL loader that knows nothing of layers, and with -DPROGRAM a program that calls it.
int clGetPlatformIDs(unsigned room, void *platforms, unsigned *count);

#ifdef PROGRAM
int main(void) { return clGetPlatformIDs(0, 0, &(unsigned){0}); }
#else
int clGetPlatformIDs(unsigned room, void *platforms, unsigned *count) {
    *count = 1;
    return 0;
}
#endif
