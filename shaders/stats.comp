#version 430 core

// Computes the statistics of a region, or of its difference from a reference. Each work-group writes one Part, and the
// host adds the parts up. The layout of Results must match statsResults in render/stats.go.
layout(local_size_x = 128) in;
const uint lanes = 128, bins = 256;

layout(binding = 0) uniform sampler2D picture;
layout(binding = 1) uniform sampler2D reference;
uniform vec4 region;  // left, top, width and height
uniform vec4 range;   // x: the low end of the histogram; y: its bins per unit
uniform vec4 compare; // x: whether to compare; y: recode for abs_difference; z: the largest difference that counts as none

struct Part {
    vec4 low, high, sum, squares;
    // The finite, NaN, infinite and negative values, each by channel; then the pixels that are non-zero, that are
    // translucent, and that have no value.
    uint counts[20];
};

layout(std430, binding = 0) buffer Results {
    vec4 shift; // subtracted from every value before summing, which keeps the sums precise
    uint histogram[4 * bins];
    Part parts[];
};

shared uint group_histogram[4 * bins], counts[20];
shared vec4 lows[lanes], highs[lanes], sums[lanes], squares[lanes];

bvec4 nans(vec4 c);
bvec4 infinities(vec4 c);
bool has_no_value(vec4 c);
vec4 abs_difference(vec4 a, vec4 b, float recode);

// Returns the value to measure at a pixel of the region.
vec4 value(ivec2 p, out bool opaque) {
    p += ivec2(region.xy);
    vec4 a = texelFetch(picture, p, 0);
    vec4 b = compare.x > 0.0 ? texelFetch(reference, p, 0) : a;
    opaque = a.a == 1.0 && b.a == 1.0;
    if (compare.x == 0.0) return a;
    vec4 d = abs_difference(a, b, compare.y);
    return mix(d, vec4(0.0), lessThanEqual(d, compare.zzzz));
}

bvec4 finites(vec4 c) { return equal(uvec4(nans(c)) + uvec4(infinities(c)), uvec4(0)); }

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint width = uint(region.z);
    uint pixels = width * uint(region.w);
    for (uint i = lane; i < 4 * bins; i += lanes) group_histogram[i] = 0;
    if (lane < 20) counts[lane] = 0;
    barrier();

    // Each lane measures its share of the pixels.
    bool opaque;
    vec4 middle = value(ivec2(region.zw) / 2, opaque);
    middle = mix(vec4(0.0), middle, finites(middle));
    vec4 low = vec4(uintBitsToFloat(0x7f800000u)); // infinity
    vec4 high = -low;
    vec4 sum = vec4(0.0);
    vec4 square = vec4(0.0);
    uvec4 seen[5] = uvec4[5](uvec4(0), uvec4(0), uvec4(0), uvec4(0), uvec4(0));
    for (uint i = gl_GlobalInvocationID.x; i < pixels; i += lanes * gl_NumWorkGroups.x) {
        vec4 c = value(ivec2(i % width, i / width), opaque);
        if (has_no_value(c)) {
            seen[4].z++;
            continue;
        }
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
        for (uint k = 0; k < 4; k++) {
            if (finite[k]) atomicAdd(group_histogram[k * bins + bin[k]], 1);
        }
    }
    for (uint i = 0; i < 20; i++) atomicAdd(counts[i], seen[i / 4][i % 4]);
    lows[lane] = low;
    highs[lane] = high;
    sums[lane] = sum;
    squares[lane] = square;
    barrier();

    // All lanes add the work-group's histogram to the total, and then lane 0 combines the rest.
    for (uint i = lane; i < 4 * bins; i += lanes) {
        if (group_histogram[i] > 0) atomicAdd(histogram[i], group_histogram[i]);
    }
    if (lane > 0) return;
    for (uint i = 1; i < lanes; i++) {
        low = min(low, lows[i]);
        high = max(high, highs[i]);
        sum += sums[i];
        square += squares[i];
    }
    parts[gl_WorkGroupID.x] = Part(low, high, sum, square, counts);
    shift = middle;
}
