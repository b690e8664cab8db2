constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// Sigma is capped so that a slip of the keyboard cannot keep the device busy for hours.
#define MAX_SIGMA 1000.0f

// A work-item makes RUN pixels in a line, as @tile says, so a pixel that it reads serves RUN sums. It reads BATCH at a time.
#define RUN 16
#define BATCH 8
#define OFFSETS (RUN + BATCH - 1)

// Adds a batch to the sums, one offset between pixel and sum at a time. At the ends of the filter,
// weights of zero are left out, since an infinite pixel would turn them into NaN.
__attribute__((always_inline)) void gather(float4 *sums, const float4 *batch, const float *weights, bool at_end) {
    #pragma unroll
    for (int k = 0; k < OFFSETS; k++) {
        if (at_end && weights[k] == 0.0f) continue;
        #pragma unroll
        for (int i = 0; i < BATCH; i++) {
            int sum = i + RUN - 1 - k;
            if (sum >= 0 && sum < RUN) sums[sum] += weights[k] * batch[i];
        }
    }
}

__attribute__((always_inline)) void blur(read_only image2d_t src, write_only image2d_t dst, float sigma, int2 along) {
    int2 size = get_image_dim(dst), first = (int2)(get_global_id(0), get_global_id(1)) * (1 + (RUN - 1) * along);
    if (first.x >= size.x || first.y >= size.y) return;

    sigma = sigma > 0.0f ? min(sigma, MAX_SIGMA) : 0.0f;
    int radius = (int)ceil(3.0f * sigma);
    float falloff = -0.5f * M_LOG2E_F / max(sigma * sigma, 1e-6f);
    float4 sums[RUN], batch[BATCH];
    float weights[OFFSETS], total = 0.0f;
    #pragma unroll
    for (int i = 0; i < RUN; i++) sums[i] = 0.0f;
    #pragma unroll
    for (int k = 0; k < OFFSETS; k++) weights[k] = 0.0f;

    for (int from = -radius; from < RUN + radius; from += BATCH) {
        #pragma unroll
        for (int k = 0; k < RUN - 1; k++) weights[k] = weights[k + BATCH];
        #pragma unroll
        for (int i = 0; i < BATCH; i++) {
            int offset = from + i;
            batch[i] = read_imagef(src, nearest, first + min(offset, RUN - 1 + radius) * along);
            total += weights[RUN - 1 + i] = offset <= radius ? native_exp2(falloff * (offset * offset)) : 0.0f;
        }
        if (weights[0] > 0.0f && weights[OFFSETS - 1] > 0.0f) gather(sums, batch, weights, false);
        else gather(sums, batch, weights, true);
    }

    #pragma unroll
    for (int i = 0; i < RUN; i++) {
        int2 p = first + i * along;
        float4 mean = sums[i] * (1.0f / total);
        if (sums[i].w == total) mean.w = 1.0f; // opaque stays exactly so
        if (p.x < size.x && p.y < size.y) write_imagef(dst, p, mean);
    }
}

// Blurs each channel with a Gaussian of radius ceil(3 sigma). Edges are clamped.
// @then gaussian_down @tile 16x1 @checks_bounds @writes_all
kernel void gaussian(read_only image2d_t src, write_only image2d_t dst,
                     float sigma) // Standard deviation in pixels. @default 2 @range 0 32
{
    blur(src, dst, sigma, (int2)(1, 0));
}

// @tile 1x16 @checks_bounds @writes_all
kernel void gaussian_down(read_only image2d_t src, write_only image2d_t dst, float sigma) {
    blur(src, dst, sigma, (int2)(0, 1));
}
