// The functions of GLSL that OpenCL C lacks, or has with another meaning. A translation gets only those that it uses. Each
// definition is one paragraph, and is made for one type: $T is that type, $E its scalar, $U its unsigned
// form, and $S the ending that tells its name from those for other types.

static $T glsl_fract$S($T x) { return x - floor(x); }

static $T glsl_mod$S($T x, $T y) { return x - y * floor(x / y); }

static $T glsl_mix$S($T x, $T y, $T a) { return x * (1 - a) + y * a; }

static $T glsl_smoothstep$S($T from, $T to, $T x) {
    $T t = clamp((x - from) / (to - from), ($E)0, ($E)1);
    return t * t * (3 - 2 * t);
}

static $T glsl_pow$S($T x, $T y) { return native_exp2(y * native_log2(x)); }

static $T glsl_wholePow$S($T x, int exponent) {
    $T product = x;
    for (int i = 1; i < exponent; i++) product *= x;
    return product;
}

static $E glsl_length$S($T v) { return sqrt(dot(v, v)); }

static $E glsl_distance$S($T a, $T b) { return glsl_length$S(a - b); }

static $T glsl_normalize$S($T v) { return v * rsqrt(dot(v, v)); }

static $T glsl_faceforward$S($T n, $T incident, $T reference) { return dot(reference, incident) < 0 ? n : -n; }

static $T glsl_reflect$S($T incident, $T n) { return incident - 2 * dot(n, incident) * n; }

static $T glsl_refract$S($T incident, $T n, $E eta) {
    $E cosine = dot(n, incident);
    $E k = 1 - eta * eta * (1 - cosine * cosine);
    return k < 0 ? ($T)(0) : eta * incident - (eta * cosine + sqrt(k)) * n;
}

static $T glsl_add$S($T a, $T b) { return as_$T(as_$U(a) + as_$U(b)); }

static $T glsl_subtract$S($T a, $T b) { return as_$T(as_$U(a) - as_$U(b)); }

static $T glsl_multiply$S($T a, $T b) { return as_$T(as_$U(a) * as_$U(b)); }

static $T glsl_modulo$S($T a, $T b) {
    $T remainder = a % b;
    return remainder != 0 && (remainder ^ b) < 0 ? remainder + b : remainder;
}

static $T glsl_abs$S($T x) { return as_$T(abs(x)); }

static $T glsl_sign$S($T x) { return clamp(x, ($E)-1, ($E)1); }

static $T glsl_findMSB$S($T x) { return 31 - clz(x); }

static $T glsl_findSignedMSB$S($T x) { return 31 - clz(x ^ (x >> 31)); }

static $T glsl_findLSB$S($T x) { return 31 - clz(x & -x); }

static $T glsl_bitfieldExtract$S($T x, $E offset, $E bits) {
    return bits == 0 ? ($T)(0) : as_$T(as_$U(x) << (32 - offset - bits)) >> (32 - bits);
}

static $T glsl_bitfieldInsert$S($T base, $T inserted, $E offset, $E bits) {
    uint mask = bits == 0 ? 0 : 0xffffffffu >> (32 - bits) << offset;
    return (base & ~mask) | ((inserted << offset) & mask);
}

static $T glsl_bitfieldReverse$S($T x) {
    x = ((x >> 1) & 0x55555555u) | ((x & 0x55555555u) << 1);
    x = ((x >> 2) & 0x33333333u) | ((x & 0x33333333u) << 2);
    x = ((x >> 4) & 0x0f0f0f0fu) | ((x & 0x0f0f0f0fu) << 4);
    x = ((x >> 8) & 0x00ff00ffu) | ((x & 0x00ff00ffu) << 8);
    return (x >> 16) | (x << 16);
}

static uint glsl_packUnorm4x8(float4 v) { return as_uint(convert_uchar4_sat_rte(v * 255)); }

static uint glsl_packSnorm4x8(float4 v) { return as_uint(convert_char4_rte(clamp(v, -1.0f, 1.0f) * 127)); }

