// ISF, in both of its stages.
uniform int PASSINDEX;
uniform vec2 RENDERSIZE; // @bind size @if_used
uniform float TIME; // @bind time @if_used
uniform float TIMEDELTA; // @bind dt @if_used
uniform int FRAMEINDEX; // @bind frame @if_used
vec4 DATE = ks_date + vec4(0, 0, 0, TIME);
vec2 IMG_SIZE(sampler2D image) { return vec2(textureSize(image, 0)); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 at) { return textureLod(image, at, 0.0); }
vec4 IMG_PIXEL(sampler2D image, vec2 at) { return textureLod(image, at / IMG_SIZE(image), 0.0); }
#define IMG_THIS_NORM_PIXEL(image) IMG_NORM_PIXEL(image, isf_FragNormCoord)
#define IMG_THIS_PIXEL(image) IMG_NORM_PIXEL(image, isf_FragNormCoord)
