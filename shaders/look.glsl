// Shades a picture as the inspector shows it. Software GL pays for every branch, so macros select the costly ones:
//
//   SHRUNK      the picture is drawn smaller than its own size
//   DIFFERENCE  the difference from a reference is shown
//   LINEAR      the values are linear light
//   RANGED      a range of values is mapped to 0 to 1, or an offset is added
//   ADJUSTED    exposure, a tone curve or gamma is applied
//   MAPPED      one channel is shown, or a colour map
//   HATCHED     a pixel without a value is drawn as stripes
uniform sampler2D reference;
uniform vec4 taps;    // x is the number of taps along each side, and y is its reciprocal
uniform vec4 range;   // x: the value that is shown as 0; y: the factor for the distance from it; z: the offset
uniform vec4 adjust;  // x: the exposure's factor; y: 1 / gamma; z: the number of the tone curve
uniform vec4 shown;   // x: mark NaN and infinity; y: mark negatives; z: show alpha; w: the number of the colour map
uniform vec4 weights; // the weights of the channels, or zeros to show colour
uniform vec4 compare; // x: the gain; y: recode for abs_difference

const vec3 nan_mark = vec3(1.0, 0.0, 1.0);
const vec3 infinity_mark = vec3(1.0, 1.0, 0.0);
const vec3 negative_mark = vec3(0.0, 0.4, 1.0);
const float false_colour_map = 1.0, heat_map = 2.0, signed_map = 3.0;

// Returns the picture's value, or its difference from the reference, at a texture coordinate.
vec4 value(vec2 uv, float level) {
    vec4 c = textureLod(picture, uv, level);
#ifdef DIFFERENCE
    c = abs_difference(c, textureLod(reference, uv, level), compare.y);
    c = vec4(compare.x * (weights.a > 0.0 ? c.aaa : max(c.rgb, c.a)), 1.0);
#endif
    return c;
}

// Returns the value for a target pixel, averaged over that pixel's area if the picture is shrunk.
vec4 gather(vec2 at) {
    vec2 centre = place.xy * at + place.zw;
#ifdef SHRUNK
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (float y = 0.5; y < taps.x; y++) {
        for (float x = 0.5; x < taps.x; x++) {
            vec4 c = value(centre + place.xy * (taps.y * vec2(x, y) - 0.5), 1.0); // a level above 0 selects the minifying filter
            float weight = shown.z > 0.0 ? clamp(c.a, 1e-6, 1.0) : 1.0;
            sum += vec4(c.rgb * weight, c.a);
            total += weight;
        }
    }
    sum /= vec4(vec3(total), taps.x * taps.x);

    // Filtering turns infinity into NaN too, so look at the unfiltered pixels to tell the two apart.
    float side = any(nans(sum)) ? 2.0 * taps.x + 2.0 : 0.0;
    bool met_nan = false;
    for (float y = 0.5; y < side; y++) {
        for (float x = 0.5; x < side; x++) {
            vec4 c = value(centre + place.xy * 2.0 * (vec2(x, y) / side - 0.5), 0.0);
            if (!met_nan && (any(nans(c)) || any(infinities(c)))) sum = c;
            met_nan = met_nan || any(nans(c));
        }
    }
    return sum;
#else
    return value(centre, 0.0);
#endif
}

// Is like gather, but leaves out the pixels that have no value. coverage is the share of the pixels that have one.
// It fetches single pixels, because filtering would lose the bits that mark them.
vec4 gather_valued(vec2 at, out float coverage) {
#ifdef SHRUNK
    float side = 2.0 * taps.x;
#else
    const float side = 1.0;
#endif
    ivec2 size = textureSize(picture, 0);
    vec4 sum = vec4(0.0);
    float count = 0.0;
    for (float y = 0.5; y < side; y++) {
        for (float x = 0.5; x < side; x++) {
            vec2 uv = place.xy * (at + (vec2(x, y) / side - 0.5)) + place.zw;
            vec4 c = texelFetch(picture, clamp(ivec2(uv * vec2(size)), ivec2(0), size - 1), 0);
            if (!has_no_value(c)) {
                sum += c / (side * side);
                count++;
            }
        }
    }
    coverage = count / (side * side);
    return count > 0.0 ? sum / coverage : vec4(0.0);
}

// Returns the grey of the diagonal stripes, which keep their width at any zoom.
float hatching(vec2 at) { return ((int(at.x) - int(at.y)) & 7) < 2 ? 0.42 : 0.22; }

