// One direction of a Gaussian blur, for kernels that need a blur as one of their steps.
#ifndef KERNELSCOPE_BLUR_H
#define KERNELSCOPE_BLUR_H

#include <alpha.h>

#define MAX_BLUR_SIGMA 100.0f

// Returns the Gaussian-weighted mean around p in the direction `along`, over a radius of ceil(3 sigma). The loop needs
// no exp: each weight is the previous weight times a ratio, and that ratio shrinks by a constant factor at each step.
__attribute__((always_inline))
float4 gaussian_mean(read_only image2d_t src, int2 p, int2 along, float sigma, bool premultiply) {
    sigma = fmin(fmax(sigma, 0.0f), MAX_BLUR_SIGMA);
    float ratio = exp(-0.5f / fmax(sigma * sigma, 0.02f));
    float ratio_step = ratio * ratio;
    float weight = 1.0f;
    float total = 1.0f;
    float4 sum = read_weighted(src, p, premultiply);
    for (int i = 1, radius = (int)ceil(3.0f * sigma); i <= radius; i++) {
        weight *= ratio;
        ratio *= ratio_step;
        sum += weight * (read_weighted(src, p - i * along, premultiply) +
                         read_weighted(src, p + i * along, premultiply));
        total += 2.0f * weight;
    }
    return sum / total;
}

// Blurs each channel independently, treating alpha like any other channel.
float4 blurred(read_only image2d_t src, int2 p, int2 along, float sigma) {
    return gaussian_mean(src, p, along, sigma, false);
}

// Blurs like `blurred`, but with weigh_alpha it returns a premultiplied pixel. The line is blurred a second time, with
// weighting, only if the first result is not opaque.
float4 blurred_weighted(read_only image2d_t src, int2 p, int2 along, float sigma, bool weigh_alpha) {
    float4 mean = blurred(src, p, along, sigma);
    return weigh_alpha && !is_opaque(mean.w) ? gaussian_mean(src, p, along, sigma, true) : mean;
}

// Returns the pixel c with `amount` times its difference from a blur added, wherever that difference is at least
// `threshold`. Alpha stays, and with weigh_alpha so does all of a transparent pixel.
float4 sharpened(float4 c, float4 blur, float amount, float threshold, bool weigh_alpha) {
    if (weigh_alpha && c.w <= 0.0f) return c;
    float4 detail = c - blur;
    float4 sharp = select(c, c + amount * detail, fabs(detail) >= threshold);
    return (float4)(sharp.xyz, c.w);
}

#endif
