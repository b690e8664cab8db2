// The gradient of a picture, by Sobel's operator.
#ifndef KERNELSCOPE_GRADIENT_H
#define KERNELSCOPE_GRADIENT_H

#include <picture.h>

// Computes Sobel's 3x3 sums at p: dx to the right and dy downwards. An edge of height 1 gives a sum of 4.
void gradient(read_only image2d_t src, int2 p, float4 *dx, float4 *dy) {
    // The differences along the two diagonals serve both sums.
    float4 falling = read_imagef(src, nearest, p + 1) - read_imagef(src, nearest, p - 1);
    float4 rising = read_imagef(src, nearest, p + ACROSS - DOWN) - read_imagef(src, nearest, p - ACROSS + DOWN);
    *dx = falling + rising + 2.0f * (read_imagef(src, nearest, p + ACROSS) - read_imagef(src, nearest, p - ACROSS));
    *dy = falling - rising + 2.0f * (read_imagef(src, nearest, p + DOWN) - read_imagef(src, nearest, p - DOWN));
}

#endif
