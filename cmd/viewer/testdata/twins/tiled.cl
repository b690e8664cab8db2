// The twin of tiled.comp, written by hand for speed.

constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_FILTER_NEAREST | CLK_ADDRESS_CLAMP_TO_EDGE;

// @checks_bounds @writes_all
__attribute__((reqd_work_group_size(32, 8, 1)))
kernel void tiled(read_only image2d_t src, write_only image2d_t dst, int2 size /* @bind size */) {
    local float4 tile[14][38];
    int2 in_group = (int2)(get_local_id(0), get_local_id(1)), pixel = (int2)(get_global_id(0), get_global_id(1));
    for (int y = in_group.y; y < 14; y += 8)
        for (int x = in_group.x; x < 38; x += 32) tile[y][x] = read_imagef(src, clamped, pixel - in_group - 3 + (int2)(x, y));
    barrier(CLK_LOCAL_MEM_FENCE);

    float4 sum = 0;
    for (int y = 0; y < 7; y++)
        for (int x = 0; x < 7; x++) sum += tile[in_group.y + y][in_group.x + x];
    if (pixel.x < size.x && pixel.y < size.y) write_imagef(dst, pixel, sum * (1.0f / 49));
}
