#version 430 core

// Copies a picture to or from the format that a user's shader declares. The macros come from render/convert.go.
layout(local_size_x = 32, local_size_y = 8) in;
layout(binding = 0) uniform SOURCE source;
layout(binding = 0) writeonly uniform TARGET target;
// These describe the format that holds integers. x and y: its lowest and highest value; z: the alpha of an opaque pixel,
// or 0 if it has no alpha; w: the value of white.
uniform vec4 limits;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    vec4 c = vec4(texelFetch(source, min(p, textureSize(source, 0) - 1), 0));
    if (FROM_INTEGER) c = vec4(c.rgb / limits.w, limits.z > 0.0 ? c.a / limits.z : 1.0);
    if (TO_INTEGER) c = clamp(roundEven(c * limits.wwwz), limits.x, limits.y);
    imageStore(target, p, TEXEL(c));
}
