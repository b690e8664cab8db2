// Kernels in the shapes of FFmpeg's program_opencl, openclsrc and xfade_opencl.
const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
const sampler_t smooth = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR;

#define HERE (int2)(get_global_id(0), get_global_id(1))

__kernel void box(__write_only image2d_t to, unsigned int index, __read_only image2d_t from) {
    float4 sum = 0.0f;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) sum += read_imagef(from, nearest, HERE + (int2)(x, y));
    write_imagef(to, HERE, sum / 9.0f);
}

__kernel void spin(__write_only image2d_t to, unsigned int count, __read_only image2d_t from) {
    float2 p = (convert_float2(HERE) + 0.5f) / convert_float2(get_image_dim(to)) - 0.5f;
    float c = cos(0.3f * count + 0.1f), s = sin(0.3f * count + 0.1f);
    write_imagef(to, HERE, read_imagef(from, smooth, 1.4f * (float2)(c * p.x - s * p.y, s * p.x + c * p.y) + 0.5f));
}

__kernel void weave(__write_only image2d_t to, unsigned int n, __read_only image2d_t warp, __read_only image2d_t weft) {
    float4 a = read_imagef(warp, nearest, HERE), b = read_imagef(weft, nearest, HERE);
    write_imagef(to, HERE, (HERE.x + n) % 3 ? 0.7f * a + 0.6f * b : a - b);
}

__kernel void rings(__write_only image2d_t to, unsigned int index) {
    float r = length(convert_float2(HERE - get_image_dim(to) / 2));
    write_imagef(to, HERE, 0.5f + 0.5f * sin(0.4f * r - (float4)(0.2f, 0.5f, 0.9f, 0.1f) * index));
}

__kernel void sweep(__write_only image2d_t to, __read_only image2d_t one, __read_only image2d_t other, float left) {
    float part = clamp(2.0f * left - (float)HERE.y / get_image_height(to), 0.0f, 1.0f);
    write_imagef(to, HERE, mix(read_imagef(other, nearest, HERE), read_imagef(one, nearest, HERE), part));
}
