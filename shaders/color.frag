#version 330 core

// Converts a picture's colours. convert_color comes from package colorspace.
uniform sampler2D picture;
uniform samplerBuffer conversion;
uniform vec4 shown; // x is whether the result is for the screen
out vec4 color;

bvec4 nans(vec4 c);
bvec4 infinities(vec4 c);

void main() {
    vec4 c = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
    color = any(nans(c)) || any(infinities(c)) ? c : vec4(convert_color(conversion, c.rgb), c.a);
    // The view can mark negative values, but should not mark a colour that is merely outside the screen's gamut.
    if (shown.x > 0.0 && all(greaterThanEqual(c.rgb, vec3(0.0)))) {
        color.rgb = mix(color.rgb, vec3(0.0), lessThan(color.rgb, vec3(0.0)));
    }
}
