// The uniforms of glslViewer, The Book of Shaders and GLSL Sandbox. Each is supplied only to a shader that declares it.
uniform float u_time; // @bind time
uniform float u_delta; // @bind dt
uniform int u_frame; // @bind frame
uniform vec2 u_resolution; // @bind size
vec4 u_date = ks_date + vec4(0, 0, 0, ks_seconds);
vec2 u_mouse = ks_hover.xy;
vec2 mouse = ks_hover.xy / ks_resolution;
