#version 330 core

// Maps the summed light of glowing points to the range from the background colour to white.
uniform sampler2D picture; // summed light
uniform vec4 background;
out vec4 color;

void main() {
    vec3 light = texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb;
    color = vec4(mix(background.rgb, vec3(1.0), pow(1.0 - exp(-max(light, 0.0)), vec3(0.75))), 1.0);
}
