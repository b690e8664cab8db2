#version 330 core

// Draws a picture by rasterising. shade comes from enlarge.glsl, shrink.glsl or look.glsl.
out vec4 color;
vec4 shade(vec2 at);

void main() { color = shade(gl_FragCoord.xy); }
