#version 430 core

// Draws a picture without rasterising. shade comes from enlarge.glsl, shrink.glsl or look.glsl.
layout(local_size_x = 32, local_size_y = 8) in;
layout(binding = 0, rgba8) writeonly uniform image2D target;
uniform vec4 area; // the first column and row, and those just past the last
vec4 shade(vec2 at);

void main() {
    vec2 at = area.xy + vec2(gl_GlobalInvocationID.xy) + 0.5;
    if (at.x < area.z && at.y < area.w) imageStore(target, ivec2(at), shade(at));
}
