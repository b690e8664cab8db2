// Runs once for each pixel. Change anything,
// and the picture follows as you type.
kernel void my_kernel(
    read_only image2d_t src,
    write_only image2d_t dst,
    float2 centre, // @point @default 0.5 0.5
    float radius,  // @default 0.3 @range 0 1
    float4 tint)   // @color @default 1 0.6 0.2 1
{
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    int2 last = get_image_dim(src) - 1;
    float4 c = read_imagef(src, min(p, last));

    float2 size = convert_float2(get_image_dim(dst));
    float2 away = convert_float2(p) - centre * size;
    float edge = radius * size.y - length(away);
    c = mix(c, c * tint, smoothstep(0.0f, 2.0f, edge));

    write_imagef(dst, p, c);
}
