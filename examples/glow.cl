constant sampler_t linear_sampler = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// Returns the centre of this work-item's pixel in normalised coordinates, so that the inputs may have any size.
float2 pixel_centre(write_only image2d_t dst) {
    return ((float2)(get_global_id(0), get_global_id(1)) + 0.5f) / convert_float2(get_image_dim(dst));
}

// Keeps the light above a threshold.
kernel void highlights(read_only image2d_t src, write_only image2d_t dst,
                       float threshold) // @default 0.5 @range 0 1
{
    float4 c = read_imagef(src, linear_sampler, pixel_centre(dst));
    write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(fmax(c.xyz - threshold, 0.0f), 1.0f));
}

// Adds the second picture's light to the first.
kernel void add(read_only image2d_t base, read_only image2d_t light, write_only image2d_t dst,
                float amount) // @default 1 @range 0 4
{
    float4 c = read_imagef(base, linear_sampler, pixel_centre(dst));
    c.xyz += amount * read_imagef(light, linear_sampler, pixel_centre(dst)).xyz;
    write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), c);
}
