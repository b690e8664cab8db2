// Shades a picture that is drawn at its own size or larger. An opaque pixel costs one fetch and one comparison.
vec4 shade(vec2 at) {
    vec4 c = textureLod(picture, place.xy * at + place.zw, 0.0);
    if (c.a < 1.0) c.rgb = mix(vec3(checker(at)), c.rgb, c.a);
    return vec4(c.rgb, 1.0);
}
