// Streamers in a swirling flow: each row of the grid is one, with its head in column 0.

kernel void init(global float4 *positions, global float4 *colors, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);

    // Spread the streamers evenly over a sphere, along a Fibonacci spiral.
    float along = (y + 0.5f) / height;
    float turn = 2.4f * y;
    float ring = 1.8f * sqrt(along * (1.0f - along));
    positions[y * width + x] = (float4)(ring * cos(turn), 1.8f * along - 0.9f, ring * sin(turn), 1.0f);

    // Each streamer has its own hue, and fades towards its tail.
    float3 hue = 0.6f + 0.4f * cos(5.0f * along + (float3)(0.0f, 2.0f, 4.0f));
    colors[y * width + x] = (float4)(hue * (1.0f - 0.9f * x / width), 1.0f);
}

// @grid 64x300 @draw strip
kernel void flow(global const float4 *old_positions, global float4 *positions, global float4 *colors,
                 int width, float dt,
                 float speed) // @default 0.6 @range 0 2
{
    int x = get_global_id(0);
    int i = get_global_id(1) * width + x;
    float3 p = old_positions[i].xyz;
    float3 wind = sin(3.0f * p.yzx) + cos(3.0f * p.zxy);
    wind -= p * dot(wind, p) / dot(p, p); // Keep only the part of the wind that runs along the sphere.

    // The head moves with the wind, and every other vertex takes the place of the vertex before it.
    if (x == 0) positions[i] = (float4)(0.9f * normalize(p + speed * dt * wind), 1.0f);
    else if (dt > 0.0f) positions[i] = old_positions[i - 1];
}
