#version 430
// The loop's body is only a few instructions, so a guard costs the most here.
layout(local_size_x = 16, local_size_y = 16) in;
writeonly uniform image2D dst;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    vec2 c = (2.0 * vec2(p) - vec2(imageSize(dst))) / float(imageSize(dst).y) - vec2(0.5, 0);
    vec2 z = vec2(0);
    int n = 0;
    while (n < 500 && dot(z, z) < 4.0) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        n++;
    }
    imageStore(dst, p, vec4(vec3(float(n) / 500.0), 1));
}
