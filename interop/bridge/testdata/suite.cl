kernel void invert(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = read_imagef(src, p);
    write_imagef(dst, p, (float4)(1.0f - c.xyz, c.w));
}

// This kernel has the name of a built-in function, and PoCL renames such kernels.
kernel void step(global int *values, int by) { values[get_global_id(0)] += by; }

kernel void twice(global const int *from, global int *to) { to[get_global_id(0)] = 2 * from[get_global_id(0)]; }

kernel void integers(read_only image2d_t src, global uint *to) { to[0] = read_imageui(src, (int2)(0)).x; }

typedef struct { uchar tag; float weight; } item;

kernel void echo(global float *to, char a, ushort b, long c, float d, float3 e, int2 f, item g) {
    vstore4((float4)(a, b, c, d), 0, to);
    vstore8((float8)(e, convert_float2(f), g.tag, g.weight, 0), 0, to + 4);
}

__attribute__((reqd_work_group_size(4, 1, 1)))
kernel void reverse(global int *values, local int *group) {
    group[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = group[3 - get_local_id(0)];
}

kernel void sampled(sampler_t sampler) {}
