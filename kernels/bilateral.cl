#include <picture.h>

// The cost grows with the square of sigma.
#define MAX_SIGMA 32.0f

// A work-item makes a column of RUN pixels, as @tile says, so a pixel that it reads serves up to RUN sums.
#define RUN 4

// What multiplies a squared distance, for exp2 to give a Gaussian.
float falloff(float deviation) { return -0.5f * M_LOG2E_F / (deviation > 1e-12f ? deviation * deviation : 1e-24f); }

// Smooths and keeps edges: a mean over a disc of radius ceil(2 sigma), weighted by nearness in place and in colour. Edges are clamped.
// @tile 1x4 @checks_bounds @writes_all
kernel void bilateral(read_only image2d_t src, write_only image2d_t dst,
                      float sigma,     // Standard deviation in pixels, up to 32. @default 2 @range 0 8
                      float tolerance) // Standard deviation in colour, where the channels' differences add up. @default 0.2 @range 0.01 2 @log
{
    int2 size = get_image_dim(dst), p = here() * (int2)(1, RUN);
    if (beyond(p, size)) return;

    sigma = sigma > 0.0f ? min(sigma, MAX_SIGMA) : 0.0f;
    int radius = (int)ceil(2.0f * sigma);
    float by_place = falloff(sigma), by_colour = falloff(tolerance);
    float4 centres[RUN], sums[RUN];
    float totals[RUN];
    #pragma unroll
    for (int i = 0; i < RUN; i++) {
        centres[i] = read_imagef(src, nearest, p + (int2)(0, i));
        sums[i] = totals[i] = 0.0f;
    }

    for (int x = -radius; x <= radius; x++) {
        int reach = (int)native_sqrt(radius * radius - x * x + 0.5f);
        float places[RUN]; // the logarithm of the weight by place, which each pixel hands to the one below
        #pragma unroll
        for (int i = 0; i < RUN; i++) places[i] = -INFINITY;
        for (int y = -reach; y < reach + RUN; y++) {
            float4 c = read_imagef(src, nearest, p + (int2)(x, y));
            #pragma unroll
            for (int i = RUN - 1; i > 0; i--) places[i] = places[i - 1];
            places[0] = y <= reach ? by_place * (x * x + y * y) : -INFINITY;
            #pragma unroll
            for (int i = 0; i < RUN; i++) {
                float4 d = fabs(c - centres[i]);
                float apart = d.x + d.y + d.z + d.w, weight = native_exp2(by_colour * apart * apart + places[i]);
                if (weight > 0.0f) { // which keeps out pixels that are not finite
                    sums[i] += weight * c;
                    totals[i] += weight;
                }
            }
        }
    }

    #pragma unroll
    for (int i = 0; i < RUN; i++) {
        float4 mean = totals[i] > 0.0f ? sums[i] / totals[i] : centres[i];
        if (totals[i] > 0.0f && sums[i].w == totals[i]) mean.w = 1.0f; // opaque stays exactly so
        if (p.y + i < size.y) write_imagef(dst, p + (int2)(0, i), mean);
    }
}
