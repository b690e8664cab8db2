// The kernels of pyramid.toml, which blends two pictures band by band, after Burt and Adelson (1983).

constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant float binomial[5] = {1.0f / 16, 4.0f / 16, 6.0f / 16, 4.0f / 16, 1.0f / 16};

// Returns pixel p of a picture that has been enlarged to twice its size.
float4 expand(read_only image2d_t small, int2 p) {
    float4 sum = 0.0f;
    for (int y = -2 + p.y % 2; y <= 2; y += 2)
        for (int x = -2 + p.x % 2; x <= 2; x += 2)
            sum += binomial[x + 2] * binomial[y + 2] * read_imagef(small, clamped, (p + (int2)(x, y)) / 2);
    return 4.0f * sum;
}

// Makes a mask of the picture's size, which is 0 to the left of a line and 1 to the right.
kernel void seam(write_only image2d_t dst,
                 float position) { // In widths of the picture. @default 0.5 @range 0 1
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float side = step(position * get_image_width(dst), p.x + 0.5f);
    write_imagef(dst, p, (float4)(side, side, side, 1.0f));
}

// Blurs the picture and keeps every second pixel. Give the node the size 1/2.
kernel void reduce(read_only image2d_t src, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0.0f;
    for (int y = -2; y <= 2; y++)
        for (int x = -2; x <= 2; x++)
            sum += binomial[x + 2] * binomial[y + 2] * read_imagef(src, clamped, 2 * p + (int2)(x, y));
    write_imagef(dst, p, sum);
}

// Mixes two pictures by a mask.
kernel void cross_fade(read_only image2d_t mask, read_only image2d_t left, read_only image2d_t right, write_only image2d_t dst) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(dst, p, mix(read_imagef(left, clamped, p), read_imagef(right, clamped, p), read_imagef(mask, clamped, p).x));
}

// Enlarges the blend of the coarser levels, and adds this level's detail of the two pictures, mixed by the mask.
kernel void add_detail(read_only image2d_t left, read_only image2d_t right, read_only image2d_t mask,
                       read_only image2d_t small_left, read_only image2d_t small_right, read_only image2d_t coarse,
                       write_only image2d_t dst,
                       int level,       // @bind round
                       float sharpen) { // Strengthens the finest levels. @default 0 @range -1 2
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 left_detail = read_imagef(left, clamped, p) - expand(small_left, p);
    float4 right_detail = read_imagef(right, clamped, p) - expand(small_right, p);
    float4 detail = mix(left_detail, right_detail, read_imagef(mask, clamped, p).x);
    detail.xyz *= 1.0f + ldexp(sharpen, -level);
    write_imagef(dst, p, expand(coarse, p) + detail);
}
