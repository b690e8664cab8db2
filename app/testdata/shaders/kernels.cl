// The source of kernels.spv.

typedef struct { uchar tag; float4 bias; short last; } Extra;

kernel void brighten(read_only image2d_t src, write_only image2d_t dst, float gain, int frame) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, p, read_imagef(src, p) * (float4)(gain, 1, 1, 1) + (float4)(0, frame, 0, 0));
}

kernel void reorder(global const uchar4 *restrict in, global uchar4 *restrict out) {
    out[get_global_id(0)] = in[get_global_id(0)].zyxw;
}

__attribute__((reqd_work_group_size(1, 1, 1)))
kernel void assorted(write_only image2d_t dst, read_only image2d_t src, sampler_t how, constant float *taps, local int *room, Extra extra, uchar low, short step) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    room[get_local_id(0)] = low + step + extra.last + taps[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    write_imageui(dst, p, read_imageui(src, how, p) + (uint)room[0]);
}
