// A colour conversion: decode the source's curve, change the primaries, tone map, and encode by the target's curve.
// It compiles as OpenCL C for kernels and files, and as GLSL for the window, so that both give the same colours.
#ifdef __OPENCL_VERSION__
#define PARAMETERS global const float *
#define parameter(i) parameters[i]
#define triple(x, y, z) (float3)(x, y, z)
#define to_int(x) (int)(x)
#define to_float(x) (float)(x)
#define up_to(v, limit, low, high) select(high, low, v <= limit)
#else
#define PARAMETERS samplerBuffer
#define parameter(i) texelFetch(parameters, i).x
#define triple(x, y, z) vec3(x, y, z)
#define to_int(x) int(x)
#define to_float(x) float(x)
#define up_to(v, limit, low, high) mix(high, low, lessThanEqual(v, vec3(limit)))
#define float3 vec3
#define fabs abs
#endif

// The indices of the numbers in Conversion.Parameters. A curve takes three numbers: its kind, its gamma, and the index
// at which its table starts.
#define SOURCE_CURVE 0
#define TARGET_CURVE 3
#define PEAK 6
#define CLIPS 7
#define MATRIX 8

// The kinds of curve and the sizes of tables, as in space.go. Any other kind is linear.
#define CURVE_SRGB 1
#define CURVE_POWER 3
#define CURVE_PQ 4
#define CURVE_HLG 5
#define CURVE_TABLE 6
#define CURVE_GRID 7
#define TABLE_SIZE 4096
#define GRID_SIZE 33

// A light of 1 is diffuse white, 203 cd/m². PQ ends at 10000 cd/m², and HLG's reference display at 1000.
#define PQ_PEAK (10000.0f / 203.0f)
#define HLG_PEAK (1000.0f / 203.0f)

// The curves below require values that are not negative. up_to(v, limit, low, high) picks low for each component of v
// that is at most limit, and high for the others.
float3 safe_pow(float3 v, float exponent) { return up_to(v, 0.0f, v, exp2(exponent * log2(v))); }

float3 decode_srgb(float3 v) { return up_to(v, 0.04045f, v / 12.92f, safe_pow((v + 0.055f) / 1.055f, 2.4f)); }

float3 encode_srgb(float3 v) { return up_to(v, 0.0031308f, v * 12.92f, 1.055f * safe_pow(v, 1.0f / 2.4f) - 0.055f); }

// SMPTE ST 2084. The curve has a pole just below 2, so above 1 the light rises in proportion to the value.
float3 decode_pq(float3 v) {
    float3 root = safe_pow(min(v, 1.0f), 1.0f / 78.84375f);
    return PQ_PEAK * max(v, 1.0f) * safe_pow(max(root - 0.8359375f, 0.0f) / (18.8515625f - 18.6875f * root), 1.0f / 0.1593017578125f);
}

float3 encode_pq(float3 v) {
    float3 fraction = v / PQ_PEAK;
    float3 root = safe_pow(min(fraction, 1.0f), 0.1593017578125f);
    return max(fraction, 1.0f) * safe_pow((0.8359375f + 18.8515625f * root) / (1.0f + 18.6875f * root), 78.84375f);
}

// ITU-R BT.2100. HLG encodes the scene's light, and the display raises the luminance of that light to the power 1.2.
float hlg_gain(float3 v, float exponent) { return pow(max(dot(v, triple(0.2627f, 0.6780f, 0.0593f)), 1e-12f), exponent); }

float3 decode_hlg(float3 v) {
    float3 scene = up_to(v, 0.5f, v * v / 3.0f, (exp((v - 0.55991073f) / 0.17883277f) + 0.28466892f) / 12.0f);
    return HLG_PEAK * hlg_gain(scene, 0.2f) * scene;
}

float3 encode_hlg(float3 v) {
    float3 shown = v / HLG_PEAK;
    float3 scene = hlg_gain(shown, -0.2f / 1.2f) * shown;
    return up_to(scene, 1.0f / 12.0f, sqrt(3.0f * scene), 0.17883277f * log(max(12.0f * scene - 0.28466892f, 1e-6f)) + 0.55991073f);
}

// Interpolates in a table. Beyond white, it extrapolates the table's last step.
float decode_table(PARAMETERS parameters, int table, float value) {
    float position = value * to_float(TABLE_SIZE - 1);
    int below = clamp(to_int(min(position, to_float(TABLE_SIZE))), 0, TABLE_SIZE - 2);
    float low = parameter(table + below);
    return low + (position - to_float(below)) * (parameter(table + below + 1) - low);
}

// Inverts decode_table by a binary search of the same table, so that the two functions undo each other.
float encode_table(PARAMETERS parameters, int table, float light) {
    int below = 0;
    for (int stride = TABLE_SIZE / 2; stride > 0; stride /= 2) {
        int next = min(below + stride, TABLE_SIZE - 2);
        if (parameter(table + next) < light) below = next;
    }
    float low = parameter(table + below);
    float rise = parameter(table + below + 1) - low;
    return max(to_float(below) + (rise > 0.0f ? (light - low) / rise : 0.0f), 0.0f) / to_float(TABLE_SIZE - 1);
}

