#version 330 core

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 tint;
uniform mat4 camera;
out vec4 vertex_color;

void main() {
    vertex_color = tint;
    gl_Position = camera * vec4(position, 1.0);
}
