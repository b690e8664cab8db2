uniform sampler2D picture;
uniform vec4 place; // xy * a target pixel's centre + zw is the texture coordinate

// What shows through a transparent pixel.
float checker(vec2 at) {
    ivec2 square = ivec2(at) >> 3;
    return ((square.x ^ square.y) & 1) == 0 ? 0.4 : 0.6;
}
