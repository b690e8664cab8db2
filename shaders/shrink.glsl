// Shades a picture that is drawn smaller than its own size. A shared texture has no mipmaps, so each target pixel
// averages a grid of bilinear taps.
uniform vec4 taps; // x is the number of taps along each side, and y is its reciprocal

vec4 shade(vec2 at) {
    vec2 corner = place.xy * (at - 0.5) + place.zw;
    vec4 sum = vec4(0.0);
    for (float y = 0.5; y < taps.x; y++) {
        for (float x = 0.5; x < taps.x; x++) {
            vec4 c = textureLod(picture, corner + place.xy * taps.y * vec2(x, y), 1.0); // a level above 0 selects the minifying filter
            sum += vec4(c.rgb * c.a, c.a);
        }
    }
    sum *= taps.y * taps.y;
    return vec4(sum.rgb + (1.0 - sum.a) * checker(at), 1.0);
}
