// Every pixel of a cell holds the cell's state: x is 1 if it is alive, y is its age, z is its afterglow, and w is 1
// once it has been seeded. The state is kept in a buffer, which stays in floats whatever the format between nodes is.

#include <picture.h>
#include <random.h>

// Conway's Life on a torus, from a random soup. The pointer sows more.
// @checks_bounds @writes_all
kernel void life(write_only image2d_t dst, int2 dims, global float4 *cells, float4 mouse, int frame,
                 global const float4 *before, // @bind previous:cells,seed=zero
                 int cell,                    // A cell's side in pixels. @default 4 @range 1 16 @limit 1 4096
                 float density,               // Of the soup. @default 0.3 @range 0 1
                 uint seed)                   // @default 0 @range 0 100
{
    int2 p = here();
    if (beyond(p, dims)) return;

    cell = clamp(cell, 1, 4096);
    int2 at = p / cell;
    int2 board = (dims + cell - 1) / cell;

    // Count the living among the 3x3 cells, this cell included. columns and rows are offsets that wrap at the edges.
    int3 columns = cell * (int3)(at.x > 0 ? at.x - 1 : board.x - 1, at.x, at.x + 1 < board.x ? at.x + 1 : 0);
    int3 rows = cell * dims.x * (int3)(at.y > 0 ? at.y - 1 : board.y - 1, at.y, at.y + 1 < board.y ? at.y + 1 : 0);
    int living = 0;
    for (int i = 0; i < 3; i++) {
        global const float4 *row = before + (i == 0 ? rows.x : i == 1 ? rows.y : rows.z);
        living += (row[columns.x].x > 0.5f) + (row[columns.y].x > 0.5f) + (row[columns.z].x > 0.5f);
    }

    // Apply Conway's rule. A cell that has not been seeded, or that is under the pointer, is set at random.
    float4 previous = before[rows.y + columns.y];
    bool was_alive = previous.x > 0.5f;
    bool alive = living == 3 || (living == 4 && was_alive);
    float2 from_pointer = (convert_float2(at) + 0.5f) - mouse.xy / cell;
    if (previous.w == 0.0f) alive = fraction_of(hash_at(at, seed)) < density;
    else if (mouse.z > 0.0f && dot(from_pointer, from_pointer) < 25.0f) alive = hash_at(at, frame) & 1;

    float age = alive && was_alive ? mix(previous.y, 1.0f, 0.12f) : 0.0f;
    float glow = alive ? 1.0f : fmax(0.9f * previous.z - 0.004f, 0.0f);
    cells[p.y * dims.x + p.x] = (float4)(alive ? 1.0f : 0.0f, age, glow, 1.0f);

    float3 color = alive ? mix((float3)(0.75f, 1.0f, 0.95f), (float3)(1.0f, 0.62f, 0.2f), age)
                         : mix((float3)(0.02f, 0.03f, 0.07f), (float3)(0.08f, 0.26f, 0.55f), glow);
    write_imagef(dst, p, (float4)(color, 1.0f));
}
