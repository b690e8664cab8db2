// What the other preludes are made of. ks_drag and ks_pointer count rows from the top, and ks_last_drag and ks_hover from the bottom.
uniform vec2 ks_resolution; // @bind size @if_used
uniform float ks_seconds; // @bind time @if_used
uniform vec4 ks_drag; // @bind drag @if_used
uniform vec3 ks_pointer; // @bind mouse @if_used
uniform vec4 ks_date = vec4(2000, 1, 1, 0); // The year, month, day and second at which frame 0 lies. @range 0 86400 @if_used
vec4 ks_hover = ks_pointer.xy == vec2(0) ? vec4(0) : vec4(ks_pointer.x, ks_resolution.y - ks_pointer.y, ks_pointer.z, 0);
vec4 ks_last_drag = ks_drag == vec4(0) ? vec4(0) : vec4(ks_drag.x, ks_resolution.y - ks_drag.y, ks_drag.z, (ks_drag.z + ks_drag.w < 0.0 ? -1.0 : 1.0) * (ks_resolution.y - abs(ks_drag.w)));
out vec4 ks_dst;
