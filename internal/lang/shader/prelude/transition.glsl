// gl-transitions.
uniform sampler2D ks_from;
uniform sampler2D ks_to;
uniform float progress; // @bind rising_progress
float ratio = ks_resolution.x / ks_resolution.y;
vec4 getFromColor(vec2 uv) { return texture(ks_from, uv); }
vec4 getToColor(vec2 uv) { return texture(ks_to, uv); }
