#version 330 core

in vec2 at;
in vec4 vertex_color;
uniform sampler2D picture;
out vec4 color;

void main() { color = vertex_color * texture(picture, at); }
