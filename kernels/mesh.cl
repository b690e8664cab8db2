// Ripples from two circling sources, written into a vertex buffer and drawn as a lit surface.
// @grid 256x256 @checks_bounds
kernel void mesh(global float4 *positions, global uchar4 *colors, int width, int height, float time,
                 float amplitude, // @default 0.11 @range 0 0.4
                 float frequency) // @default 13 @range 1 40
{
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;

    // p goes from -1 to 1 across the grid. The two sources are opposite each other.
    float2 p = 2.0f * (float2)(x, y) / (float2)(width - 1, height - 1) - 1.0f;
    float2 source = 0.45f * (float2)(cos(0.3f * time), sin(0.3f * time));
    float2 r = (float2)(distance(p, source), distance(p, -source));
    float2 waves = cos(frequency * r - 3.0f * time) / (1.0f + 5.0f * r * r);
    float level = waves.x + waves.y;

    float3 color = mix((float3)(0.05f, 0.16f, 0.5f), (float3)(0.1f, 0.68f, 0.78f), smoothstep(-0.8f, 0.15f, level));
    color = mix(color, (float3)(1.0f, 0.78f, 0.4f), smoothstep(0.1f, 0.95f, level));

    positions[y * width + x] = (float4)(p.x, amplitude * level, p.y, 1.0f);
    colors[y * width + x] = convert_uchar4_sat_rte((float4)(color, 1.0f) * 255.0f);
}
