// Shows the mesh of an .obj or .ply file, given with -i, and moves its vertices along their normals. Without a file it shows a torus.
// @grid 97x49 @checks_bounds
kernel void model(global float4 *positions, global float4 *normals,
                  global const float4 *rest_positions, global const float4 *rest_normals, int width, int height,
                  float inflate, // In the mesh's own units. @default 0 @range -0.2 0.2
                  int shading)   // @menu Smooth, Flat @limit 0 1
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;

    int i = y * width + x;
    float3 position = rest_positions[i].xyz;
    float3 normal = rest_normals[i].xyz;
    if (rest_positions[i].w == 0.0f) { // A mesh would have put 1 there.
        float2 angles = 2.0f * M_PI_F * (float2)(x, y) / (float2)(max(width - 1, 1), max(height - 1, 1));
        float3 outwards = (float3)(cos(angles.x), 0.0f, sin(angles.x));
        normal = cos(angles.y) * outwards + (float3)(0.0f, sin(angles.y), 0.0f);
        position = 0.7f * outwards + 0.3f * normal;
    }

    positions[i] = (float4)(position + inflate * normal, 1.0f);
    normals[i] = (float4)(shading == 0 ? normal : (float3)(0.0f), 0.0f);
}
