#version 430
// The loop has a long body, and each ray leaves it at another step.
layout(local_size_x = 16, local_size_y = 16) in;
writeonly uniform image2D dst;
uniform int steps = 100;

float distanceToScene(vec3 p) {
    float spheres = length(mod(p, 4.0) - 2.0) - 0.8;
    return spheres + 0.05 * sin(9.0 * p.x) * sin(9.0 * p.y) * sin(9.0 * p.z);
}

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    vec3 direction = normalize(vec3((2.0 * vec2(p) - vec2(imageSize(dst))) / float(imageSize(dst).y), 1.5));
    float travelled = 0.0;
    for (int i = 0; i < steps; i++) {
        float gap = distanceToScene(travelled * direction);
        if (gap < 0.001 || travelled > 60.0) break;
        travelled += gap;
    }
    imageStore(dst, p, vec4(vec3(exp(-0.05 * travelled)), 1));
}
