// Each pixel stores the mean of its paths so far, the number of those paths, and a hash of the controls that they were
// traced with. These are kept in buffers, which stay in floats whatever the format between nodes is.

#include <picture.h>
#include <random.h>

#define MAX_SAMPLES 64
#define MAX_BOUNCES 32
#define MIN_DISTANCE 1e-3f // keeps a ray from hitting the surface that it leaves

#define SUN (float3)(-0.64f, 0.6f, 0.48f) // the direction towards the sun
#define SUN_EDGE 0.98f                    // the cosine of the sun's angular radius
#define GLASS_INDEX 1.5f

enum Material { MATTE, METAL, GLASS };

typedef struct {
    float4 ball; // centre and radius
    float4 color;
    int material;
} Sphere;

#define SPHERES 6
constant Sphere spheres[SPHERES] = {
    {(float4)(0.0f, 1.0f, 0.0f, 1.0f), (float4)(1.0f, 1.0f, 1.0f, 0.0f), GLASS},
    {(float4)(-2.15f, 1.0f, -0.7f, 1.0f), (float4)(0.8f, 0.06f, 0.04f, 0.0f), MATTE},
    {(float4)(2.15f, 1.0f, -0.7f, 1.0f), (float4)(0.95f, 0.72f, 0.35f, 0.0f), METAL},
    {(float4)(-1.2f, 0.35f, 1.5f, 0.35f), (float4)(0.9f, 0.9f, 0.92f, 0.0f), METAL},
    {(float4)(1.25f, 0.4f, 1.4f, 0.4f), (float4)(0.04f, 0.18f, 0.8f, 0.0f), MATTE},
    {(float4)(0.9f, 0.6f, -3.2f, 0.6f), (float4)(0.08f, 0.5f, 0.14f, 0.0f), MATTE},
};

// What first_hit returns when the ray hits no sphere.
#define GROUND (-1)
#define NOTHING (-2)

// Returns what a ray hits first: the index of a sphere, GROUND or NOTHING. It stores the distance in *hit_distance.
int first_hit(float3 origin, float3 direction, float *hit_distance) {
    int hit = direction.y < -1e-6f ? GROUND : NOTHING;
    *hit_distance = hit == GROUND ? -origin.y / direction.y : INFINITY;
    for (int i = 0; i < SPHERES; i++) {
        float3 d = spheres[i].ball.xyz - origin;
        float along = dot(d, direction);
        float discriminant = along * along - dot(d, d) + spheres[i].ball.w * spheres[i].ball.w;
        if (discriminant <= 0.0f) continue;
        float half_chord = sqrt(discriminant);
        float t = along - half_chord > MIN_DISTANCE ? along - half_chord : along + half_chord;
        if (t > MIN_DISTANCE && t < *hit_distance) {
            *hit_distance = t;
            hit = i;
        }
    }
    return hit;
}

// Returns a random direction whose angle to the axis has the given cosine.
float3 random_on_cone(float3 axis, float cosine, uint *state) {
    // u is perpendicular to the axis.
    float3 u = normalize(cross(axis, fabs(axis.x) < 0.5f ? (float3)(1.0f, 0.0f, 0.0f) : (float3)(0.0f, 1.0f, 0.0f)));
    float turn = 2.0f * draw(state);
    return cosine * axis + sqrt(fmax(1.0f - cosine * cosine, 0.0f)) * (cospi(turn) * u + sinpi(turn) * cross(axis, u));
}

// Returns the reflected or the refracted direction, chosen at random with the probabilities of Fresnel's equations.
float3 scatter_at_glass(float3 direction, float3 normal, uint *state) {
    bool entering = dot(direction, normal) < 0.0f;
    float ratio = entering ? 1.0f / GLASS_INDEX : GLASS_INDEX;
    float cos_in = fabs(dot(direction, normal));
    float cos_out = sqrt(fmax(1.0f - ratio * ratio * (1.0f - cos_in * cos_in), 0.0f));

    // s and p are the reflected amplitudes of the two polarisations.
    float s = (ratio * cos_in - cos_out) / (ratio * cos_in + cos_out);
    float p = (cos_in - ratio * cos_out) / (cos_in + ratio * cos_out);
    normal = entering ? normal : -normal;
    return draw(state) < 0.5f * (s * s + p * p) ? direction + 2.0f * cos_in * normal
                                                : ratio * direction + (ratio * cos_in - cos_out) * normal;
}

