#version 330 core

in vec4 vertex_color;
uniform vec4 glow; // x is the light that an opaque point adds, or 0 for solid points
out vec4 color;

void main() {
    color = glow.x > 0.0 ? vec4(vertex_color.rgb * vertex_color.a * glow.x, 0.0) : vec4(vertex_color.rgb, 1.0);
}
