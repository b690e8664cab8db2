// What the view and the gauge share.
vec3 decoded(vec3 c) {
    vec3 v = abs(c);
    return sign(c) * mix(pow((v + 0.055) / 1.055, vec3(2.4)), v / 12.92, lessThanEqual(v, vec3(0.04045)));
}

vec3 encoded(vec3 c) {
    vec3 v = abs(c);
    return sign(c) * mix(1.055 * pow(v, vec3(1.0 / 2.4)) - 0.055, v * 12.92, lessThanEqual(v, vec3(0.0031308)));
}

// By their bits, since a driver may assume that isnan is false.
bvec4 nans(vec4 c) { return greaterThan(floatBitsToUint(c) & 0x7fffffffu, uvec4(0x7f800000u)); }
bvec4 infinities(vec4 c) { return equal(floatBitsToUint(c) & 0x7fffffffu, uvec4(0x7f800000u)); }

// The distance from b, which is first decoded if way is 1, or encoded if it is -1. Two NaNs are equal.
vec4 gap(vec4 a, vec4 b, float way) {
    bvec4 lost = nans(b);
    if (way != 0.0) b.rgb = way > 0.0 ? decoded(b.rgb) : encoded(b.rgb);
    vec4 d = mix(abs(a - b), vec4(0.0), equal(floatBitsToUint(a), floatBitsToUint(b)));
    uvec4 count = uvec4(nans(a)) + uvec4(lost);
    return mix(mix(d, vec4(uintBitsToFloat(0x7f800000u)), equal(count, uvec4(1))), vec4(0.0), equal(count, uvec4(2)));
}
