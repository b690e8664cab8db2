#version 330 core

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 tint;
uniform mat4 camera;
out vec4 paint;

void main() {
    paint = tint;
    gl_Position = camera * vec4(position, 1.0);
}
