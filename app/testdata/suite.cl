#define HERE (int2)(get_global_id(0), get_global_id(1))

// Red counts frames; green and blue come from the input.
kernel void counter(read_only image2d_t src, write_only image2d_t dst, int frame) {
    float4 c = read_imagef(src, HERE);
    write_imagef(dst, HERE, (float4)((frame + get_global_id(0)) % 256 / 255.0f, c.yzw));
}

kernel void left_part(write_only image2d_t dst, int span) {
    if (get_global_id(0) < span) write_imagef(dst, HERE, (float4)(1.0f));
}

kernel void swap_bytes(global const uchar4 *in, global uchar4 *out) {
    out[get_global_id(0)] = in[get_global_id(0)].zyxw;
}

kernel void halve_floats(global float4 *pixels, int width) {
    pixels[get_global_id(1) * width + get_global_id(0)].xyz *= 0.5f;
}

kernel void mask_integers(read_only image2d_t src, write_only image2d_t dst) {
    write_imageui(dst, HERE, read_imageui(src, HERE) & (uint4)(0xf0, 0xff, 0xff, 0xff));
}

kernel void average(read_only image2d_t a, read_only image2d_t b, write_only image2d_t dst) {
    write_imagef(dst, HERE, 0.25f * read_imagef(a, HERE) + 0.75f * read_imagef(b, HERE));
}

// @count 1001
kernel void walk(global float4 *positions, int frame) {
    positions[get_global_id(0)] += (float4)(1, get_global_id(0), frame, 0);
}

// @count 1
kernel void dot_at(global float4 *positions, global uchar4 *colors, float4 place) {
    positions[0] = place;
    colors[0] = (uchar4)(255, 0, 0, 255);
}
