// The twin of ripple.glsl, written by hand for speed.

constant sampler_t filtered = CLK_NORMALIZED_COORDS_TRUE | CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE;

// @checks_bounds @writes_all
kernel void ripple(read_only image2d_t from, read_only image2d_t to, write_only image2d_t dst, int2 size /* @bind size */,
                   float progress /* @bind rising_progress */, float rings /* @default 40 */) {
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    if (pixel.x >= size.x || pixel.y >= size.y) return;
    float2 uv = (convert_float2(pixel) + 0.5f) / convert_float2(size), outward = uv - 0.5f;
    float radius = fast_length(outward * (float2)((float)size.x / size.y, 1));
    float2 at = uv + outward * (0.05f * native_sin(rings * radius - 20 * progress) * native_sin(3.14159f * progress));
    write_imagef(dst, pixel, mix(read_imagef(from, filtered, at), read_imagef(to, filtered, at), smoothstep(0.2f, 0.8f, progress)));
}
