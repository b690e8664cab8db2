#version 450

// Its uniforms are first used in another order than they are declared.
layout(local_size_x_id = 1, local_size_x = 8, local_size_y = 4) in;
layout(binding = 1) uniform sampler2D a;
layout(binding = 2, rgba16f) uniform image2D b;
layout(binding = 4, rgba16) uniform image2D dst;
layout(location = 3) uniform float share = 0.75;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    vec4 second = share * imageLoad(b, p);
    imageStore(dst, p, second + (1 - share) * texelFetch(a, p, 0));
}
