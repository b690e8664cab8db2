// Declarations shared by every shader that draws a picture.
uniform sampler2D picture;
uniform vec4 place; // the texture coordinate is place.xy * the target pixel's centre + place.zw

// Returns the grey of the chequerboard that shows through transparent pixels.
float checker(vec2 at) {
    ivec2 square = ivec2(at) >> 3;
    return ((square.x ^ square.y) & 1) == 0 ? 0.4 : 0.6;
}
