// Eight octaves of value noise from an integer hash.
#version 300 es
precision highp float;
uniform vec2 u_resolution;
out vec4 colour;

float hash(ivec2 p) {
    int n = p.x * 374761393 + p.y * 668265263;
    n = (n ^ (n >> 13)) * 1274126177;
    return float(n >> 8 & 0xffff) / 65535.0;
}

float valueNoise(vec2 p) {
    ivec2 cell = ivec2(floor(p));
    vec2 f = smoothstep(0.0, 1.0, fract(p));
    return mix(mix(hash(cell), hash(cell + ivec2(1, 0)), f.x), mix(hash(cell + ivec2(0, 1)), hash(cell + 1), f.x), f.y);
}

void main() {
    vec2 p = 4.0 * gl_FragCoord.xy / u_resolution.y;
    float sum = 0.0;
    float weight = 0.5;
    for (int i = 0; i < 8; i++) {
        sum += weight * valueNoise(p);
        p = mat2(1.6, 1.2, -1.2, 1.6) * p;
        weight *= 0.5;
    }
    colour = vec4(mix(vec3(0.1, 0.3, 0.8), vec3(1.0), sum * sum), 1.0);
}
