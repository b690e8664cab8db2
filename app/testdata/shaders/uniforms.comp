#version 450

// Writes one uniform, or a part of one, to each pixel of a row. It builds as it is and as SPIR-V.
layout(local_size_x = 4) in;

struct Light { vec3 color; float power; };

layout(binding = 3, rgba32f) writeonly uniform image2D dst;
layout(location = 0) uniform float third = 1.0 / 3.0;
layout(location = 1) uniform ivec2 shift = ivec2(-3, 4);
layout(location = 2) uniform uint mask = 0xffu;
layout(location = 3) uniform bool flip = true;
layout(location = 4) uniform mat2x3 turn = mat2x3(1, 2, 3, 4, 5, 6);
layout(location = 5) uniform float taps[3] = float[](0.25, 0.5, 0.75);
layout(location = 8) uniform Light lamp;
layout(location = 10) uniform double fine = 0.125;
layout(location = 11) uniform float idle = 7;
layout(location = 12) uniform float time = 0;
layout(location = 13) uniform ivec2 resolution;

layout(std140, binding = 5) uniform Grade {
    float lift; // @default 0.75
    vec3 slope;
    layout(row_major) mat2x3 mixer;
    vec2 knots[2];
    int frame;
} grade;

layout(std140, binding = 1) uniform More { mat3 warp; };

void main() {
    int x = int(gl_GlobalInvocationID.x);
    vec4 row[] = vec4[](
        vec4(third, shift, mask), vec4(flip, turn[1]), vec4(taps[0], taps[1], taps[2], fine), vec4(lamp.color, lamp.power),
        vec4(grade.lift, grade.slope), vec4(grade.mixer[1], grade.mixer[0].y), vec4(grade.knots[0], grade.knots[1]),
        vec4(warp[2], warp[0].x), vec4(time, grade.frame, resolution));
    if (x < row.length()) imageStore(dst, ivec2(x, 0), row[x]);
}
