#version 330 core

uniform sampler2D picture;
uniform vec4 place; // the picture's top left corner in target pixels, and picture pixels per target pixel
uniform vec4 rows;  // x + y * gl_FragCoord.y is the distance from the target's top
out vec4 color;

vec4 premultiplied(vec4 c) { return vec4(c.rgb * c.a, c.a); }

void main() {
    vec2 at = vec2(gl_FragCoord.x, rows.x + rows.y * gl_FragCoord.y) - place.xy;
    vec2 texel = at * place.z;
    ivec2 size = textureSize(picture, 0);
    vec4 c;
    if (place.z <= 1.0) {
        c = premultiplied(clamp(texelFetch(picture, clamp(ivec2(texel), ivec2(0), size - 1), 0), 0.0, 1.0));
    } else {
        // A shared texture has no mipmaps, so a shrunken pixel averages a grid of bilinear taps.
        int taps = min(int(ceil(0.5 * place.z)), 4);
        c = vec4(0.0);
        for (int y = 0; y < taps; y++)
            for (int x = 0; x < taps; x++)
                c += premultiplied(clamp(textureLod(picture, (texel + place.z * ((vec2(x, y) + 0.5) / taps - 0.5)) / size, 0.0), 0.0, 1.0));
        c /= taps * taps;
    }
    ivec2 square = ivec2(at) >> 3;
    float checker = ((square.x ^ square.y) & 1) == 0 ? 0.4 : 0.6;
    color = vec4(c.rgb + (1.0 - c.a) * checker, 1.0);
}
