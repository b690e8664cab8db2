// The integrator is leapfrog, so velocities are half a step behind positions. The gravitational constant is 1.

#include <random.h>

#define CORE_MASS 0.05f // the mass of each of bodies 0 and 1, which are the cores of the two galaxies
#define DISC_MASS 0.02f // the total mass of the other massive bodies in one galaxy
#define RADIUS 0.4f     // the scale of a galaxy's disc
#define MAX_STEP 0.1f   // the longest time step

float squared_softening(float softening) { return fmax(softening * softening, 1e-8f); }

// Even bodies make one galaxy and odd ones the other.
kernel void nbody_seed(global float4 *positions, global float4 *velocities, global uchar4 *colors,
                       int count, float softening,
                       uint seed) // @default 0 @range 0 100
{
    int i = get_global_id(0);
    if (i >= count) return;

    // Put the body on a random circular orbit around its galaxy's core.
    uint state = scramble(scramble(seed) + i);
    float side = i & 1 ? 1.0f : -1.0f;
    float share = draw(&state);       // the fraction of the disc's mass that lies inside this orbit
    float turn = 2.0f * draw(&state); // the angle along the orbit, in units of pi
    float r = i < 2 ? 0.0f : -0.5f * RADIUS * log(1.0f - 0.96f * share);

    // u and v span the plane of the disc.
    float3 u = (float3)(1.0f, 0.0f, 0.0f);
    float3 v = i & 1 ? (float3)(0.0f, 0.96f, 0.28f) : (float3)(0.0f, 0.8f, -0.6f);
    float speed = r * sqrt((CORE_MASS + DISC_MASS * share) / pown(sqrt(r * r + squared_softening(softening)), 3));
    float3 lift = 0.04f * r * (draw(&state) - 0.5f) * cross(u, v);

    positions[i] = (float4)(side * (float3)(0.8f, 0.25f, 0.0f) + r * (cospi(turn) * u + sinpi(turn) * v) + lift, 1.0f);
    velocities[i] =
        (float4)(side * (float3)(-0.07f, 0.062f, 0.0f) + speed * (cospi(turn) * v - sinpi(turn) * u), 0.0f);

    float3 rim = i & 1 ? (float3)(0.3f, 0.6f, 1.0f) : (float3)(1.0f, 0.42f, 0.25f);
    colors[i] = convert_uchar4_sat_rte(
        255.0f * (float4)(mix((float3)(1.0f, 0.9f, 0.7f), rim, sqrt(share)), 0.5f + 0.5f * share));
}

// Returns the acceleration at p that the bodies from..to-1 would cause if each had a mass of 1. It handles four bodies
// at a time, which suits a CPU's vector instructions.
float3 acceleration(float3 p, global const float4 *positions, int from, int to, float softening2) {
    float4 sum_x = 0.0f;
    float4 sum_y = 0.0f;
    float4 sum_z = 0.0f;
    for (int j = from; j < to; j += 4) {
        int4 n = j + (int4)(0, 1, 2, 3);
        int4 at = min(n, (int4)(to - 1));
        float16 four = (float16)(positions[at.x], positions[at.y], positions[at.z], positions[at.w]);
        float4 dx = four.s048c - p.x;
        float4 dy = four.s159d - p.y;
        float4 dz = four.s26ae - p.z;
        float4 inverse_distance = native_rsqrt(dx * dx + dy * dy + dz * dz + softening2);
        float4 strength = select((float4)0.0f, inverse_distance * inverse_distance * inverse_distance, n < to);
        sum_x += strength * dx;
        sum_y += strength * dy;
        sum_z += strength * dz;
    }
    return (float3)(dot(sum_x, (float4)1.0f), dot(sum_y, (float4)1.0f), dot(sum_z, (float4)1.0f));
}

// Returns the time step. It is 0 in frame 0, which shows the initial state, and in a frame that runs again,
// because dt is 0 there.
float time_step(int frame, float dt, float speed) { return frame == 0 ? 0.0f : fmin(dt * fmax(speed, 0.0f), MAX_STEP); }

// Two galaxies of 131072 stars in all collide. Each star feels every massive one, by direct summation.
// @then nbody_move @init nbody_seed @count 131072 @draw glow @checks_bounds
kernel void nbody(global const float4 *positions, global float4 *velocities, int count, int frame, float dt,
                  int massive,     // How many stars share the mass. The cost grows with it. @default 256 @range 2 131072 @limit 2 131072
                  float softening, // Within this distance gravity eases off. @default 0.05 @range 0.01 0.3
                  float speed)     // @default 1 @range 0 3 @limit 0 inf
{
    int i = get_global_id(0);
    float h = time_step(frame, dt, speed);
    float softening2 = squared_softening(softening);
    if (i >= count || h == 0.0f) return;

    massive = min(max(massive, 2), count);
    float3 p = positions[i].xyz;
    float3 cores = acceleration(p, positions, 0, min(massive, 2), softening2);
    float3 discs = acceleration(p, positions, 2, massive, softening2);
    velocities[i] += (float4)(h * (CORE_MASS * cores + 2.0f * DISC_MASS / max(massive - 2, 1) * discs), 0.0f);
}

// @checks_bounds
kernel void nbody_move(global float4 *positions, global const float4 *velocities, global uchar4 *colors,
                       int count, int frame, float dt, float speed) {
    int i = get_global_id(0);
    if (i < count) positions[i] += time_step(frame, dt, speed) * velocities[i];
}
