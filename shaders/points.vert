#version 330 core

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 tint;
uniform mat4 camera;
uniform vec4 origin; // the point that is drawn at the origin, and the length that is drawn as 1
out vec4 vertex_color;

void main() {
    vertex_color = tint;
    gl_Position = camera * vec4((position - origin.xyz) / origin.w, 1.0);
}
