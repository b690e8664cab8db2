#ifndef KERNELSCOPE_GRADIENT_H
#define KERNELSCOPE_GRADIENT_H

#include <picture.h>

// Sobel's 3x3 sums, to the right and downwards. A step of height 1 gives 4.
void gradient(read_only image2d_t src, int2 p, float4 *dx, float4 *dy) {
    float4 falling = read_imagef(src, nearest, p + 1) - read_imagef(src, nearest, p - 1);
    float4 rising = read_imagef(src, nearest, p + ACROSS - DOWN) - read_imagef(src, nearest, p - ACROSS + DOWN);
    *dx = falling + rising + 2.0f * (read_imagef(src, nearest, p + ACROSS) - read_imagef(src, nearest, p - ACROSS));
    *dy = falling - rising + 2.0f * (read_imagef(src, nearest, p + DOWN) - read_imagef(src, nearest, p - DOWN));
}

#endif