float3 triple_at(PARAMETERS parameters, int at) { return triple(parameter(at), parameter(at + 1), parameter(at + 2)); }

float3 mix_along_red(PARAMETERS parameters, int at, float fraction) { return mix(triple_at(parameters, at), triple_at(parameters, at + 3), fraction); }

// Looks a colour up in a 3D table, with trilinear interpolation.
float3 sample_grid(PARAMETERS parameters, int grid, float3 v) {
    const int row = 3 * GRID_SIZE;
    const int plane = row * GRID_SIZE;
    float3 position = clamp(v, 0.0f, 1.0f) * to_float(GRID_SIZE - 1);
    float3 corner = min(floor(position), to_float(GRID_SIZE - 2));
    float3 fraction = position - corner;
    int at = grid + clamp(3 * to_int(corner.x) + row * to_int(corner.y) + plane * to_int(corner.z), 0, (GRID_SIZE - 2) * (3 + row + plane));
    float3 front = mix(mix_along_red(parameters, at, fraction.x), mix_along_red(parameters, at + row, fraction.x), fraction.y);
    float3 back = mix(mix_along_red(parameters, at + plane, fraction.x), mix_along_red(parameters, at + plane + row, fraction.x), fraction.y);
    return mix(front, back, fraction.z);
}

// A curve is applied to the magnitude of a negative value, and this puts the sign back.
float3 with_sign_of(float3 v, float3 magnitude) { return up_to(-v, 0.0f, magnitude, -magnitude); }

float3 decode_curve(PARAMETERS parameters, float3 color) {
    int kind = to_int(parameter(SOURCE_CURVE));
    int table = to_int(parameter(SOURCE_CURVE + 2));
    if (kind == CURVE_GRID) color = sample_grid(parameters, table, color);
    float3 v = fabs(color);
    if (kind == CURVE_SRGB || kind == CURVE_GRID) v = decode_srgb(v);
    if (kind == CURVE_POWER) v = safe_pow(v, parameter(SOURCE_CURVE + 1));
    if (kind == CURVE_PQ) v = decode_pq(v);
    if (kind == CURVE_HLG) v = decode_hlg(v);
    if (kind == CURVE_TABLE) {
        v = triple(decode_table(parameters, table, v.x), decode_table(parameters, table + TABLE_SIZE, v.y),
                   decode_table(parameters, table + 2 * TABLE_SIZE, v.z));
    }
    return with_sign_of(color, v);
}

float3 encode_curve(PARAMETERS parameters, float3 light) {
    int kind = to_int(parameter(TARGET_CURVE));
    int table = to_int(parameter(TARGET_CURVE + 2));
    float3 v = fabs(light);
    if (kind == CURVE_SRGB || kind == CURVE_GRID) v = encode_srgb(v);
    if (kind == CURVE_POWER) v = safe_pow(v, 1.0f / parameter(TARGET_CURVE + 1));
    if (kind == CURVE_PQ) v = encode_pq(v);
    if (kind == CURVE_HLG) v = encode_hlg(v);
    if (kind == CURVE_TABLE) {
        v = triple(encode_table(parameters, table, v.x), encode_table(parameters, table + TABLE_SIZE, v.y),
                   encode_table(parameters, table + 2 * TABLE_SIZE, v.z));
    }
    v = with_sign_of(light, v);
    return kind == CURVE_GRID ? sample_grid(parameters, table, v) : v;
}

// The roll-off of ITU-R BT.2390, which brings the peak down to 1. It is applied to the brightest channel, which keeps the hue.
float3 tone_map(float3 light, float peak) {
    float brightest = max(max(light.x, light.y), max(light.z, 1e-12f));
    float3 coded = encode_pq(triple(min(brightest, peak), 1.0f, peak));
    float level = coded.x / coded.z;
    float top = coded.y / coded.z;
    float knee = 1.5f * top - 0.5f;
    if (level <= knee) return light;
    float t = (level - knee) / (1.0f - knee);
    float rolled = coded.z * (mix(knee, top, t * t * (3.0f - 2.0f * t)) + t * (1.0f - t) * (1.0f - t) * (1.0f - knee));
    return light * (decode_pq(triple(rolled, 0.0f, 0.0f)).x / brightest);
}

// A dot product that skips the weights of zero, so that an infinity in one channel does not turn the others into NaN.
float weighted_sum(float3 weights, float3 light) { return dot(weights, up_to(fabs(weights), 0.0f, weights, light)); }

float3 convert_color(PARAMETERS parameters, float3 color) {
    float3 light = decode_curve(parameters, color);
    light = triple(weighted_sum(triple_at(parameters, MATRIX), light), weighted_sum(triple_at(parameters, MATRIX + 3), light),
                   weighted_sum(triple_at(parameters, MATRIX + 6), light));
    if (parameter(PEAK) > 0.0f) light = tone_map(light, parameter(PEAK));
    color = encode_curve(parameters, light);
    return parameter(CLIPS) > 0.0f ? clamp(color, 0.0f, 1.0f) : color;
}
