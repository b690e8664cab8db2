// Stam's stable fluids, in a closed box. The passes are:
//
//   advect the velocity -> add forces -> solve for the pressure -> subtract its gradient -> advect the dye
//
// The flow is a staggered grid with one cell for each 4x4 pixels. The channels of a cell are:
//
//   x, y   the velocities through its left and top sides, in cells a second
//   z      its pressure
//   w      the pointer's last position, packed by pack_pointer
//
// Between frames the grid is kept in the top left corner of a buffer, because a buffer stays in floats whatever the
// format between nodes is.

#include <picture.h>

#define CELL 4.0f // the side of a cell, in pixels
#define JETS 3
#define MAX_STEP 0.1f // the longest time step, in seconds

float3 rainbow(float turn) { return 0.5f + 0.5f * cospi(2.0f * turn + (float3)(0.0f, 0.667f, 1.333f)); }

// Returns the unit vector at an angle that is given in whole turns.
float2 unit_vector(float turn) {
    float angle = 2.0f * M_PI_F * (turn - floor(turn));
    return (float2)(native_cos(angle), native_sin(angle));
}

// The jets circle the middle of the picture and aim at it, swaying from side to side. These three functions return the
// angle, position and velocity of jet n. The unit of length is the height of the picture.
float jet_angle(int n, float time) { return (float)n / JETS + 0.03f * time; }

float2 jet_position(int n, float time, float2 extent) {
    return 0.5f * extent / extent.y * (1.0f + 0.68f * unit_vector(jet_angle(n, time)));
}

float2 jet_velocity(int n, float time) {
    return -0.9f * unit_vector(jet_angle(n, time) + 0.1f * unit_vector(0.225f * time + 0.35f * n).y);
}

// Returns how strongly a jet or the pointer affects the fluid at the given offset from it, from 0 to 1.
float influence(float2 offset, float radius) {
    float closeness = fmax(1.0f - dot(offset, offset) / fmax(radius * radius, 1e-12f), 0.0f);
    return closeness * closeness;
}

// Packs the pointer's position, as a fraction of the picture, into one float with 12 bits for each axis. The result is
// never 0, which stands for a button that is not pressed.
float pack_pointer(float2 fraction) {
    float2 steps = round(4095.0f * clamp(fraction, 0.0f, 1.0f));
    return 1.0f + steps.x + 4096.0f * steps.y;
}

// Undoes pack_pointer, and returns the position in 4095ths of the picture.
float2 unpack_pointer(float packed) { return (float2)((int)(packed - 1.0f) % 4096, (int)(packed - 1.0f) / 4096); }

// Interpolates in a buffer, as `bilinear` from picture.h does in an image.
float4 bilinear_in_buffer(global const float4 *src, int2 dims, float2 at) {
    at = fmin(fmax(at, 0.0f), convert_float2(dims - 1));
    int2 p = convert_int2(at);
    int2 q = min(p + 1, dims - 1);
    float2 f = at - convert_float2(p);
    return mix(mix(src[p.y * dims.x + p.x], src[p.y * dims.x + q.x], f.x),
               mix(src[q.y * dims.x + p.x], src[q.y * dims.x + q.x], f.x), f.y);
}

// Returns the velocity at any position of the staggered grid. Cell centres are at whole numbers.
float2 velocity(global const float4 *flow, int2 dims, float2 at) {
    return (float2)(bilinear_in_buffer(flow, dims, at + (float2)(0.5f, 0.0f)).x,
                    bilinear_in_buffer(flow, dims, at + (float2)(0.0f, 0.5f)).y);
}

// Coloured smoke in a closed box. Drag the pointer to stir it.
// @then fluid_stir @size 1/4 @checks_bounds @writes_all
kernel void fluid(write_only image2d_t dst, int2 dims, float dt,
                  global const float4 *flow_before, // @bind previous:flow,seed=zero
                  float drag)                       // How fast motion dies away. @default 0.15 @range 0 4 @limit 0 inf
{
    int2 p = here();
    if (beyond(p, dims)) return;

    // Trace back along the flow from the cell's left and top sides, and take the velocities found there.
    dt = fmin(dt, MAX_STEP);
    float2 left = convert_float2(p) - (float2)(0.5f, 0.0f);
    float2 top = convert_float2(p) - (float2)(0.0f, 0.5f);
    float2 v = (float2)(velocity(flow_before, dims, left - dt * velocity(flow_before, dims, left)).x,
                        velocity(flow_before, dims, top - dt * velocity(flow_before, dims, top)).y);
    write_imagef(dst, p, (float4)(v * exp(-dt * fmax(drag, 0.0f)), flow_before[p.y * dims.x + p.x].zw));
}

float curl(read_only image2d_t src, int2 p) {
    return 0.5f * (read_imagef(src, nearest, p + ACROSS).y - read_imagef(src, nearest, p - ACROSS).y -
                   read_imagef(src, nearest, p + DOWN).x + read_imagef(src, nearest, p - DOWN).x);
}

// Returns the force of Fedkiw's vorticity confinement, which restores the eddies that interpolation smooths away.
float2 confinement(read_only image2d_t src, int2 p) {
    float2 inwards = (float2)(fabs(curl(src, p + ACROSS)) - fabs(curl(src, p - ACROSS)),
                              fabs(curl(src, p + DOWN)) - fabs(curl(src, p - DOWN)));
    return curl(src, p) * (float2)(inwards.y, -inwards.x) / (length(inwards) + 1e-3f);
}

