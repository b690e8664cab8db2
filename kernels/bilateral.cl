#include <picture.h>

// The cost grows with the square of sigma.
#define MAX_SIGMA 32.0f

// A work-item makes a row of RUN pixels, as @tile says, so a pixel that it reads serves up to RUN sums.
#define RUN 2

typedef struct { float4 centre, sum; float total; } mean;

// What multiplies a squared distance, for exp2 to give a Gaussian.
float falloff(float deviation) { return -0.5f * M_LOG2E_F / (deviation > 1e-12f ? deviation * deviation : 1e-24f); }

// nearness is the logarithm of the weight by place.
__attribute__((always_inline)) void add(mean *m, float4 c, float nearness, float by_colour) {
    float4 d = fabs(c - m->centre);
    float apart = d.x + d.y + d.z + d.w, weight = native_exp2(by_colour * apart * apart + nearness);
    if (weight > 0.0f) { // which keeps out pixels that are not finite
        m->sum += weight * c;
        m->total += weight;
    }
}

// Smooths and keeps edges: a mean over a disc of radius ceil(2 sigma), weighted by nearness in place and in colour. Edges are clamped.
// @tile 2x1 @writes_all
kernel void bilateral(read_only image2d_t src, write_only image2d_t dst,
                      int2 size,       // @bind size
                      float sigma,     // Standard deviation in pixels, up to 32. @default 2 @range 0 8
                      float tolerance) // Standard deviation in colour, where the channels' differences add up. @default 0.2 @range 0.01 2 @log
{
    int2 p = here() * (int2)(RUN, 1);
    if (beyond(p, size)) return;

    sigma = sigma > 0.0f ? min(sigma, MAX_SIGMA) : 0.0f;
    int radius = (int)ceil(2.0f * sigma);
    float by_place = falloff(sigma), by_colour = falloff(tolerance);
    mean means[RUN];
    #pragma unroll
    for (int i = 0; i < RUN; i++) means[i] = (mean){read_imagef(src, nearest, p + i * ACROSS), (float4)(0.0f), 0.0f};

    for (int y = -radius; y <= radius; y++) {
        int reach = (int)native_sqrt(radius * radius - y * y + 0.5f);
        float4 c[RUN];
        #pragma unroll
        for (int i = 1; i < RUN; i++) c[i] = read_imagef(src, nearest, p + (int2)(i - 1 - reach, y));
        for (int x = -reach; x <= reach; x++) {
            #pragma unroll
            for (int i = 0; i < RUN; i++) {
                c[i] = i + 1 < RUN ? c[(i + 1) % RUN] : read_imagef(src, nearest, p + (int2)(x + i, y));
                add(means + i, c[i], by_place * (x * x + y * y), by_colour);
            }
        }
    }

    #pragma unroll
    for (int i = 0; i < RUN; i++) {
        mean m = means[i];
        float4 c = m.total > 0.0f ? m.sum / m.total : m.centre;
        if (m.total > 0.0f && m.sum.w == m.total) c.w = 1.0f; // opaque stays exactly so
        if (p.x + i < size.x) write_imagef(dst, p + i * ACROSS, c);
    }
}
