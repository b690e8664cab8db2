// A 7x7 box filter on a tile in shared memory.
#version 430
layout(local_size_x = 32, local_size_y = 8) in;
uniform sampler2D src;
writeonly uniform image2D dst;
shared vec4 tile[14][38];

// @writes_all
void main() {
    ivec2 inGroup = ivec2(gl_LocalInvocationID.xy);
    ivec2 corner = ivec2(gl_WorkGroupID.xy * gl_WorkGroupSize.xy) - 3;
    for (int y = inGroup.y; y < 14; y += 8) {
        for (int x = inGroup.x; x < 38; x += 32) {
            tile[y][x] = texelFetch(src, clamp(corner + ivec2(x, y), ivec2(0), textureSize(src, 0) - 1), 0);
        }
    }
    barrier();

    vec4 sum = vec4(0.0);
    for (int y = 0; y < 7; y++) {
        for (int x = 0; x < 7; x++) sum += tile[inGroup.y + y][inGroup.x + x];
    }
    imageStore(dst, ivec2(gl_GlobalInvocationID.xy), sum / 49.0);
}
