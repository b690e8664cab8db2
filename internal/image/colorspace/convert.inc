// A colour conversion: decode the source's curve, change the primaries, tone map, and encode by the target's curve.
// The text builds as OpenCL C, for kernels and files, and as GLSL, for the window, so that both give the same colours.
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

// Where Conversion.Parameters puts each number. A curve takes three: its kind, its gamma, and where its table starts.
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

// Light is counted in diffuse whites of 203 cd/m². PQ ends at 10000 cd/m², and HLG's reference display at 1000.
#define PQ_PEAK (10000.0f / 203.0f)
#define HLG_PEAK (1000.0f / 203.0f)

// The curves below take values that are not negative.
float3 raised(float3 v, float exponent) { return up_to(v, 0.0f, v, exp2(exponent * log2(v))); }

float3 decode_srgb(float3 v) { return up_to(v, 0.04045f, v / 12.92f, raised((v + 0.055f) / 1.055f, 2.4f)); }

float3 encode_srgb(float3 v) { return up_to(v, 0.0031308f, v * 12.92f, 1.055f * raised(v, 1.0f / 2.4f) - 0.055f); }

// SMPTE ST 2084. The curve has a pole just below 2, so past 1 the light rises in proportion to the value.
float3 decode_pq(float3 v) {
    float3 root = raised(min(v, 1.0f), 1.0f / 78.84375f);
    return PQ_PEAK * max(v, 1.0f) * raised(max(root - 0.8359375f, 0.0f) / (18.8515625f - 18.6875f * root), 1.0f / 0.1593017578125f);
}

float3 encode_pq(float3 v) {
    float3 share = v / PQ_PEAK;
    float3 root = raised(min(share, 1.0f), 0.1593017578125f);
    return max(share, 1.0f) * raised((0.8359375f + 18.8515625f * root) / (1.0f + 18.6875f * root), 78.84375f);
}

// ITU-R BT.2100. HLG holds the scene's light, which the display raises to the power 1.2 by its luminance.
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

// A table's last step goes on past white.
float decode_table(PARAMETERS parameters, int table, float value) {
    float place = value * to_float(TABLE_SIZE - 1);
    int below = clamp(to_int(min(place, to_float(TABLE_SIZE))), 0, TABLE_SIZE - 2);
    float low = parameter(table + below);
    return low + (place - to_float(below)) * (parameter(table + below + 1) - low);
}

// This searches the table that decodes, so that the two undo each other.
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

float3 along_red(PARAMETERS parameters, int at, float share) { return mix(triple_at(parameters, at), triple_at(parameters, at + 3), share); }

float3 through_grid(PARAMETERS parameters, int grid, float3 v) {
    const int row = 3 * GRID_SIZE, plane = row * GRID_SIZE;
    float3 place = clamp(v, 0.0f, 1.0f) * to_float(GRID_SIZE - 1);
    float3 corner = min(floor(place), to_float(GRID_SIZE - 2));
    float3 share = place - corner;
    int at = grid + clamp(3 * to_int(corner.x) + row * to_int(corner.y) + plane * to_int(corner.z), 0, (GRID_SIZE - 2) * (3 + row + plane));
    float3 front = mix(along_red(parameters, at, share.x), along_red(parameters, at + row, share.x), share.y);
    float3 back = mix(along_red(parameters, at + plane, share.x), along_red(parameters, at + plane + row, share.x), share.y);
    return mix(front, back, share.z);
}

// A negative value goes through a curve by its size, and keeps its sign.
float3 with_sign_of(float3 v, float3 size) { return up_to(-v, 0.0f, size, -size); }

float3 decode_curve(PARAMETERS parameters, float3 color) {
    int kind = to_int(parameter(SOURCE_CURVE));
    int table = to_int(parameter(SOURCE_CURVE + 2));
    if (kind == CURVE_GRID) color = through_grid(parameters, table, color);
    float3 v = fabs(color);
    if (kind == CURVE_SRGB || kind == CURVE_GRID) v = decode_srgb(v);
    if (kind == CURVE_POWER) v = raised(v, parameter(SOURCE_CURVE + 1));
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
    if (kind == CURVE_POWER) v = raised(v, 1.0f / parameter(TARGET_CURVE + 1));
    if (kind == CURVE_PQ) v = encode_pq(v);
    if (kind == CURVE_HLG) v = encode_hlg(v);
    if (kind == CURVE_TABLE) {
        v = triple(encode_table(parameters, table, v.x), encode_table(parameters, table + TABLE_SIZE, v.y),
                   encode_table(parameters, table + 2 * TABLE_SIZE, v.z));
    }
    v = with_sign_of(light, v);
    return kind == CURVE_GRID ? through_grid(parameters, table, v) : v;
}

// The roll-off of ITU-R BT.2390, which brings the peak down to 1. It is applied to the brightest channel, which keeps the hue.
float3 tone_mapped(float3 light, float peak) {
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

// A zero in the matrix must not make NaN of an infinity in another channel.
float weighed(float3 weights, float3 light) { return dot(weights, up_to(fabs(weights), 0.0f, weights, light)); }

float3 convert_color(PARAMETERS parameters, float3 color) {
    float3 light = decode_curve(parameters, color);
    light = triple(weighed(triple_at(parameters, MATRIX), light), weighed(triple_at(parameters, MATRIX + 3), light),
                   weighed(triple_at(parameters, MATRIX + 6), light));
    if (parameter(PEAK) > 0.0f) light = tone_mapped(light, parameter(PEAK));
    color = encode_curve(parameters, light);
    return parameter(CLIPS) > 0.0f ? clamp(color, 0.0f, 1.0f) : color;
}
