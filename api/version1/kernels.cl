#include "weight.h"

kernel void split(read_only image2d_t src, write_only image2d_t low, write_only image2d_t high, float4 tint, float2 mouse) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = read_imagef(src, p) * tint;
    write_imagef(low, p, (float4)(c.xyz * WEIGHT, 1));
    write_imagef(high, p, (float4)(c.xyz * (p.x < mouse.x ? (float)SHARE : 1), 1));
}

kernel void trail(read_only image2d_t src, read_only image2d_t last, read_only image2d_t mask, write_only image2d_t dst, float time) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float3 c = mix(read_imagef(src, p).xyz, read_imagef(last, (p + 1) % get_image_dim(last)).xyz, read_imagef(mask, p).x);
    write_imagef(dst, p, (float4)(c + WEIGHT * time, 1));
}

kernel void ring(global float4 *positions) {
    float turn = get_global_id(0) * 0.1f;
    positions[get_global_id(0)] = (float4)(cos(turn), sin(turn), 0, 1);
}

kernel void shrink(global float4 *positions) { positions[get_global_id(0)].xy *= 0.95f; }
