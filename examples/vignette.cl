// Darkens the corners and tints the picture.
kernel void vignette(read_only image2d_t src, write_only image2d_t dst,
                     float strength,  // @default 0.5 @range 0 1
                     float4 tint)     // @default 1,1,1,1 @color
{
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float2 d = convert_float2(p) / convert_float2(get_image_dim(dst)) - 0.5f;
    float4 c = read_imagef(src, p) * tint;
    write_imagef(dst, p, (float4)(c.xyz * (1.0f - 3.0f * strength * dot(d, d)), c.w));
}