// Traces one path, and returns the light that arrives along it. At a matte surface the sun is sampled directly, so the
// ray that leaves a matte surface must not count the sun a second time.
float3 radiance(float3 origin, float3 direction, float3 sky, float3 sun, float roughness, int bounces, uint *state) {
    float3 light = 0.0f;
    float3 throughput = 1.0f;
    bool sees_sun = true;
    for (int bounce = 0;; bounce++) {
        float hit_distance;
        int hit = first_hit(origin, direction, &hit_distance);
        if (hit == NOTHING) {
            if (sees_sun && dot(direction, SUN) > SUN_EDGE) light += throughput * sun;
            return light + throughput * mix((float3)0.7f, sky, sqrt(fmax(direction.y, 0.0f)));
        }
        if (bounce == bounces) return light;

        origin += hit_distance * direction;
        float3 normal = (float3)(0.0f, 1.0f, 0.0f);
        int material = MATTE;
        if (hit == GROUND) {
            origin.y = 0.0f;
            float square = 0.5f * (floor(origin.x) + floor(origin.z));
            throughput *= square == floor(square) ? 0.5f : 0.14f;
        } else {
            normal = normalize(origin - spheres[hit].ball.xyz);
            throughput *= spheres[hit].color.xyz;
            material = spheres[hit].material;
        }

        sees_sun = material != MATTE;
        if (material == MATTE) {
            // Sample the sun with a shadow ray, and then go on in a cosine-weighted random direction.
            float3 ray = random_on_cone(SUN, mix(SUN_EDGE, 1.0f, draw(state)), state);
            if (dot(ray, normal) > 0.0f && first_hit(origin, ray, &hit_distance) == NOTHING)
                light += throughput * sun * dot(ray, normal) * 2.0f * (1.0f - SUN_EDGE);
            direction = random_on_cone(normal, sqrt(draw(state)), state);
        } else if (material == METAL) {
            direction = normalize(direction - 2.0f * dot(direction, normal) * normal +
                                  roughness * random_on_cone(normal, 2.0f * draw(state) - 1.0f, state));
            if (dot(direction, normal) <= 0.0f) return light;
        } else {
            direction = normalize(scatter_at_glass(direction, normal, state));
        }
    }
}

// Mixes four floats into a hash.
uint hash_floats(uint hash, float4 values) {
    uint4 bits = as_uint4(values);
    return scramble(scramble(scramble(scramble(hash + bits.x) + bits.y) + bits.z) + bits.w);
}

// Traces paths among glass, metal and matte spheres. Each frame adds to the last, until a control changes the scene.
// @checks_bounds @writes_all
kernel void pathtracer(write_only image2d_t dst, global float4 *means, global float2 *stamps,
                       global const float4 *means_before,  // @bind previous:means,seed=zero
                       global const float2 *stamps_before, // @bind previous:stamps,seed=zero
                       float orbit,     // The camera's place around the spheres, in degrees. @default 15 @range -180 180
                       float elevation, // And above the ground. @default 11 @range 0 85 @limit 0 90
                       float aperture,  // The lens's radius, which blurs what is near or far. @default 0.06 @range 0 0.5 @limit 0 0.75
                       float roughness, // Of the metal. @default 0.08 @range 0 1
                       float3 sky,      // @default 0.08,0.22,0.65 @color
                       float sun,       // @default 1 @range 0 4
                       int bounces,     // @default 8 @range 0 32 @limit 0 32
                       int samples,     // Paths a pixel in each frame. @default 2 @range 1 64 @limit 1 64
                       float stops)     // Exposure. @default 0 @range -4 4
{
    int2 p = here();
    int2 size = get_image_dim(dst);
    if (beyond(p, size)) return;

    // Start the mean again if the controls have changed. The hash is stored as two halves, each exact in a float.
    uint hash = hash_floats(hash_floats(bounces, (float4)(orbit, elevation, aperture, roughness)), (float4)(sky, sun));
    float2 stamp = convert_float2((uint2)(hash >> 16, hash & 0xffff));
    int i = p.y * size.x + p.x;
    float4 mean = all(stamps_before[i] == stamp) ? means_before[i] : (float4)0.0f;

    // right, up and back are the camera's axes.
    float tilt = clamp(elevation, 0.0f, 90.0f) / 180.0f;
    float3 right = (float3)(cospi(orbit / 180.0f), 0.0f, -sinpi(orbit / 180.0f));
    float3 back = (float3)(-right.z * cospi(tilt), sinpi(tilt), right.x * cospi(tilt));
    float3 up = cross(back, right);
    for (int n = clamp(samples, 1, MAX_SAMPLES); n > 0; n--) {
        // Trace from a random point on the lens through a random point of this pixel on the plane of focus.
        uint state = hash_at(p, as_uint(mean.w));
        float2 film = convert_float2(p) - 0.5f * convert_float2(size);
        film.x += draw(&state);
        film.y += draw(&state);
        float3 focus = (float3)(0.0f, 0.8f, 0.0f) + 4.4f * (film.x * right - film.y * up) / size.y;
        float lens = clamp(aperture, 0.0f, 0.75f) * sqrt(draw(&state));
        float3 eye = (float3)(0.0f, 0.8f, 0.0f) + 8.0f * back + lens * random_on_cone(back, 0.0f, &state);
        float3 light = radiance(eye, normalize(focus - eye), sky, sun * (float3)(36.0f, 31.0f, 24.0f),
                                roughness, clamp(bounces, 0, MAX_BOUNCES), &state);
        mean.w += 1.0f;
        mean.xyz += (light - mean.xyz) / mean.w;
    }
    means[i] = mean;
    stamps[i] = stamp;

    // The viewer shows a generator's values unchanged, so tone mapping and gamma are applied here.
    write_imagef(dst, p, (float4)(powr(fmax(1.0f - exp(-exp2(stops) * mean.xyz), 0.0f), 1.0f / 2.2f), 1.0f));
}
