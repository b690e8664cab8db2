#version 330 core

// Lights a mesh with one fixed directional light. A triangle without normals is flat.
in vec3 world;
in vec3 normal;
in vec4 vertex_color;
uniform vec4 eye;
out vec4 color;

void main() {
    vec3 view = normalize(eye.xyz - world);
    vec3 face = cross(dFdx(world), dFdy(world));
    vec3 n = normal == vec3(0.0) ? faceforward(face, -view, face) : normal;
    n /= max(length(n), 1e-20);
    if (dot(n, view) < -0.2) n = -n; // the underside is lit too
    vec3 light = normalize(vec3(-0.5, 0.8, -0.3));
    float shine = pow(max(dot(n, normalize(light + view)), 0.0), 60.0);
    color = vec4(vertex_color.rgb * (0.35 + 0.7 * max(dot(n, light), 0.0)) + 0.3 * shine, 1.0);
}
