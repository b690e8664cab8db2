// One direction of a Gaussian blur, for kernels that need one as a step.
#ifndef KERNELSCOPE_BLUR_H
#define KERNELSCOPE_BLUR_H

#include <picture.h>

#define MAX_BLUR_SIGMA 100.0f

// The radius is ceil(3 sigma). Each weight is the last times a ratio that itself falls by a constant ratio.
float4 blurred(read_only image2d_t src, int2 p, int2 along, float sigma) {
    sigma = fmin(fmax(sigma, 0.0f), MAX_BLUR_SIGMA);
    float ratio = exp(-0.5f / fmax(sigma * sigma, 0.02f)), fall = ratio * ratio, weight = 1.0f, total = 1.0f;
    float4 sum = read_imagef(src, nearest, p);
    for (int i = 1, radius = (int)ceil(3.0f * sigma); i <= radius; i++) {
        weight *= ratio;
        ratio *= fall;
        sum += weight * (read_imagef(src, nearest, p - i * along) + read_imagef(src, nearest, p + i * along));
        total += 2.0f * weight;
    }
    return sum / total;
}

#endif