// Maps 0 to 1 from blue through green and yellow to red. Values below 0 are black, and values above 1 are white.
vec3 false_colour(float v) {
    vec3 ramp = clamp(1.5 - abs(4.0 * v - vec3(3.0, 2.0, 1.0)), 0.0, 1.0);
    return v < 0.0 ? vec3(0.0) : v > 1.0 ? vec3(1.0) : ramp;
}

// Maps 0 to 1 from black through purple and orange to pale yellow, so that brightness rises all the way.
vec3 heat_colour(float v) {
    vec3 c = vec3(0.0, 0.0, 0.02);
    c = mix(c, vec3(0.34, 0.06, 0.43), clamp(4.0 * v, 0.0, 1.0));
    c = mix(c, vec3(0.74, 0.22, 0.33), clamp(4.0 * v - 1.0, 0.0, 1.0));
    c = mix(c, vec3(0.98, 0.56, 0.04), clamp(4.0 * v - 2.0, 0.0, 1.0));
    return mix(c, vec3(0.99, 1.0, 0.64), clamp(4.0 * v - 3.0, 0.0, 1.0));
}

// Maps -1 to 1 from blue through white to red.
vec3 signed_colour(float v) {
    return mix(vec3(1.0), v < 0.0 ? vec3(0.1, 0.25, 0.75) : vec3(0.75, 0.05, 0.1), min(abs(v), 1.0));
}

vec3 tone_map(vec3 c) {
    c = max(c, 0.0);
    if (adjust.z == 1.0) return c / (1.0 + c);
    if (adjust.z == 2.0) return c * (2.51 * c + 0.03) / (c * (2.43 * c + 0.59) + 0.14); // Narkowicz's fit to ACES
    return c;
}

vec4 shade(vec2 at) {
#ifdef HATCHED
    float coverage;
    vec4 c = gather_valued(at, coverage);
#else
    vec4 c = gather(at);
#endif
    bool is_alpha = false; // the value is alpha, to which no transfer function or tone curve applies
#ifdef MAPPED
    if (weights != vec4(0.0)) {
#ifndef DIFFERENCE
        is_alpha = weights.a > 0.0;
        c = vec4(vec3(dot(mix(vec4(0.0), c, greaterThan(weights, vec4(0.0))), weights)), 1.0);
#else
        c = vec4(vec3(weights.a > 0.0 ? c.r : dot(c.rgb, weights.rgb)), 1.0);
#endif
    }
#endif

    bool nan = any(nans(c));
    bool infinite = any(infinities(c));
    bool negative = any(lessThan(c, vec4(0.0)));
    c = mix(c, vec4(0.0), nans(c));
#ifdef RANGED
    c.rgb = (c.rgb - range.x) * range.y + range.z;
#endif
    c = clamp(c, -1e18, 1e18);

    vec3 rgb = c.rgb;
#if defined(ADJUSTED) && defined(LINEAR)
    rgb = is_alpha ? rgb * adjust.x : linear_to_srgb(tone_map(rgb * adjust.x));
#elif defined(ADJUSTED)
    rgb = is_alpha ? rgb * adjust.x : linear_to_srgb(tone_map(srgb_to_linear(clamp(rgb, -1e6, 1e6)) * adjust.x));
#elif defined(LINEAR)
    if (!is_alpha) rgb = linear_to_srgb(rgb);
#endif
#ifdef ADJUSTED
    rgb = pow(max(rgb, 0.0), vec3(adjust.y));
#endif
#ifdef MAPPED
    if (shown.w == false_colour_map) rgb = false_colour(c.r < 0.0 ? -1.0 : rgb.r);

    // These two maps are even in the values themselves, so they take no transfer function and no tone curve.
    float level = c.r;
#ifdef ADJUSTED
    level = sign(level) * pow(abs(level) * adjust.x, adjust.y);
#endif
    if (shown.w == heat_map) rgb = heat_colour(level);
    if (shown.w == signed_map) rgb = signed_colour(level);
#endif

    rgb = clamp(rgb, 0.0, 1.0);
    if (shown.z > 0.0 && c.a < 1.0) rgb = mix(vec3(checker(at)), rgb, max(c.a, 0.0));
    if (shown.y > 0.0 && negative) rgb = negative_mark;
    if (shown.x > 0.0 && (nan || infinite)) rgb = nan ? nan_mark : infinity_mark;
#ifdef HATCHED
    if (coverage < 1.0 && !nan && !infinite) rgb = mix(vec3(hatching(at)), rgb, coverage);
#endif
    return vec4(rgb, 1.0);
}
