#define HERE (int2)(get_global_id(0), get_global_id(1))

// Fills the dish with the first chemical, and drops the second in spots.
kernel void spots(write_only image2d_t dst) {
    int2 cell = HERE / 8;
    uint hash = (cell.x * 0x9e3779b1u ^ cell.y * 0x85ebca77u) * 0xc2b2ae3du;
    write_imagef(dst, HERE, (float4)(1.0f, hash >> 26 == 0 ? 1.0f : 0.0f, 0.0f, 1.0f));
}

// Returns the two chemicals in the cell at an offset from this work-item's cell. The dish wraps around at its edges.
float2 chemicals(read_only image2d_t dish, int dx, int dy) {
    int2 size = get_image_dim(dish);
    return read_imagef(dish, (HERE + (int2)(dx, dy) + size) % size).xy;
}

// One step of the Gray-Scott model.
kernel void react(read_only image2d_t dish, write_only image2d_t dst,
                  float feed, // @default 0.037 @range 0.01 0.08
                  float kill) // @default 0.06 @range 0.04 0.07
{
    float2 c = chemicals(dish, 0, 0);
    float2 laplacian = chemicals(dish, 1, 0) + chemicals(dish, -1, 0) +
                       chemicals(dish, 0, 1) + chemicals(dish, 0, -1) - 4.0f * c;
    float converted = c.x * c.y * c.y;
    c += (float2)(0.2f, 0.1f) * laplacian + (float2)(feed * (1.0f - c.x) - converted, converted - (feed + kill) * c.y);
    write_imagef(dst, HERE, (float4)(c, 0.0f, 1.0f));
}

kernel void paint(read_only image2d_t dish, write_only image2d_t dst,
                  float4 ground, // @default 0.04,0.06,0.14,1 @color
                  float4 ink)    // @default 1,0.72,0.3,1 @color
{
    write_imagef(dst, HERE, mix(ground, ink, smoothstep(0.08f, 0.3f, read_imagef(dish, HERE).y)));
}
