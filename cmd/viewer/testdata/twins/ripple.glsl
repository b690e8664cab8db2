// Fades through rings that spread from the centre.

uniform float rings; // = 40.0

vec4 transition(vec2 uv) {
    vec2 outward = uv - 0.5;
    vec2 at = uv + 0.05 * outward * sin(rings * length(outward * vec2(ratio, 1.0)) - 20.0 * progress) * sin(3.14159 * progress);
    return mix(getFromColor(at), getToColor(at), smoothstep(0.2, 0.8, progress));
}
