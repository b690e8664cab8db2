#version 430
// The loops' bounds come from a control.
layout(local_size_x = 16, local_size_y = 16) in;
uniform sampler2D src;
writeonly uniform image2D dst;
uniform int radius = 10;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    vec4 sum = vec4(0);
    for (int y = -radius; y <= radius; y++)
        for (int x = -radius; x <= radius; x++)
            sum += texelFetch(src, clamp(p + ivec2(x, y), ivec2(0), textureSize(src, 0) - 1), 0);
    imageStore(dst, p, sum / float((2 * radius + 1) * (2 * radius + 1)));
}
