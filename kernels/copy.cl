constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// Passes the picture on as it is. An output of another size takes the nearest pixels.
// @checks_bounds @writes_all
kernel void copy(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    int2 size = get_image_dim(dst);
    if (p.x >= size.x || p.y >= size.y) return;

    // Find the input pixel under the centre of this output pixel.
    int2 from = (2 * p + 1) * get_image_dim(src) / (2 * size);
    write_imagef(dst, p, read_imagef(src, nearest, from));
}
