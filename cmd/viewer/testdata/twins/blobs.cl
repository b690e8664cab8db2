// The twin of examples/blobs.frag, written by hand for speed.

static float smooth_minimum(float a, float b, float melt) {
    float h = clamp(0.5f + 0.5f * (b - a) / melt, 0.0f, 1.0f);
    return mix(b, a, h) - melt * h * (1 - h);
}

static float scene(float3 p, const float3 *centres, float melt) {
    float d = p.y + 0.9f;
    for (int i = 0; i < 5; i++) d = smooth_minimum(d, fast_length(p - centres[i]) - 0.42f, melt);
    return d;
}

// @checks_bounds @writes_all
kernel void blobs(write_only image2d_t dst, int2 size /* @bind size */, float time, float yaw /* @default 0 */, float melt /* @default 0.45 */) {
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    if (pixel.x >= size.x || pixel.y >= size.y) return;
    float3 centres[5];
    for (int i = 0; i < 5; i++) {
        float turn = 1.2566f * i + 0.4f * time;
        centres[i] = (float3)(native_cos(turn), 0.55f * native_sin(2 * turn + time), native_sin(turn));
    }

    float2 uv = (float2)(2 * pixel.x + 1 - size.x, size.y - 2 * pixel.y - 1) / size.y;
    float c = native_cos(yaw), s = native_sin(yaw);
    float3 eye = (float3)(-3.4f * s, 0.9f, 3.4f * c);
    float3 ray = fast_normalize((float3)(c * uv.x + 2 * s, uv.y - 0.65f, s * uv.x - 2 * c));
    float t = 0;
    for (int i = 0; i < 80 && t < 14; i++) {
        float d = scene(eye + t * ray, centres, melt);
        if (d < 0.001f) break;
        t += d;
    }

    float3 p = eye + t * ray;
    float2 e = (float2)(0.002f, 0);
    float3 n = fast_normalize((float3)(scene(p + e.xyy, centres, melt), scene(p + e.yxy, centres, melt), scene(p + e.yyx, centres, melt)) - scene(p, centres, melt));
    float3 to_light = normalize((float3)(0.6f, 0.8f, 0.4f));
    float light = 1, along = 0.05f;
    for (int i = 0; i < 24; i++) {
        float d = scene(p + along * to_light, centres, melt);
        light = fmin(light, 6 * d / along);
        along += clamp(d, 0.03f, 0.3f);
    }

    float3 paint = mix((float3)(0.25f, 0.4f, 0.55f), (float3)(1, 0.35f, 0.12f), smoothstep(-0.9f, -0.3f, p.y));
    float direct = fmax(dot(n, to_light), 0) * fmax(light, 0);
    float3 colour = paint * (0.12f + 0.08f * n.y + direct) + direct * native_powr(fmax(dot(ray - 2 * dot(n, ray) * n, to_light), 0), 40);
    colour = mix(colour, (float3)(0.6f, 0.7f, 0.85f), smoothstep(4.0f, 14.0f, t));
    write_imagef(dst, pixel, (float4)(native_sqrt(colour), 1));
}
