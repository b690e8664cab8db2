// Returns the next number of a star's own random sequence, which is uniform in (0, 1).
float next_random(uint *state) {
    uint x = *state += 0x9e3779b9u;
    x = (x ^ (x >> 16)) * 0x85ebca6bu;
    x = (x ^ (x >> 13)) * 0xc2b2ae35u;
    return ((x >> 8) + 0.5f) / 16777216.0f;
}

// Returns a normally distributed random number, by the Box-Muller transform.
float next_normal(uint *state) {
    float radius = sqrt(-2.0f * log(next_random(state)));
    return radius * cospi(2.0f * next_random(state));
}

// The halo's acceleration is SPEED^2 r / (r^2 + CORE^2), so all but the innermost stars orbit at the same speed.
#define SPEED 0.12f
#define CORE 0.35f

// A million stars that orbit in a galaxy's halo. Frame 0 seeds them; every later frame moves them.
// @count 1000000 @draw glow @checks_bounds
kernel void particles(global float4 *positions, global float4 *velocities, global uchar4 *colors,
                      int count, int frame, float time, float dt,
                      float gravity, // The pull of the halo. @default 1 @range 0 3
                      float bar)     // The pull of a turning bar, which stirs up new arms. @default 0.12 @range 0 1
{
    int i = get_global_id(0);
    if (i >= count) return;

    float3 p = positions[i].xyz;
    float3 v = velocities[i].xyz;
    if (frame == 0) {
        // Put the star on a circular orbit. Most stars start in one of two spiral arms.
        uint state = i * 0x2c1b3c6du;
        float r = -0.24f * log(next_random(&state) * next_random(&state));
        bool in_arm = next_random(&state) < 0.7f;
        float spread = in_arm ? 0.2f + 0.035f / (r + 0.02f) : 3.0f;
        float angle = M_PI_F * (i & 1) - 3.2f * log(r + 0.12f) + spread * next_normal(&state);
        p = (float3)(r * cos(angle), (0.012f + 0.06f * exp(-8.0f * r)) * next_normal(&state), r * sin(angle));
        v = SPEED * rsqrt(r * r + CORE * CORE) * (float3)(-p.z, 0.0f, p.x);

        float3 disc = in_arm ? (float3)(0.3f, 0.55f, 1.0f) : (float3)(0.55f, 0.4f, 0.7f);
        float3 color = mix((float3)(1.0f, 0.62f, 0.28f), disc, smoothstep(0.05f, 0.5f, r));
        float brightness = 0.1f + 0.25f * min(r, 1.0f);
        if (in_arm && r > 0.3f && next_random(&state) < 0.012f) {
            color = (float3)(1.0f, 0.5f, 0.65f);
            brightness = 1.0f;
        }
        colors[i] = convert_uchar4_sat_rte((float4)(color, brightness) * 255.0f);
    } else {
        // Advance the star by one time step, under the pull of the halo and the bar.
        float3 axis = (float3)(cos(0.2f * time), 0.0f, sin(0.2f * time));
        float3 pull = gravity * p - bar * axis * dot(p, axis);
        v -= dt * SPEED * SPEED * pull / (dot(p, p) + CORE * CORE);
        p += dt * v;
    }
    positions[i] = (float4)(p, 1.0f);
    velocities[i] = (float4)(v, 0.0f);
}
