// Division that is fast on a GPU and precise on every device. A GPU's native division is accurate to about the last
// bit. The native division of Intel's CPU runtime has only 12 bits, which would turn white into 0.9998.
#ifndef KERNELSCOPE_DIVIDE_H
#define KERNELSCOPE_DIVIDE_H

#ifdef KERNELSCOPE_CPU
#define quick_divide(a, b) ((a) / (b))
#define quick_recip(x) (1.0f / (x))
#else
#define quick_divide(a, b) native_divide(a, b)
#define quick_recip(x) native_recip(x)
#endif

#endif
