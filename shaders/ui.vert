#version 330 core

// Places a vertex of the user interface.
layout(location = 0) in vec2 position; // in pixels from the top left
layout(location = 1) in vec2 place; // the texture coordinate
layout(location = 2) in vec4 tint;
uniform vec4 screen; // xy is the framebuffer's size
out vec2 at;
out vec4 vertex_color;

void main() {
    at = place;
    vertex_color = tint;
    gl_Position = vec4(vec2(2.0, -2.0) * (position / screen.xy - 0.5), 0.0, 1.0);
}
