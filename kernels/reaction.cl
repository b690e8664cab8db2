// The simulation runs on a grid, the dish, of half the picture's width and height. A cell holds the concentrations of
// the two chemicals in x and y, and w is 1 once the cell has been seeded. Between frames the dish is kept in the top
// left corner of a buffer, because a buffer stays in floats whatever the format between nodes is.

#include <picture.h>
#include <random.h>

// Gray-Scott reaction and diffusion on a torus, growing from scattered drops. The pointer adds more.
// @then reaction_step @size 1/2 @checks_bounds @writes_all
kernel void reaction(write_only image2d_t dst, int2 dims, float4 mouse,
                     global const float4 *before, // @bind previous:dish,seed=zero
                     uint seed)                   // @default 0 @range 0 100
{
    int2 p = here();
    if (beyond(p, dims)) return;

    float4 c = before[p.y * dims.x + p.x];
    bool drop = mouse.z > 0.0f && distance(convert_float2(p) + 0.5f, 0.5f * mouse.xy) < 4.0f;
    if (c.w == 0.0f) {
        // Seed the dish: divide it into square plots, and put one drop at a random place in each plot.
        int2 plot = min(dims, (int2)32);
        int2 margin = plot / 8;
        uint hash = hash_at(p / plot, seed);
        int2 d = p % plot - margin - (int2)(hash & 0xffff, hash >> 16) % (plot - 2 * margin);
        drop = drop || d.x * d.x + d.y * d.y <= 12;
        c = (float4)(1.0f, 0.0f, 0.0f, 1.0f);
    }
    write_imagef(dst, p, drop ? (float4)(0.5f, 0.3f, 0.0f, 1.0f) : c);
}

float2 chemicals(read_only image2d_t src, int x, int y) { return read_imagef(src, nearest, (int2)(x, y)).xy; }

// @then reaction_paint @size 1/2 @repeat 24 @checks_bounds @writes_all
kernel void reaction_step(read_only image2d_t src, write_only image2d_t dst, int2 dims,
                          float feed, // How fast the first chemical is added. @default 0.037 @range 0.01 0.08
                          float kill) // How fast the second is removed. @default 0.06 @range 0.045 0.07
{
    int2 p = here();
    if (beyond(p, dims)) return;

    // The coordinates of the neighbours wrap around at the edges.
    int2 previous = select(p, dims, p == 0) - 1;
    int2 next = select(p + 1, (int2)0, p + 1 == dims);
    float2 c = chemicals(src, p.x, p.y);
    float2 laplacian = chemicals(src, previous.x, p.y) + chemicals(src, next.x, p.y) +
                    chemicals(src, p.x, previous.y) + chemicals(src, p.x, next.y) - 4.0f * c;
    float converted = c.x * c.y * c.y;
    c += (float2)(0.2f, 0.1f) * laplacian + (float2)(feed * (1.0f - c.x) - converted, converted - (feed + kill) * c.y);

    // Tiny concentrations are set to zero before they become denormal, which is slow on a CPU.
    write_imagef(dst, p, (float4)(select((float2)0.0f, fmin(c, 1.0f), c > 1e-12f), 0.0f, 1.0f));
}

// @checks_bounds @writes_all
kernel void reaction_paint(read_only image2d_t src, write_only image2d_t dst, int2 dims, global float4 *dish,
                           float3 ground, // @default 0.04,0.06,0.14 @color
                           float3 ink)    // @default 1,0.68,0.28 @color
{
    int2 p = here();
    if (beyond(p, dims)) return;

    dish[p.y * dims.x + p.x] = read_imagef(src, nearest, p);

    // Colour by the second chemical, and light it as a relief by its slope along the diagonal.
    float2 at = 0.5f * convert_float2(p) - 0.25f;
    float level = bilinear(src, (dims + 1) / 2, at).y;
    float light = 1.0f + 4.0f * (level - bilinear(src, (dims + 1) / 2, at - 0.7f).y);
    write_imagef(dst, p, (float4)(clamp(mix(ground, ink, smoothstep(0.06f, 0.32f, level)) * light, 0.0f, 1.0f), 1.0f));
}
