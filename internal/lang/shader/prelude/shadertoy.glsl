// Shadertoy. Its months count from 0.
#define HW_PERFORMANCE 1
uniform float iTime; // @bind time @if_used
uniform float iTimeDelta; // @bind dt @if_used
uniform int iFrame; // @bind frame @if_used
uniform int ks_is_buffer; // @bind feeds_shader
uniform sampler2D iChannel0; // @if_used
uniform sampler2D iChannel1; // @if_used
uniform sampler2D iChannel2; // @if_used
uniform sampler2D iChannel3; // @if_used
vec3 iResolution = vec3(ks_resolution, 1);
float iGlobalTime = ks_seconds;
float iFrameRate = iTimeDelta > 0.0 ? 1.0 / iTimeDelta : 60.0;
float iChannelTime[4] = float[4](iTime, iTime, iTime, iTime);
const float iSampleRate = 44100.0;
vec4 iDate = ks_date + vec4(0, -1, 0, iTime);
vec4 iMouse = ks_last_drag;
