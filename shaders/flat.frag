#version 330 core

in vec2 at;
in vec4 paint;
uniform sampler2D picture;
out vec4 color;

void main() { color = paint * texture(picture, at); }
