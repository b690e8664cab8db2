#include <picture.h>
#include <random.h>

#define MAX_OCTAVES 12

enum Kind { CLOUDS, TURBULENCE, RIDGES, WHITE };

// A corner's slope is one of the twelve from a cube's centre to the middles of its edges.
float slope(int3 cell, float3 f, int3 corner, uint seed) {
    uint pick = hash_at(cell.xy + corner.xy, scramble(seed) + cell.z + corner.z) % 12;
    float3 d = f - convert_float3(corner);
    float a = pick < 8 ? d.x : d.y, b = pick < 4 ? d.y : d.z;
    return (pick & 1 ? -a : a) + (pick & 2 ? -b : b);
}

float slice(int3 cell, float3 f, float3 ease, int z, uint seed) {
    return mix(mix(slope(cell, f, (int3)(0, 0, z), seed), slope(cell, f, (int3)(1, 0, z), seed), ease.x),
               mix(slope(cell, f, (int3)(0, 1, z), seed), slope(cell, f, (int3)(1, 1, z), seed), ease.x), ease.y);
}

// Perlin's gradient noise, from about -1 to 1.
float perlin(float3 at, uint seed) {
    at = fmin(fmax(at, -1e9f), 1e9f);
    int3 cell = convert_int3(floor(at));
    float3 f = at - floor(at), ease = f * f * f * (f * (6.0f * f - 15.0f) + 10.0f);
    return mix(slice(cell, f, ease, 0, seed), slice(cell, f, ease, 1, seed), ease.z);
}

// Grey noise that drifts with time: octaves of Perlin's, or white noise that is new in each frame.
// @checks_bounds @writes_all
kernel void noise(write_only image2d_t dst, float time, int frame,
                  int kind,        // @menu Clouds, Turbulence, Ridges, White
                  float scale,     // The largest features, in pixels. @default 200 @range 2 1000 @log
                  int octaves,     // Each has features half as large. @default 6 @range 1 12
                  float roughness, // The strength of an octave over that of the one before. @default 0.5 @range 0 1
                  float speed,     // At 0 it stands still. @default 0.2 @range 0 2
                  uint seed)       // @default 0 @range 0 100
{
    int2 p = here();
    if (beyond(p, get_image_dim(dst))) return;

    float value = fraction_of(hash_at(p, scramble(seed) + (speed == 0.0f ? 0 : frame)));
    if (kind != WHITE) {
        // Time starts between the lattice's planes, on which a third of the slopes would vanish.
        float3 at = (float3)((convert_float2(p) + 0.5f) / scale, 0.37f + speed * time);
        float sum = 0.0f, total = 0.0f, strength = 1.0f;
        for (int i = 0; i < clamp(octaves, 1, MAX_OCTAVES); i++, at *= 2.0f, strength *= roughness) {
            float n = perlin(at, seed * MAX_OCTAVES + i), crest = 1.0f - fabs(n);
            sum += strength * (kind == TURBULENCE ? 2.0f * fabs(n) : kind == RIDGES ? crest * crest * crest : 0.5f + n);
            total += strength;
        }
        value = clamp(sum / total, 0.0f, 1.0f);
    }
    write_imagef(dst, p, (float4)(value, value, value, 1.0f));
}
