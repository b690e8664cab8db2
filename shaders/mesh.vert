#version 330 core

// Places one vertex of a surface. In a grid, a vertex without a normal gets one from its four neighbours.
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 tint;
layout(location = 2) in vec3 own_normal; // zero if the kernel gives none
uniform mat4 camera;
uniform vec4 origin;             // the point that is drawn at the origin, and the length that is drawn as 1
uniform samplerBuffer positions; // the buffer behind position, for reading the neighbours
uniform vec4 grid;               // columns, rows, and 1 if positions have a z
out vec3 world;
out vec3 normal;
out vec4 vertex_color;

vec3 neighbour(int dx, int dy) {
    ivec2 size = ivec2(grid.xy);
    ivec2 p = clamp(ivec2(gl_VertexID % size.x + dx, gl_VertexID / size.x + dy), ivec2(0), size - 1);
    return texelFetch(positions, p.y * size.x + p.x).xyz * vec3(1.0, 1.0, grid.z);
}

void main() {
    world = (position - origin.xyz) / origin.w;
    normal = vec3(0.0);
    if (length(own_normal) > 0.0) {
        normal = normalize(own_normal);
    } else if (grid.y > 1.0) {
        normal = cross(neighbour(0, 1) - neighbour(0, -1), neighbour(1, 0) - neighbour(-1, 0));
    }
    vertex_color = tint;
    gl_Position = camera * vec4(world, 1.0);
}
