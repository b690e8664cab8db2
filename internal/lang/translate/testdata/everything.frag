#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
layout(location = 1) out float depth;
layout(binding = 0) uniform sampler2D src;
layout(binding = 1) uniform utexture2D numbers;
layout(binding = 2) uniform sampler how;
layout(binding = 3) uniform Settings { mat3x2 warp; float cut; };
const float weights[3] = float[](0.25, 0.5, 0.25);

vec4 blurred(sampler2D picture, vec2 at) {
    vec4 sum = textureGather(picture, at, 1) + textureProj(picture, vec3(at, 2));
    int i = 0;
    do {
        if (sum.a < cut) discard;
        sum += weights[i] * textureOffset(picture, at, ivec2(1, 0));
    } while (++i < 3);
    return sum;
}

void main() {
    vec2 at = warp * vec3(uv, 1);
    colour = at.x > 0 || at.y > 1 ? blurred(src, at) : vec4(texelFetch(usampler2D(numbers, how), ivec2(gl_FragCoord.xy), 0));
    depth = fwidth(pow(length(refract(at, uv, 0.5)), 2.0)) + dot(dFdy(at), smoothstep(0.0, 1.0, outerProduct(at, uv)[1]));
}
