#version 330 core

layout(location = 0) in vec2 position; // in pixels from the top left
layout(location = 1) in vec2 place;
layout(location = 2) in vec4 tint;
uniform vec4 screen;
out vec2 at;
out vec4 paint;

void main() {
    at = place;
    paint = tint;
    gl_Position = vec4(vec2(2.0, -2.0) * (position / screen.xy - 0.5), 0.0, 1.0);
}