static uint glsl_packUnorm2x16(float2 v) { return as_uint(convert_ushort2_sat_rte(v * 65535)); }

static uint glsl_packSnorm2x16(float2 v) { return as_uint(convert_short2_rte(clamp(v, -1.0f, 1.0f) * 32767)); }

static uint glsl_packHalf2x16(float2 v) {
    ushort halves[2] = {0, 0};
    vstore_half_rte(v.x, 0, (half *)halves);
    vstore_half_rte(v.y, 1, (half *)halves);
    return halves[0] | (uint)halves[1] << 16;
}

static float4 glsl_unpackUnorm4x8(uint bits) { return convert_float4(as_uchar4(bits)) / 255; }

static float4 glsl_unpackSnorm4x8(uint bits) { return fmax(convert_float4(as_char4(bits)) / 127, -1.0f); }

static float2 glsl_unpackUnorm2x16(uint bits) { return convert_float2(as_ushort2(bits)) / 65535; }

static float2 glsl_unpackSnorm2x16(uint bits) { return fmax(convert_float2(as_short2(bits)) / 32767, -1.0f); }

static float2 glsl_unpackHalf2x16(uint bits) {
    ushort halves[2] = {(ushort)bits, (ushort)(bits >> 16)};
    return (float2)(vload_half(0, (half *)halves), vload_half(1, (half *)halves));
}

static float glsl_toHalf(float x) { return glsl_unpackHalf2x16(glsl_packHalf2x16((float2)(x))).x; }

// Rounds to the floats of r11f_g11f_b10f, which are half floats without a sign and with fewer bits.
static float glsl_toSmallFloat(float x, uint droppedBits) {
    uint bits = glsl_packHalf2x16((float2)(clamp(x, 0.0f, 64512.0f))) & 0x7fff;
    return glsl_unpackHalf2x16((bits + (1u << droppedBits >> 1)) >> droppedBits << droppedBits).x;
}

static bool glsl_isInside(int2 p, int2 size) { return (uint)p.x < (uint)size.x && (uint)p.y < (uint)size.y; }

// A picture's first row is its top row, and a fragment shader counts rows from the bottom.
static float2 glsl_flip(float2 p) { return (float2)(p.x, 1 - p.y); }

static int2 glsl_flipRow(int2 p, int2 size) { return (int2)(p.x, size.y - 1 - p.y); }

// A GPU filters with weights in steps of 1/256, so a read at a pixel's centre gives exactly that pixel. Shaders rely on that.
static float4 glsl_texture(read_only image2d_t image, sampler_t sampler, float2 p) {
#ifdef KERNELSCOPE_CPU
    float2 size = convert_float2(get_image_dim(image));
    float2 at = p * size;
    if (at.x >= 0 && at.x < size.x && at.y >= 0 && at.y < size.y) {
        int2 pixel = (int2)((int)at.x, (int)at.y);
        float2 off = at - 0.5f - convert_float2(pixel);
        if (off.x * off.x < 0x1p-18f && off.y * off.y < 0x1p-18f) return read_imagef(image, pixel);
    }
#endif
    return read_imagef(image, sampler, p);
}

static float4 glsl_texelFetch(read_only image2d_t image, int2 size, int2 p) {
    return glsl_isInside(p, size) ? read_imagef(image, p) : (float4)(0);
}

// Returns one channel of the four pixels that linear filtering would blend. The sampler decides what lies beyond an edge.
static float4 glsl_textureGather(read_only image2d_t image, sampler_t sampler, int2 size, float2 p, int channel, float up) {
    float2 scale = convert_float2(size);
    float2 corner = floor(p * scale - 0.5f) + 0.5f;
    float gathered[4];
    for (int i = 0; i < 4; i++) {
        float2 at = (corner + (float2)(i == 1 || i == 2 ? 1.0f : 0.0f, i < 2 ? 1.0f : 0.0f)) / scale;
        float4 pixel = read_imagef(image, sampler, up != 0 ? glsl_flip(at) : at);
        gathered[i] = channel == 0 ? pixel.x : channel == 1 ? pixel.y : channel == 2 ? pixel.z : pixel.w;
    }
    return (float4)(gathered[0], gathered[1], gathered[2], gathered[3]);
}

