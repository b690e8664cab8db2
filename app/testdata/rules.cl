// One kernel for each binding rule, in the styles that people bring.
#define HERE (int2)(get_global_id(0), get_global_id(1))
constant sampler_t edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__kernel void plug_in(int p_Width, int p_Height, float p_Gain, __global float *p_Output, __global const float *p_Input) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < p_Width && y < p_Height) {
        const int index = (y * p_Width + x) * 4;
        for (int c = 0; c < 4; c++) p_Output[index + c] = p_Input[index + c] * (c < 3 ? p_Gain : 1.0f);
    }
}

kernel void strided(global const uchar *pInput0, int inputStride0, global uchar *pOutput, int outputStride) {
    int x = get_global_id(0), y = get_global_id(1);
    vstore4(vload4(0, pInput0 + y * inputStride0 + 4 * x).zyxw, 0, pOutput + y * outputStride + 4 * x);
}

kernel void three_bytes(global const uchar *in, global uchar *out) {
    size_t i = 3 * get_global_id(0);
    out[i] = in[i + 2], out[i + 1] = in[i + 1], out[i + 2] = in[i];
}

// Its input reaches two pixels beyond the output, as those of GEGL's area filters do.
kernel void diagonal(global const float4 *src_buf, int src_width, global float4 *dst_buf, global float *gains) {
    int x = get_global_id(0), y = get_global_id(1);
    dst_buf[y * get_global_size(0) + x] = gains[0] * src_buf[y * src_width + x] + gains[1] * src_buf[(y + 4) * src_width + x + 4];
}

kernel void luma_and_alpha(global const float2 *in, global float2 *out, int2 size,
                           float distance) // @default 0.25
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x < size.x && y < size.y) out[y * size.x + x] = in[y * size.x + x] + distance;
}

kernel void packed(global const uint *in, global uint *out) { out[get_global_id(0)] = in[get_global_id(0)] ^ 0x00ffffffu; }

kernel void convolve(read_only image2d_t src, write_only image2d_t dst, constant float *filter, int filterWidth, sampler_t sampler) {
    float4 sum = 0.0f;
    for (int y = 0; y < filterWidth; y++)
        for (int x = 0; x < filterWidth; x++)
            sum += filter[y * filterWidth + x] * read_imagef(src, sampler, HERE + (int2)(x, y) - filterWidth / 2);
    write_imagef(dst, HERE, sum);
}

kernel void smear(read_only image2d_t src, write_only image2d_t dst, global const float *weights, int radius) {
    float4 sum = 0.0f;
    for (int i = -radius; i <= radius; i++) sum += weights[i + radius] * read_imagef(src, edge, HERE + (int2)(i, 0));
    write_imagef(dst, HERE, sum);
}

// Mirrors each work-group's part of a row.
kernel void mirror_groups(read_only image2d_t src, write_only image2d_t dst, local float4 *tile) {
    int row = get_local_id(1) * get_local_size(0);
    tile[row + get_local_id(0)] = read_imagef(src, edge, HERE);
    barrier(CLK_LOCAL_MEM_FENCE);
    write_imagef(dst, HERE, tile[row + get_local_size(0) - 1 - get_local_id(0)]);
}

kernel void shape(write_only image2d_t dst) {
    write_imagef(dst, HERE, (float4)(get_local_size(0), get_local_size(1), get_global_size(0), get_global_size(1)));
}

__attribute__((reqd_work_group_size(4, 2, 1))) kernel void required(write_only image2d_t dst) {
    write_imagef(dst, HERE, (float4)(get_local_size(0), get_local_size(1), get_global_size(0), get_global_size(1)));
}

typedef enum { ADD, SCALE } mode;
typedef struct { char kind; float4 tint; int spare; } grade;
struct point { float x, y; };

kernel void graded(read_only image2d_t src, write_only image2d_t dst, grade g, global const struct point *points, mode m) {
    float4 c = read_imagef(src, edge, HERE);
    write_imagef(dst, HERE, (m == SCALE ? c * g.tint : c + g.tint) + g.kind + points[1].y);
}

void twice(read_write image2d_t m, int2 p) { write_imagef(m, p, 2.0f * read_imagef(m, p)); }

kernel void in_place(__read_write image2d_t picture) {
    if (HERE.x == get_image_width(picture) - 1) return;
    twice(picture, HERE);
    twice(picture, HERE);
}

kernel void in_place_integers(read_write image2d_t picture) {
    write_imageui(picture, HERE, read_imageui(picture, HERE) & (uint4)(0xf0, 0xff, 0xff, 0xff));
}

kernel void halfway(read_only image2d_t src, write_only image2d_t dst, sampler_t s, float2 scale, float shift) {
    write_imagef(dst, HERE, read_imagef(src, s, (convert_float2(HERE) + (float2)(0.5f + shift, 0.5f)) * scale));
}

kernel void centre(read_only image2d_t src, write_only image2d_t dst) { write_imagef(dst, HERE, read_imagef(src, HERE) - 0.25f); }

