// Functions on pixel values, shared by the view and the statistics.

// The sRGB transfer function and its inverse. Both keep the sign of a negative value.
vec3 srgb_to_linear(vec3 c) {
    vec3 v = abs(c);
    return sign(c) * mix(pow((v + 0.055) / 1.055, vec3(2.4)), v / 12.92, lessThanEqual(v, vec3(0.04045)));
}

vec3 linear_to_srgb(vec3 c) {
    vec3 v = abs(c);
    return sign(c) * mix(1.055 * pow(v, vec3(1.0 / 2.4)) - 0.055, v * 12.92, lessThanEqual(v, vec3(0.0031308)));
}

// These test the bits, because a driver may assume that isnan is always false.
bvec4 nans(vec4 c) { return greaterThan(floatBitsToUint(c) & 0x7fffffffu, uvec4(0x7f800000u)); }
bvec4 infinities(vec4 c) { return equal(floatBitsToUint(c) & 0x7fffffffu, uvec4(0x7f800000u)); }

// Reports whether a pixel holds pixel.NoValue. The bits are pixel.NoValueBits.
bool has_no_value(vec4 c) { return floatBitsToUint(c.r) == 0x7fc5ca1eu; }

// Returns the absolute difference between a and b. First b is decoded from sRGB if recode is 1, or encoded if it is -1.
// Two NaNs count as equal, and a NaN differs infinitely from a number.
vec4 abs_difference(vec4 a, vec4 b, float recode) {
    bvec4 b_is_nan = nans(b);
    if (recode != 0.0) b.rgb = recode > 0.0 ? srgb_to_linear(b.rgb) : linear_to_srgb(b.rgb);
    vec4 d = mix(abs(a - b), vec4(0.0), equal(floatBitsToUint(a), floatBitsToUint(b)));

    uvec4 nan_count = uvec4(nans(a)) + uvec4(b_is_nan);
    d = mix(d, vec4(uintBitsToFloat(0x7f800000u)), equal(nan_count, uvec4(1)));
    return mix(d, vec4(0.0), equal(nan_count, uvec4(2)));
}