// Returns the weight of each corner of a triangle at a point of the screen. A weight is negative if the point is outside.
static float3 glsl_triangleWeights(float4 a, float4 b, float4 c, float2 p) {
    float3 ray = (float3)(p, 1);
    float3 weights = (float3)(dot(cross(b.xyw, c.xyw), ray), dot(cross(c.xyw, a.xyw), ray), dot(cross(a.xyw, b.xyw), ray));
    float sum = weights.x + weights.y + weights.z;
    if (sum == 0) return (float3)(-1);
    weights /= sum;
    float4 position = a * weights.x + b * weights.y + c * weights.z;
    return fabs(position.z) <= position.w ? weights : (float3)(-1);
}

// Returns the weight of each corner of a strip of two triangles, or zeros if neither triangle covers the point.
static float4 glsl_quadWeights(float4 a, float4 b, float4 c, float4 d, float2 p) {
    float3 second = glsl_triangleWeights(b, c, d, p);
    if (all(second >= 0)) return (float4)(0, second);
    float3 first = glsl_triangleWeights(a, b, c, p);
    return all(first >= -1e-6f) ? (float4)(first, 0) : (float4)(0);
}

// Returns the derivatives of a value along x and then y. In the runs for the neighbours it only records the value.
static float8 glsl_derivatives(glsl_quad *quad, int site, float4 value) {
    int run = quad->run;
    int turn = quad->sites[site].turns[run]++;
    if (turn >= GLSL_TURNS) return (float8)(NAN);
    if (run < 2) {
        quad->sites[site].values[run][turn] = value;
        return (float8)(1);
    }
    float4 dx = turn < quad->sites[site].turns[0] ? (quad->sites[site].values[0][turn] - value) * quad->toward.x : (float4)(0);
    float4 dy = turn < quad->sites[site].turns[1] ? (quad->sites[site].values[1][turn] - value) * quad->toward.y : (float4)(0);
    return (float8)(dx, dy);
}

static float4 glsl_dFdx(glsl_quad *quad, int site, float4 value) { return glsl_derivatives(quad, site, value).lo; }

static float4 glsl_dFdy(glsl_quad *quad, int site, float4 value) { return glsl_derivatives(quad, site, value).hi; }

static float4 glsl_fwidth(glsl_quad *quad, int site, float4 value) {
    float8 both = glsl_derivatives(quad, site, value);
    return fabs(both.lo) + fabs(both.hi);
}

// GLSL's subgroups all have one size, even if the last of them has fewer invocations.
static uint glsl_subgroupSize(void) {
#ifdef SUBGROUP_NATIVE
    return get_max_sub_group_size();
#else
    return 32;
#endif
}

// Returns a mask with a bit for each lane below a limit.
static uint4 glsl_lanesBelow(uint limit) {
    uint4 count = min(sub_sat((uint4)(limit), (uint4)(0, 32, 64, 96)), (uint4)(32));
    return select((uint4)(0xffffffffu) >> (32 - count), (uint4)(0), count == 0);
}

static uint glsl_countLanes(uint4 mask, uint limit) {
    uint4 counts = popcount(mask & glsl_lanesBelow(limit));
    return counts.x + counts.y + counts.z + counts.w;
}

static uint glsl_findLane(uint4 mask, bool highest) {
    uint found = 0;
    for (uint i = 0; i < glsl_subgroupSize(); i++) {
        uint lane = highest ? i : glsl_subgroupSize() - 1 - i;
        if (glsl_countLanes(mask, lane + 1) > glsl_countLanes(mask, lane)) found = lane;
    }
    return found;
}

static __attribute__((always_inline)) $T glsl_subgroupShuffle$S(subgroup_t team, $T x, uint lane) {
    return subgroup_shuffle(team, x, min(lane, subgroup_size() - 1));
}
