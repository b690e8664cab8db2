#define TAPS 3

// Returns where one tap of this work-item's pixel lies in a picture that has been fitted into the middle of the output.
static int2 tap_position(int tap, int2 from, int2 to) {
    float scale = fmax((float)from.x / to.x, (float)from.y / to.y);
    float2 within = ((float2)(tap % TAPS, tap / TAPS) + 0.5f) / TAPS;
    float2 p = (float2)(get_global_id(0), get_global_id(1)) + within - 0.5f * convert_float2(to);
    return convert_int2(floor(p * scale + 0.5f * convert_float2(from)));
}

// Fits a picture into the output, with black around it.
kernel void thumbnail(read_only image2d_t src, write_only image2d_t dst) {
    int2 size = get_image_dim(src);
    float3 sum = 0.0f;
    for (int tap = 0; tap < TAPS * TAPS; tap++) {
        int2 p = tap_position(tap, size, get_image_dim(dst));
        if (all(p >= 0) && all(p < size)) sum += read_imagef(src, p).xyz;
    }
    write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(sum / (TAPS * TAPS), 1.0f));
}

// Does the same for the middle slice of a volume.
kernel void volume_thumbnail(read_only image3d_t src, write_only image2d_t dst) {
    int4 size = get_image_dim(src);
    float3 sum = 0.0f;
    for (int tap = 0; tap < TAPS * TAPS; tap++) {
        int2 p = tap_position(tap, size.xy, get_image_dim(dst));
        if (all(p >= 0) && all(p < size.xy)) sum += read_imagef(src, (int4)(p, size.z / 2, 0)).xyz;
    }
    write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), (float4)(sum / (TAPS * TAPS), 1.0f));
}
