#version 430

// With no bounds check, and groups that divide no picture of the tests.
layout(local_size_x = 7, local_size_y = 3) in;
uniform sampler2D src;
writeonly uniform image2D dst;
uniform float factor = 0.5;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    imageStore(dst, p, texelFetch(src, p, 0) * vec4(1, factor, factor, 1));
}
