// Kernels for FFmpeg's program_opencl, as its users write them. The viewer gets the same file.
const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
const sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;

__kernel void negative(__write_only image2d_t to, unsigned int index, __read_only image2d_t from) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 c = read_imagef(from, nearest, p);
    write_imagef(to, p, (float4)(1.0f - c.xyz, c.w));
}

__kernel void box(__write_only image2d_t to, unsigned int index, __read_only image2d_t from) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0.0f;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) sum += read_imagef(from, nearest, p + (int2)(x, y));
    write_imagef(to, p, sum / 9.0f);
}

__kernel void warp(__write_only image2d_t to, unsigned int index, __read_only image2d_t from) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float2 q = (convert_float2(p) + 0.5f) / convert_float2(get_image_dim(to)) - 0.5f;
    float c = cos(0.01f * index + 0.1f), s = sin(0.01f * index + 0.1f);
    write_imagef(to, p, read_imagef(from, smooth, 1.1f * (float2)(c * q.x - s * q.y, s * q.x + c * q.y) + 0.5f));
}
