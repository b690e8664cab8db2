#define TAPS 3
#define BLACK (float4)(0.0f, 0.0f, 0.0f, 1.0f)

// Returns where one tap of this work-item's pixel lies in a picture that has been fitted into the middle of the output.
static int2 tap_position(int tap, int2 from, int2 to) {
    float scale = fmax((float)from.x / to.x, (float)from.y / to.y);
    float2 within = ((float2)(tap % TAPS, tap / TAPS) + 0.5f) / TAPS;
    float2 p = (float2)(get_global_id(0), get_global_id(1)) + within - 0.5f * convert_float2(to);
    return convert_int2(floor(p * scale + 0.5f * convert_float2(from)));
}

static float4 premultiplied(float4 color) {
    float alpha = clamp(color.w, 0.0f, 1.0f);
    return (float4)(color.xyz * alpha, alpha);
}

// Writes the mean of this work-item's taps, given the sum of their premultiplied colours.
static void write_mean(write_only image2d_t dst, float4 sum) {
    float3 color = sum.w > 0.0f ? sum.xyz / sum.w : 0.0f;
    write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(color, sum.w / (TAPS * TAPS)));
}

// Fits a picture into the output, with black around it.
kernel void thumbnail(read_only image2d_t src, write_only image2d_t dst) {
    int2 size = get_image_dim(src);
    float4 sum = 0.0f;
    for (int tap = 0; tap < TAPS * TAPS; tap++) {
        int2 p = tap_position(tap, size, get_image_dim(dst));
        sum += all(p >= 0) && all(p < size) ? premultiplied(read_imagef(src, p)) : BLACK;
    }
    write_mean(dst, sum);
}

// Does the same for the middle slice of a volume.
kernel void volume_thumbnail(read_only image3d_t src, write_only image2d_t dst) {
    int4 size = get_image_dim(src);
    float4 sum = 0.0f;
    for (int tap = 0; tap < TAPS * TAPS; tap++) {
        int2 p = tap_position(tap, size.xy, get_image_dim(dst));
        sum += all(p >= 0) && all(p < size.xy) ? premultiplied(read_imagef(src, (int4)(p, size.z / 2, 0))) : BLACK;
    }
    write_mean(dst, sum);
}
