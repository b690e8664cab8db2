#version 330 core

in vec4 paint;
uniform vec4 glow; // x is 0 for solid points, else the light that an opaque one adds
out vec4 color;

void main() {
    color = glow.x > 0.0 ? vec4(paint.rgb * paint.a * glow.x, 0.0) : vec4(paint.rgb, 1.0);
}
