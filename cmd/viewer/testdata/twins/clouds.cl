// The twin of clouds.frag, written by hand for speed.

static float hash(uint seed) {
    int n = seed;
    return (((uint)(n ^ (n >> 13)) * 1274126177u) >> 8 & 0xffff) * (1 / 65535.0f);
}

// @checks_bounds @writes_all
kernel void clouds(write_only image2d_t dst, int2 size /* @bind size */) {
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    if (pixel.x >= size.x || pixel.y >= size.y) return;
    float2 p = (float2)(pixel.x + 0.5f, size.y - pixel.y - 0.5f) * (4.0f / size.y);
    float sum = 0, weight = 0.5f;
    for (int i = 0; i < 8; i++) {
        const uint across = 374761393, up = 668265263;
        float2 cell = floor(p), f = p - cell;
        f = f * f * (3 - 2 * f);
        uint seed = (int)cell.x * across + (int)cell.y * up;
        sum += weight * mix(mix(hash(seed), hash(seed + across), f.x), mix(hash(seed + up), hash(seed + up + across), f.x), f.y);
        p = (float2)(1.6f * p.x - 1.2f * p.y, 1.2f * p.x + 1.6f * p.y);
        weight *= 0.5f;
    }
    write_imagef(dst, pixel, (float4)(mix((float3)(0.1f, 0.3f, 0.8f), (float3)(1), sum * sum), 1));
}
