// Twists a mesh about the x axis, to and fro, and turns its normals with it. Give the mesh with -i.

float4 turned(float4 v, float angle) {
    return (float4)(v.x, cos(angle) * v.y + sin(angle) * v.z, cos(angle) * v.z - sin(angle) * v.y, v.w);
}

kernel void twist(global float4 *positions, global float4 *normals,
                  global const float4 *rest_positions, global const float4 *rest_normals, float time,
                  float rate) // The greatest twist, in radians for each unit of length. @default 2 @range -5 5
{
    int i = get_global_id(0);
    float twist_per_unit = rate * cos(time);
    float4 p = rest_positions[i];
    float4 n = rest_normals[i];

    // A twist shears the surface, which tilts the normal.
    n.x -= twist_per_unit * (p.z * n.y - p.y * n.z);
    positions[i] = turned(p, twist_per_unit * p.x);
    normals[i] = turned(n, twist_per_unit * p.x);
}
