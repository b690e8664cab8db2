// Makes a volume of soft blobs that orbit its centre. Try: viewer -k examples/blobs.cl -k raycast
// @checks_bounds @writes_all
kernel void blobs(global float *out, int width, int height, int depth, float time,
                  float radius) // @default 0.14 @range 0.02 0.4
{
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x >= width || y >= height || z >= depth) return;

    float3 at = ((float3)(x, y, z) + 0.5f) / (float3)(width, height, depth) - 0.5f;
    float sum = 0.0f;
    for (int i = 0; i < 7; i++) {
        float3 centre = 0.3f * sin((float3)(2.1f, 3.7f, 5.3f) * i + (float3)(0.5f, 0.7f, 0.3f) * time);
        float3 away = (at - centre) / radius;
        sum += exp(-dot(away, away));
    }
    out[(z * height + y) * width + x] = fmin(sum, 1.0f);
}
