#include <picture.h>

#define MAX_ITERATIONS 20000
#define ESCAPED 256.0f // the squared radius beyond which a point has escaped

// Reports whether c lies in the main cardioid or in the disc beside it. Such points never escape, so iterating them
// would only waste time.
bool surely_inside(float2 c) {
    float x = c.x - 0.25f;
    float q = x * x + c.y * c.y;
    return q * (q + x) <= 0.25f * c.y * c.y || (c.x + 1.0f) * (c.x + 1.0f) + c.y * c.y <= 0.0625f;
}

// The Mandelbrot set in black, coloured outside by how soon each point escapes.
// @checks_bounds @writes_all
kernel void mandelbrot(write_only image2d_t dst,
                       float real,      // Of the picture's centre. @default -0.65 @range -2 1
                       float imaginary, // @default 0 @range -1.5 1.5
                       float zoom,      // Past about 20000, floats run out and it turns to blocks. @default 1 @range 0.5 20000
                       float hue,       // @default 0 @range 0 1
                       int iterations)  // More shows finer detail. @default 300 @range 16 4000 @log @limit 0 20000
{
    int2 p = here();
    int2 size = get_image_dim(dst);
    if (beyond(p, size)) return;

    float2 offset = (convert_float2(p) + 0.5f - 0.5f * convert_float2(size)) * 2.5f / (zoom * size.y);
    float2 c = (float2)(real + offset.x, imaginary - offset.y);
    float2 z = 0.0f;
    int n = 0;
    int limit = surely_inside(c) ? 0 : min(iterations, MAX_ITERATIONS);
    for (; n < limit && z.x * z.x + z.y * z.y < ESCAPED; n++) z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;

    float3 color = 0.0f;
    float r2 = z.x * z.x + z.y * z.y;
    if (r2 >= ESCAPED) {
        float depth = sqrt(fmax(n + 3.0f - log2(log2(r2)), 0.0f)); // the escape count, made continuous
        color = (0.5f + 0.5f * cos(0.8f * depth + 2.0f * M_PI_F * hue + (float3)(1.6f, 2.2f, 2.9f))) *
                depth * depth / (depth * depth + 4.0f);
    }
    write_imagef(dst, p, (float4)(color, 1.0f));
}
