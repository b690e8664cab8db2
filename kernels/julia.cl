// A Julia set whose constant travels along the edge of the Mandelbrot set, lit as a relief.
// @checks_bounds @writes_all
kernel void julia(write_only image2d_t dst, float time,
                  float zoom,     // @default 1 @range 0.5 8
                  float speed,    // How fast the shape changes. @default 1 @range 0 4
                  float hue,      // @default 0 @range 0 1
                  int iterations) // More shows finer spirals. @default 160 @range 16 1000 @limit 0 inf
{
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    int2 size = get_image_dim(dst);
    if (p.x >= size.x || p.y >= size.y) return;

    // The constant c stays just outside the main cardioid, where the set is all spirals and every point escapes.
    float angle = 2.05f + 0.05f * speed * time;
    float2 on_circle = (float2)(cos(angle), sin(angle));
    float2 c = (float2)(-0.7625f, 0.125f) + (float2)(0.016f, 0.045f) * on_circle + (float2)(0.0f, 0.012f);

    // Iterate z = z^2 + c, together with its derivative dz.
    float pixel_size = 1.9f / (zoom * size.y);
    float2 z = (convert_float2(p) + 0.5f - 0.5f * convert_float2(size)) * pixel_size;
    float2 dz = (float2)(1.0f, 0.0f);
    int n = 0;
    for (; n < iterations && z.x * z.x + z.y * z.y < 256.0f; n++) {
        dz = 2.0f * (float2)(z.x * dz.x - z.y * dz.y, z.x * dz.y + z.y * dz.x);
        z = (float2)(z.x * z.x - z.y * z.y, 2.0f * z.x * z.y) + c;
    }

    float3 color = (float3)(0.02f, 0.01f, 0.04f);
    float r2 = z.x * z.x + z.y * z.y;
    if (r2 >= 256.0f) {
        float depth = sqrt(max(n + 3.0f - log2(log2(r2)), 0.0f)); // the escape count, made continuous
        float3 phase = 0.42f * depth + 6.2832f * hue + (float3)(2.2f, 2.75f, 3.45f);
        color = (0.5f + 0.5f * cos(phase)) * smoothstep(0.6f, 4.5f, depth);

        // z / dz points away from the set, which gives the lighting. Its length gives the distance to the set.
        float2 away = (float2)(z.x * dz.x + z.y * dz.y, z.y * dz.x - z.x * dz.y);
        float light = 0.8f - 0.22f * (away.x + away.y) / fmax(length(away), 1e-20f);
        float distance_to_set = 0.5f * sqrt(r2) * log(r2) / fmax(length(dz), 1e-20f);
        color *= mix(0.75f, light, smoothstep(0.0f, 1.5f * pixel_size, distance_to_set));
    }
    write_imagef(dst, p, (float4)(clamp(1.15f * color, 0.0f, 1.0f), 1.0f));
}
