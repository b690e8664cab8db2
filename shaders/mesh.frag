#version 330 core

// Lights a surface with one directional light. Its underside is lit too.
in vec3 world;
in vec3 normal;
in vec4 vertex_color;
uniform vec4 eye;
uniform vec4 grid; // as in mesh.vert
out vec4 color;

void main() {
    vec3 view = normalize(eye.xyz - world);
    vec3 face = cross(dFdx(world), dFdy(world));
    vec3 n = normal / max(length(normal), 1e-20);
    vec3 light = normalize(vec3(-0.5, 0.8, -0.3));

    if (grid.y > 1.0) {
        // A grid is most often a height field, which a fixed light from behind shows best.
        if (dot(n, view) < -0.2) n = -n;
    } else {
        // A mesh is seen from all sides, so its light is above the camera's left shoulder. Without normals, it is flat.
        face = normalize(faceforward(face, -view, face));
        n = normal == vec3(0.0) ? face : faceforward(n, -face, n);
        vec3 back = normalize(eye.xyz);
        vec3 left = normalize(cross(back, vec3(0.0, 1.0, 1e-6)));
        light = normalize(back + 0.5 * left + 0.6 * cross(left, back));
    }

    float shine = pow(max(dot(n, normalize(light + view)), 0.0), 60.0);
    color = vec4(vertex_color.rgb * (0.35 + 0.7 * max(dot(n, light), 0.0)) + 0.3 * shine, 1.0);
}
