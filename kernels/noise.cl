#include <picture.h>
#include <random.h>

#define MAX_OCTAVES 12

enum Kind { CLOUDS, TURBULENCE, RIDGES, WHITE };

// Evaluates the linear ramps of four corners of a lattice cell at the offset f, and returns them in reading order.
// A hash picks each corner's gradient from the twelve vectors that join a cube's centre to the middles of its edges.
float4 corner_ramps(int2 cell, float3 f, uint plane) {
    uint4 hashes = (uint4)(hash_at(cell, plane), hash_at(cell + ACROSS, plane),
                           hash_at(cell + DOWN, plane), hash_at(cell + 1, plane));
    int4 pick = convert_int4(hashes % 12);
    float4 dx = f.x - (float4)(0.0f, 1.0f, 0.0f, 1.0f);
    float4 dy = f.y - (float4)(0.0f, 0.0f, 1.0f, 1.0f);
    float4 a = select(dy, dx, pick < 8);
    float4 b = select((float4)f.z, dy, pick < 4);
    return select(a, -a, (pick & 1) != 0) + select(b, -b, (pick & 2) != 0);
}

// Returns Perlin's gradient noise, which ranges from about -1 to 1.
float perlin(float3 at, uint seed) {
    at = fmin(fmax(at, -1e9f), 1e9f);
    int3 cell = convert_int3(floor(at));
    float3 f = at - floor(at);
    float3 ease = f * f * f * (f * (6.0f * f - 15.0f) + 10.0f);
    uint plane = scramble(seed) + cell.z;
    float4 corners = mix(corner_ramps(cell.xy, f, plane),
                         corner_ramps(cell.xy, f - (float3)(0.0f, 0.0f, 1.0f), plane + 1), ease.z);
    float2 sides = mix(corners.xy, corners.zw, ease.y);
    return mix(sides.x, sides.y, ease.x);
}

// Grey noise that drifts with time: octaves of Perlin's, or white noise that is new in each frame.
// @checks_bounds @writes_all
kernel void noise(write_only image2d_t dst, float time, int frame,
                  int kind,        // @menu Clouds, Turbulence, Ridges, White @limit 0 3
                  float scale,     // The largest features, in pixels. @default 200 @range 2 1000 @log
                  int octaves,     // Each has features half as large. @default 6 @range 1 12 @limit 1 12
                  float roughness, // The strength of an octave over that of the one before. @default 0.5 @range 0 1
                  float speed,     // At 0 it stands still. @default 0.2 @range 0 2
                  uint seed)       // @default 0 @range 0 100
{
    int2 p = here();
    if (beyond(p, get_image_dim(dst))) return;

    float value = fraction_of(hash_at(p, scramble(seed) + (speed == 0.0f ? 0 : frame)));
    if (kind != WHITE) {
        // Time is the third axis. It starts between two planes of the lattice, because on a plane a third of the slopes
        // would vanish.
        float3 at = (float3)((convert_float2(p) + 0.5f) / scale, 0.37f + speed * time);
        float sum = 0.0f;
        float total = 0.0f;
        float strength = 1.0f;
        for (int i = 0; i < clamp(octaves, 1, MAX_OCTAVES); i++, at *= 2.0f, strength *= roughness) {
            float n = perlin(at, seed * MAX_OCTAVES + i);
            float crest = 1.0f - fabs(n);
            sum += strength * (kind == TURBULENCE ? 2.0f * fabs(n) : kind == RIDGES ? crest * crest * crest : 0.5f + n);
            total += strength;
        }
        value = clamp(sum / total, 0.0f, 1.0f);
    }
    write_imagef(dst, p, (float4)(value, value, value, 1.0f));
}