// @then fluid_press @size 1/4 @checks_bounds @writes_all
kernel void fluid_stir(read_only image2d_t src, write_only image2d_t dst, int2 dims, float time, float dt, float4 mouse,
                       float jets,  // The strength of three that stir by themselves. @default 1 @range 0 1 @limit 0 1
                       float brush, // The radius of the pointer and jets, in heights of the picture. @default 0.06 @range 0.01 0.2
                       float swirl) // Keeps small eddies alive. @default 3 @range 0 10 @limit 0 20
{
    int2 p = here();
    if (beyond(p, dims)) return;

    dt = fmin(dt, MAX_STEP);
    float2 extent = convert_float2(dims);
    float2 at = (convert_float2(p) + 0.5f) / extent.y;
    float4 c = read_imagef(src, nearest, p);
    float2 v = c.xy + dt * clamp(swirl, 0.0f, 20.0f) * confinement(src, p);
    for (int n = 0; n < JETS; n++) {
        float strength = clamp(jets, 0.0f, 1.0f) * influence(at - jet_position(n, time, extent), brush);
        if (strength > 0.0f) v = mix(v, extent.y * jet_velocity(n, time), strength);
    }

    // While the pointer is dragged, the fluid under it takes on the pointer's velocity.
    float pointer = mouse.z > 0.0f ? pack_pointer(mouse.xy / (CELL * extent)) : 0.0f;
    if (pointer > 0.0f && c.w > 0.0f && dt > 0.0f) {
        float2 cells = extent / 4095.0f; // the size of one unit of unpack_pointer, in cells
        v = mix(v, (unpack_pointer(pointer) - unpack_pointer(c.w)) * cells / dt,
                influence(at - unpack_pointer(pointer) * cells / extent.y, brush));
    }

    // Limit the speed, and let nothing flow through the left and top walls.
    v = clamp(v, -8.0f * extent.y, 8.0f * extent.y);
    write_imagef(dst, p, (float4)(select(v, (float2)0.0f, p == 0), c.z, pointer));
}

// One round of damped Jacobi, which goes on from the last frame's pressure. Clamped reads make the walls.
// @then fluid_project @size 1/4 @repeat 40 @checks_bounds @writes_all
kernel void fluid_press(read_only image2d_t src, write_only image2d_t dst, int2 dims) {
    int2 p = here();
    if (beyond(p, dims)) return;

    float4 c = read_imagef(src, nearest, p);
    float4 right = read_imagef(src, nearest, p + ACROSS);
    float4 below = read_imagef(src, nearest, p + DOWN);
    float divergence = (p.x + 1 < dims.x ? right.x : 0.0f) - c.x + (p.y + 1 < dims.y ? below.y : 0.0f) - c.y;
    float neighbour_pressures = right.z + below.z +
                                read_imagef(src, nearest, p - ACROSS).z + read_imagef(src, nearest, p - DOWN).z;
    c.z = mix(c.z, 0.25f * (neighbour_pressures - divergence), 0.95f);
    write_imagef(dst, p, c);
}

// @then fluid_dye @size 1/4 @checks_bounds @writes_all
kernel void fluid_project(read_only image2d_t src, write_only image2d_t dst, int2 dims) {
    int2 p = here();
    if (beyond(p, dims)) return;

    float4 c = read_imagef(src, nearest, p);
    c.xy -= c.z - (float2)(read_imagef(src, nearest, p - ACROSS).z, read_imagef(src, nearest, p - DOWN).z);
    c.z *= 0.9f; // Keeping all of the pressure for the next frame would overshoot, and the fluid would oscillate.
    write_imagef(dst, p, c);
}

// @checks_bounds @writes_all
kernel void fluid_dye(read_only image2d_t src, write_only image2d_t dst, int2 dims,
                      global float4 *flow, global float4 *dye,
                      float time, float dt, float4 mouse, float jets, float brush,
                      global const float4 *dye_before, // @bind previous:dye,seed=zero
                      float fade)                      // How fast the colour dies away. @default 0.25 @range 0 4 @limit 0 inf
{
    int2 p = here();
    if (beyond(p, dims)) return;

    dt = fmin(dt, MAX_STEP);
    int2 grid = (dims + 3) / 4;
    float2 extent = convert_float2(grid);
    float2 cell = (convert_float2(p) + 0.5f) / CELL;
    float2 at = cell / extent.y;

    // Trace back along the flow, and take the dye found there.
    float2 v = (float2)(bilinear(src, grid, cell - (float2)(0.0f, 0.5f)).x,
                        bilinear(src, grid, cell - (float2)(0.5f, 0.0f)).y);
    float3 color = bilinear_in_buffer(dye_before, dims, convert_float2(p) - dt * CELL * v).xyz *
                   native_exp(-dt * fmax(fade, 0.0f));

    // The jets and the pointer add new dye.
    for (int n = 0; n < JETS; n++) {
        float strength = clamp(jets, 0.0f, 1.0f) * influence(at - jet_position(n, time, extent), brush);
        if (strength > 0.0f) color = mix(color, rainbow(jet_angle(n, time) + 0.05f), strength);
    }
    float pointer_strength = mouse.z > 0.0f ? influence(at - mouse.xy / (CELL * extent.y), brush) : 0.0f;
    if (pointer_strength > 0.0f) color = mix(color, rainbow(0.2f * time), pointer_strength);
    color = select((float3)0.0f, color, color > 1e-12f); // Denormal floats are slow on a CPU.

    flow[p.y * dims.x + p.x] = read_imagef(src, nearest, p);
    dye[p.y * dims.x + p.x] = (float4)(color, 1.0f);
    write_imagef(dst, p, (float4)(color, 1.0f));
}
