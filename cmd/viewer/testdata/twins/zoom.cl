// The twin of zoom.fs, written by hand for speed.

constant sampler_t filtered = CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE;

// @checks_bounds @writes_all
kernel void zoom(read_only image2d_t src, write_only image2d_t dst, int2 size /* @bind size */, float amount /* @default 0.1 */) {
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    if (pixel.x >= size.x || pixel.y >= size.y) return;
    float2 at = (convert_float2(pixel) + 0.5f) / convert_float2(size), stride = (0.5f - at) * (amount / 24);
    float4 sum = 0;
    for (int i = 0; i < 24; i++) sum += read_imagef(src, filtered, at + (float)i * stride);
    write_imagef(dst, pixel, sum * (1.0f / 24));
}
