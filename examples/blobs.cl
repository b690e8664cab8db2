// Makes a volume of soft, coloured blobs that orbit its centre. Try: viewer -k examples/blobs.cl -k raycast
// @checks_bounds @writes_all
kernel void blobs(global float4 *out, int width, int height, int depth, float time,
                  float radius) // @default 0.14 @range 0.02 0.4
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x >= width || y >= height || z >= depth) return;

    float3 at = ((float3)(x, y, z) + 0.5f) / (float3)(width, height, depth) - 0.5f;
    float3 sum = 0.0f;
    for (int i = 0; i < 7; i++) {
        float3 centre = 0.3f * sin((float3)(2.1f, 3.7f, 5.3f) * i + (float3)(0.5f, 0.7f, 0.3f) * time);
        float3 away = (at - centre) / radius;
        float3 colour = 0.6f + 0.4f * cos(0.9f * i + (float3)(0.0f, 2.1f, 4.2f));
        sum += colour * exp(-dot(away, away));
    }
    out[(z * height + y) * width + x] = (float4)(fmin(sum, 1.0f), 1.0f);
}
