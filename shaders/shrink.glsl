// A picture below its own size. A shared texture has no mipmaps, so a pixel averages a grid of bilinear taps.
uniform vec4 taps; // x is how many a side, y its reciprocal

vec4 shade(vec2 at) {
    vec2 corner = place.xy * (at - 0.5) + place.zw;
    vec4 sum = vec4(0.0);
    for (float y = 0.5; y < taps.x; y++) {
        for (float x = 0.5; x < taps.x; x++) {
            vec4 c = textureLod(picture, corner + place.xy * taps.y * vec2(x, y), 1.0); // above 0 selects the minifying filter
            sum += vec4(c.rgb * c.a, c.a);
        }
    }
    sum *= taps.y * taps.y;
    return vec4(sum.rgb + (1.0 - sum.a) * checker(at), 1.0);
}
