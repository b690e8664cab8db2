constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// Makes the negative. Alpha stays.
// @checks_bounds @writes_all
kernel void invert(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (p.x >= get_image_width(dst) || p.y >= get_image_height(dst)) return;

    float4 c = read_imagef(src, nearest, p);
    write_imagef(dst, p, (float4)(1.0f - c.xyz, c.w));
}
