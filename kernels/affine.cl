#include <picture.h>

enum Filter { NEAREST, BILINEAR, BICUBIC };
enum Edges { TRANSPARENT, CLAMP, REPEAT, MIRROR };

// Beyond this a float cannot tell pixels apart.
#define FAR 16777216.0f

float4 tap(read_only image2d_t src, int2 p, int edges) {
    int2 size = get_image_dim(src);
    bool outside = p.x < 0 || p.y < 0 || beyond(p, size);
    if (outside && edges == REPEAT) p = (p % size + size) % size;
    if (outside && edges == MIRROR) {
        p = max(p, -1 - p) % (2 * size);
        p = min(p, 2 * size - 1 - p);
    }
    // Transparent pixels keep the edge's colour, so that it fades without a dark fringe.
    float4 c = read_imagef(src, nearest, p);
    return (float4)(c.xyz, outside && edges == TRANSPARENT ? 0.0f : c.w);
}

// The Catmull-Rom spline, from b to c.
float4 spline(float4 a, float4 b, float4 c, float4 d, float t) {
    return b + 0.5f * t * (c - a + t * (2.0f * a - 5.0f * b + 4.0f * c - d + t * (3.0f * (b - c) + d - a)));
}

float4 spline_row(read_only image2d_t src, int2 p, int edges, float t) {
    return spline(tap(src, p - ACROSS, edges), tap(src, p, edges), tap(src, p + ACROSS, edges), tap(src, p + 2 * ACROSS, edges), t);
}

// Pixel centres are at whole numbers.
float4 resample(read_only image2d_t src, float2 at, int filter, int edges) {
    at = fmin(fmax(at, -FAR), FAR);
    if (filter == NEAREST) return tap(src, convert_int2(floor(at + 0.5f)), edges);

    int2 p = convert_int2(floor(at));
    float2 f = at - floor(at);
    if (filter != BICUBIC)
        return mix(mix(tap(src, p, edges), tap(src, p + ACROSS, edges), f.x), mix(tap(src, p + DOWN, edges), tap(src, p + 1, edges), f.x), f.y);

    float4 c = spline(spline_row(src, p - DOWN, edges, f.x), spline_row(src, p, edges, f.x),
                      spline_row(src, p + DOWN, edges, f.x), spline_row(src, p + 2 * DOWN, edges, f.x), f.y);
    return (float4)(c.xyz, clamp(c.w, 0.0f, 1.0f));
}

// Scales, shears and turns the picture about a pivot, in that order, and then shifts it.
// @checks_bounds @writes_all
kernel void affine(read_only image2d_t src, write_only image2d_t dst,
                   float2 scale, // Below 0 flips. @default 1 @range -4 4
                   float shear,  // Pixels to the right for each pixel down. @default 0 @range -2 2
                   float angle,  // Degrees, clockwise. @default 0 @range -180 180
                   float2 shift, // In pixels. @default 0 @range -1000 1000
                   float2 pivot, // @default 0.5,0.5 @point
                   int filter,   // @menu Nearest, Bilinear, Bicubic @default 1
                   int edges)    // @menu Transparent, Clamp, Repeat, Mirror
{
    int2 p = here(), size = get_image_dim(dst);
    if (beyond(p, size)) return;

    float2 d = convert_float2(p) + 0.5f - pivot * convert_float2(size) - shift;
    float c = cospi(angle / 180.0f), s = sinpi(angle / 180.0f);
    d = (float2)(c * d.x + s * d.y, c * d.y - s * d.x);
    d.x -= shear * d.y;
    write_imagef(dst, p, resample(src, d / scale + pivot * convert_float2(get_image_dim(src)) - 0.5f, filter, edges));
}
