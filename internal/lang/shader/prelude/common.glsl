// What the other preludes are made of. ks_drag counts rows from the top.
uniform vec2 ks_resolution; // @bind size @if_used
uniform float ks_seconds; // @bind time @if_used
uniform vec4 ks_drag; // @bind drag @if_used
uniform vec3 ks_pointer; // @bind mouse @if_used
uniform vec4 ks_date = vec4(2000, 1, 1, 0); // The year, month, day and second at which frame 0 lies. @range 0 86400 @if_used
out vec4 ks_dst;
