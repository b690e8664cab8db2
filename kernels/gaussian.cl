constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// Sigma is capped so that a slip of the keyboard cannot keep the device busy for hours.
#define MAX_SIGMA 1000.0f

void blur(read_only image2d_t src, write_only image2d_t dst, float sigma, int2 direction) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (p.x >= get_image_width(dst) || p.y >= get_image_height(dst)) return;

    sigma = clamp(sigma, 0.0f, MAX_SIGMA);
    int radius = (int)ceil(3.0f * sigma);
    float4 sum = read_imagef(src, nearest, p);
    float total = 1.0f;
    for (int i = 1; i <= radius; i++) {
        float weight = exp(-0.5f * (i / sigma) * (i / sigma));
        sum += weight * (read_imagef(src, nearest, p - i * direction) + read_imagef(src, nearest, p + i * direction));
        total += 2.0f * weight;
    }
    write_imagef(dst, p, sum / total);
}

// Blurs each channel with a Gaussian of radius ceil(3 sigma). Edges are clamped.
// @then gaussian_down @checks_bounds @writes_all
kernel void gaussian(read_only image2d_t src, write_only image2d_t dst,
                     float sigma) // Standard deviation in pixels. @default 2 @range 0 32
{
    blur(src, dst, sigma, (int2)(1, 0));
}

// @checks_bounds @writes_all
kernel void gaussian_down(read_only image2d_t src, write_only image2d_t dst, float sigma) {
    blur(src, dst, sigma, (int2)(0, 1));
}
