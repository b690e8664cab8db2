#version 430
// Darkens the corners and tints the picture. It is the twin of vignette.cl.

layout(local_size_x = 32, local_size_y = 8) in;

uniform sampler2D src;
writeonly uniform image2D dst;
uniform float strength = 0.5; // @range 0 1
uniform vec4 tint = vec4(1);  // @color

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), size = imageSize(dst);
    if (p.x >= size.x || p.y >= size.y) return;
    vec2 d = vec2(p) / vec2(size) - 0.5;
    vec4 c = texelFetch(src, p, 0) * tint;
    imageStore(dst, p, vec4(c.rgb * (1.0 - 3.0 * strength * dot(d, d)), c.a));
}
