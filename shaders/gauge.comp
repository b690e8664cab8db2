#version 430 core

// Statistics of a region, or of its difference from a reference. Each group leaves a Part, and the host adds those up.
layout(local_size_x = 128) in;
const uint lanes = 128, bins = 256;

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform sampler2D reference;
uniform vec4 region;  // left, top, width and height
uniform vec4 range;   // the histogram's low end, and its bins a unit
uniform vec4 compare; // whether to, the way for gap, and the gap that counts as none

struct Part { vec4 low, high, sum, squares; uint counts[20]; }; // finite, NaN, infinite, negative; non-zero and translucent pixels
layout(std430, binding = 0) buffer Results { vec4 shift; uint histogram[4 * bins]; Part parts[]; };

shared uint tally[4 * bins], counts[20];
shared vec4 lows[lanes], highs[lanes], sums[lanes], squares[lanes];

bvec4 nans(vec4 c);
bvec4 infinities(vec4 c);
vec4 gap(vec4 a, vec4 b, float way);

vec4 value(ivec2 p, out bool opaque) {
    p += ivec2(region.xy);
    vec4 a = texelFetch(picture, p, 0), b = compare.x > 0.0 ? texelFetch(reference, p, 0) : a;
    opaque = a.a == 1.0 && b.a == 1.0;
    if (compare.x == 0.0) return a;
    vec4 d = gap(a, b, compare.y);
    return mix(d, vec4(0.0), lessThanEqual(d, compare.zzzz));
}

bvec4 finites(vec4 c) { return equal(uvec4(nans(c)) + uvec4(infinities(c)), uvec4(0)); }

void main() {
    uint lane = gl_LocalInvocationIndex, width = uint(region.z), pixels = width * uint(region.w);
    for (uint i = lane; i < 4 * bins; i += lanes) tally[i] = 0;
    if (lane < 20) counts[lane] = 0;
    barrier();

    bool opaque;
    vec4 middle = value(ivec2(region.zw) / 2, opaque);
    middle = mix(vec4(0.0), middle, finites(middle));
    vec4 low = vec4(uintBitsToFloat(0x7f800000u)), high = -low, sum = vec4(0.0), square = sum;
    uvec4 seen[5] = uvec4[5](uvec4(0), uvec4(0), uvec4(0), uvec4(0), uvec4(0));
    for (uint i = gl_GlobalInvocationID.x; i < pixels; i += lanes * gl_NumWorkGroups.x) {
        vec4 c = value(ivec2(i % width, i / width), opaque);
        bvec4 finite = finites(c);
        vec4 off = mix(vec4(0.0), c - middle, finite);
        low = mix(low, min(low, c), finite);
        high = mix(high, max(high, c), finite);
        sum += off;
        square += off * off;
        seen[0] += uvec4(finite);
        seen[1] += uvec4(nans(c));
        seen[2] += uvec4(infinities(c));
        seen[3] += uvec4(finite) * uvec4(lessThan(c, vec4(0.0)));
        seen[4].xy += uvec2(!all(finite) || c != vec4(0.0), !opaque);
        uvec4 bin = uvec4(clamp((c - range.x) * range.y, 0.0, float(bins - 1)));
        for (uint k = 0; k < 4; k++) if (finite[k]) atomicAdd(tally[k * bins + bin[k]], 1);
    }
    for (uint i = 0; i < 20; i++) atomicAdd(counts[i], seen[i / 4][i % 4]);
    lows[lane] = low, highs[lane] = high, sums[lane] = sum, squares[lane] = square;
    barrier();

    for (uint i = lane; i < 4 * bins; i += lanes) if (tally[i] > 0) atomicAdd(histogram[i], tally[i]);
    if (lane > 0) return;
    for (uint i = 1; i < lanes; i++) low = min(low, lows[i]), high = max(high, highs[i]), sum += sums[i], square += squares[i];
    parts[gl_WorkGroupID.x] = Part(low, high, sum, square, counts);
    shift = middle;
}