kernel void big_integers(write_only image2d_t dst) { write_imageui(dst, HERE, (uint4)(0x7fffff01u + HERE.x, 7, 8, 9)); }

kernel void low_bits(read_only image2d_t src, write_only image2d_t dst) {
    write_imagef(dst, HERE, convert_float4(read_imageui(src, HERE) & 0xffu));
}

kernel void through_volume(read_only image2d_t src, write_only image2d_t dst, read_only image3d_t table) {
    float4 c = read_imagef(src, HERE);
    write_imagef(dst, HERE, read_imagef(table, edge, (int4)(c.x > 0.5f, c.y > 0.5f, c.z > 0.5f, 0)));
}

kernel void accumulate(read_only image2d_t src, read_only image2d_t last, write_only image2d_t dst, float gain) {
    write_imagef(dst, HERE, read_imagef(last, edge, HERE + (int2)(1, 0)) + gain * read_imagef(src, HERE));
}

kernel void tally(global const float4 *in, global float4 *out, global int *visits) {
    size_t i = get_global_id(0);
    out[i] = in[i] * ++visits[i];
}

kernel void sine_wave(global float4 *pos, uint width, uint height, float time) {
    uint x = get_global_id(0), y = get_global_id(1);
    float u = 2.0f * x / width - 1.0f, v = 2.0f * y / height - 1.0f;
    pos[y * width + x] = (float4)(u, 0.5f * sin(4.0f * u + time) * cos(4.0f * v + time), v, 1.0f);
}

kernel void scatter(global float4 *p, global float4 *vel, float spread) {
    p[get_global_id(0)] = (float4)(spread * get_global_id(0), 0, 0, 1);
    vel[get_global_id(0)] = (float4)(0, 1, 0, 0);
}

// Each takes its neighbour's place, which only two buffers make safe.
kernel void pass_on(global const float4 *oldPos, global float4 *newPos, global float4 *velocity, int n) {
    int i = get_global_id(0);
    newPos[i] = oldPos[(i + 1) % n] + velocity[i];
}

kernel void corners(global float *vertices) {
    int i = get_global_id(0);
    vstore3((float3)(i == 1 || i == 2 ? 0.5f : -0.5f, i < 2 ? 0.5f : -0.5f, 0.0f), i, vertices);
}

kernel void idle(global float4 *pos) {}
kernel void idle_pairs(global float2 *pos) {}

// Its input has more rows than the output, and no more columns.
kernel void column_ends(global const float4 *in, global float4 *out, int reach) {
    int x = get_global_id(0), y = get_global_id(1), row = get_global_size(0);
    out[y * row + x] = 0.0f;
    for (int i = 0; i < 2; i++) out[y * row + x] += (i + 1) * in[(y + 2 * reach * i) * row + x];
}

kernel void rows_first(global const float4 *in, global float4 *out, int width, int height) {
    int row = get_global_id(0), column = get_global_id(1);
    if (row < height && column < width) out[row * width + column] = in[row * width + width - 1 - column];
}

kernel void far_corner(read_only image2d_t in, write_only image2d_t out, int width, int height, int iwidth, int in_height) {
    write_imagef(out, HERE, read_imagef(in, HERE + (int2)(iwidth - width, in_height - height)));
}

kernel void green(int src_step, int dst_step, int row, int channels, global const uchar *src, global uchar *dst) {
    int x = get_global_id(0), y = get_global_id(1);
    dst[y * dst_step + x] = src[y * src_step + x * channels + 1] + row - src_step;
}

kernel void own_histogram(read_only image2d_t src, write_only image2d_t dst, int bins) {
    float4 counts[1024], total = 0.0f, c = read_imagef(src, HERE);
    for (int i = 0; i < bins; i++) counts[i] = 0.0f;
    counts[(int)(c.x * (bins - 1))] = c;
    for (int i = 0; i < bins; i++) total += counts[i];
    write_imagef(dst, HERE, total);
}

#define I get_global_id(0)
kernel void flip_ushorts(global const ushort4 *in, global ushort4 *out) { out[I] = (ushort4)(65535) - in[I]; }
kernel void flip_shorts(global const short4 *in, global short4 *out) { out[I] = (short4)(255) - in[I]; }
kernel void flip_uints(global const uint4 *in, global uint4 *out) { out[I] = 1023 - in[I]; }
kernel void flip_chars(global const char4 *in, global char4 *out) { out[I] = (char4)(100) - in[I]; }
kernel void flip_halves(global const half *in, global half *out) { vstore_half4(1.0f - vload_half4(I, in), I, out); }
kernel void flip_triples(global const float3 *in, global float3 *out) { out[I] = 1.0f - in[I]; }
kernel void flip_levels(global const int *in, global int *out) { out[I] = 255 - in[I]; }
kernel void flip_deep(read_only image2d_t in, write_only image2d_t out) { write_imageui(out, HERE, 65535 - read_imageui(in, HERE)); }
