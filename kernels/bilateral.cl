#include <alpha.h>

// Sigma is capped because the cost grows with its square.
#define MAX_SIGMA 32.0f

// Each work-item computes a row of RUN pixels, which must match the kernel's tile. One read then serves up to RUN sums.
#define RUN 2

// The running weighted mean for one output pixel.
typedef struct {
    float4 centre; // the input pixel that neighbours are compared with
    float4 sum;
    float total; // the sum of the weights
} weighted_mean;

// Returns the factor k for which exp2(k * distance^2) is a Gaussian with the given standard deviation.
float falloff(float deviation) { return -0.5f * M_LOG2E_F / (deviation > 1e-12f ? deviation * deviation : 1e-24f); }

// How alpha is treated. OPAQUE assumes that it is 1, which is the fastest. DATA treats it like any other channel.
enum Alpha { OPAQUE, PREMULTIPLIED, DATA };

// Adds the neighbour c to a mean. log_spatial_weight is the base-2 logarithm of its weight by distance.
__attribute__((always_inline))
void add_neighbour(weighted_mean *m, float4 c, float log_spatial_weight, float colour_falloff, bool opaque) {
    float4 d = fabs(c - m->centre);
    float difference = opaque ? d.x + d.y + d.z : d.x + d.y + d.z + d.w;
    float weight = native_exp2(colour_falloff * difference * difference + log_spatial_weight);
    if (weight > 0.0f) { // This test keeps out pixels that are not finite.
        m->sum += weight * c;
        m->total += weight;
    }
}

// Filters RUN pixels, starting at p, and returns true. Under OPAQUE it stops early and returns false after reading a
// row in which some alpha is not 1.
__attribute__((always_inline))
bool filter_run(float4 *results, read_only image2d_t src, int2 p, float sigma, float tolerance, enum Alpha alpha) {
    int radius = (int)ceil(2.0f * sigma);
    float spatial_falloff = falloff(sigma);
    float colour_falloff = falloff(tolerance);
    bool premultiply = alpha == PREMULTIPLIED;
    bool opaque = true;
    weighted_mean means[RUN];
    #pragma unroll
    for (int i = 0; i < RUN; i++)
        means[i] = (weighted_mean){read_weighted(src, p + i * ACROSS, premultiply), (float4)(0.0f), 0.0f};

    for (int y = -radius; y <= radius; y++) {
        int half_width = (int)native_sqrt(radius * radius - y * y + 0.5f); // of this row of the disc

        // c holds the current neighbour of each output pixel. At each step it slides one pixel to the right.
        float4 c[RUN];
        #pragma unroll
        for (int i = 1; i < RUN; i++) {
            c[i] = read_weighted(src, p + (int2)(i - 1 - half_width, y), premultiply);
            opaque &= c[i].w == 1.0f;
        }
        for (int x = -half_width; x <= half_width; x++) {
            #pragma unroll
            for (int i = 0; i < RUN; i++) {
                c[i] = i + 1 < RUN ? c[(i + 1) % RUN] : read_weighted(src, p + (int2)(x + i, y), premultiply);
                add_neighbour(means + i, c[i], spatial_falloff * (x * x + y * y), colour_falloff, alpha == OPAQUE);
            }
            opaque &= c[RUN - 1].w == 1.0f;
        }
        if (alpha == OPAQUE && !opaque) return false;
    }

    #pragma unroll
    for (int i = 0; i < RUN; i++) {
        weighted_mean m = means[i];
        float4 c = m.total > 0.0f ? m.sum / m.total : m.centre;
        // Keep an opaque pixel exactly opaque, despite rounding.
        if (alpha == OPAQUE || (m.total > 0.0f && m.sum.w == m.total)) c.w = 1.0f;
        results[i] = premultiply ? to_straight(c) : c;
    }
    return true;
}

// Smooths and keeps edges: a mean over a disc of radius ceil(2 sigma), weighted by nearness in place and in colour. Edges are clamped.
// @tile 2x1 @writes_all
kernel void bilateral(read_only image2d_t src, write_only image2d_t dst,
                      int2 size,       // @bind size
                      float sigma,     // Standard deviation in pixels. @default 2 @range 0 8 @limit 0 32
                      float tolerance, // Standard deviation in colour, where the channels' differences add up. @default 0.2 @range 0.01 2 @log @limit 0 inf
                      int weigh_alpha) // Off treats alpha as data, like any other channel. @menu Off, On @default 1 @limit 0 1
{
    int2 p = here() * (int2)(RUN, 1);
    if (beyond(p, size)) return;

    sigma = sigma > 0.0f ? min(sigma, MAX_SIGMA) : 0.0f;

    // Try the fast path for opaque pixels first.
    float4 results[RUN];
    bool done = filter_run(results, src, p, sigma, tolerance, OPAQUE);
    if (!done) filter_run(results, src, p, sigma, tolerance, weigh_alpha ? PREMULTIPLIED : DATA);

    #pragma unroll
    for (int i = 0; i < RUN; i++)
        if (p.x + i < size.x) write_imagef(dst, p + i * ACROSS, results[i]);
}
