#include <alpha.h>

enum Filter { NEAREST, BILINEAR, BICUBIC };
enum Edges { TRANSPARENT, CLAMP, REPEAT, MIRROR };

// Beyond this coordinate (2^24), a float cannot tell neighbouring pixels apart.
#define MAX_COORDINATE 16777216.0f

// Reads the pixel at p. Outside the picture, `edges` decides what is there.
float4 fetch(read_only image2d_t src, int2 size, int edges, int2 p) {
    if (p.x < 0 || p.y < 0 || beyond(p, size)) {
        if (edges == TRANSPARENT) return 0.0f;
        if (edges == REPEAT) p = (p % size + size) % size;
        if (edges == MIRROR) {
            p = max(p, -1 - p) % (2 * size);
            p = min(p, 2 * size - 1 - p);
        }
    }
    return read_imagef(src, nearest, p);
}

// Reads one tap of the filter, premultiplied under weigh_alpha.
float4 read_tap(read_only image2d_t src, int2 size, int edges, bool weigh_alpha, int2 p) {
    float4 c = fetch(src, size, edges, p);
    return weigh_alpha ? to_premultiplied(c) : c;
}

// Evaluates the Catmull-Rom spline through four points. t goes from 0 at b to 1 at c.
float4 catmull_rom(float4 a, float4 b, float4 c, float4 d, float t) {
    return b + 0.5f * t * (c - a + t * (2.0f * a - 5.0f * b + 4.0f * c - d + t * (3.0f * (b - c) + d - a)));
}

// Interpolates by the fraction t from the pixel at p towards the pixel on its right.
float4 interpolate_row(read_only image2d_t src, int2 size, int edges, int filter, bool weigh_alpha, int2 p, float t) {
    float4 b = read_tap(src, size, edges, weigh_alpha, p);
    float4 c = read_tap(src, size, edges, weigh_alpha, p + ACROSS);
    if (filter != BICUBIC) return mix(b, c, t);
    return catmull_rom(read_tap(src, size, edges, weigh_alpha, p - ACROSS), b, c,
                       read_tap(src, size, edges, weigh_alpha, p + 2 * ACROSS), t);
}

// Returns the picture's colour at any position. Pixel centres are at whole numbers.
float4 resample(read_only image2d_t src, int2 size, int edges, int filter, bool weigh_alpha, float2 at) {
    at = fmin(fmax(filter == NEAREST ? floor(at + 0.5f) : at, -MAX_COORDINATE), MAX_COORDINATE);
    int2 p = convert_int2(floor(at));
    float2 f = at - floor(at);
    if (f.x == 0.0f && f.y == 0.0f) return fetch(src, size, edges, p);

    float4 b = interpolate_row(src, size, edges, filter, weigh_alpha, p, f.x);
    float4 c = interpolate_row(src, size, edges, filter, weigh_alpha, p + DOWN, f.x);
    if (filter != BICUBIC) {
        c = mix(b, c, f.y);
    } else {
        c = catmull_rom(interpolate_row(src, size, edges, filter, weigh_alpha, p - DOWN, f.x), b, c,
                        interpolate_row(src, size, edges, filter, weigh_alpha, p + 2 * DOWN, f.x), f.y);
    }

    if (!weigh_alpha) return c;
    return c.w > ALPHA_ROUNDING ? (float4)(c.xyz / c.w, fmin(c.w, 1.0f)) : (float4)0.0f;
}

// Scales, shears and turns the picture about a pivot, in that order, and then shifts it.
// @checks_bounds @writes_all
kernel void affine(read_only image2d_t src, write_only image2d_t dst, int2 dims,
                   int src_width,  // @bind width:src
                   int src_height, // @bind height:src
                   float2 scale,   // Below 0 flips. @default 1 @range -4 4
                   float shear,    // Pixels to the right for each pixel down. @default 0 @range -2 2
                   float angle,    // Degrees, clockwise. @default 0 @range -180 180
                   float2 shift,   // In pixels. @default 0 @range -1000 1000
                   float2 pivot,   // @default 0.5,0.5 @point
                   int filter,     // @menu Nearest, Bilinear, Bicubic @default 1 @limit 0 2
                   int edges,      // @menu Transparent, Clamp, Repeat, Mirror @limit 0 3
                   int weigh_alpha) // Off treats alpha as data, like any other channel. @menu Off, On @default 1 @limit 0 1
{
    int2 p = here();
    int2 src_dims = (int2)(src_width, src_height);
    if (beyond(p, dims)) return;

    // Find the source position by undoing each step in reverse order: the shift, the turn, the shear and the scale.
    float2 d = convert_float2(p) + 0.5f - pivot * convert_float2(dims) - shift;
    float c = cospi(angle / 180.0f);
    float s = sinpi(angle / 180.0f);
    d = (float2)(c * d.x + s * d.y, c * d.y - s * d.x);
    d.x -= shear * d.y;
    write_imagef(dst, p, resample(src, src_dims, edges, filter, weigh_alpha,
                                  d / scale + pivot * convert_float2(src_dims) - 0.5f));
}
