// For GL alone. A picture's first row is its top row, and a fragment shader expects the bottom row there. So these functions
// take the place of the built-in ones. A picture has one level, so a bias, a level and a gradient change nothing.
vec4 ks_gl_texture(sampler2D s, vec2 p) { return ks_filtered(s, vec2(p.x, 1.0 - p.y)); }
vec4 ks_gl_texture(sampler2D s, vec2 p, float bias) { return ks_gl_texture(s, p); }
vec4 ks_gl_textureLod(sampler2D s, vec2 p, float level) { return ks_gl_texture(s, p); }
vec4 ks_gl_textureGrad(sampler2D s, vec2 p, vec2 dx, vec2 dy) { return ks_gl_texture(s, p); }
vec4 ks_gl_textureOffset(sampler2D s, vec2 p, ivec2 by) { return ks_gl_texture(s, p + vec2(by) / vec2(textureSize(s, 0))); }
vec4 ks_gl_textureOffset(sampler2D s, vec2 p, ivec2 by, float bias) { return ks_gl_textureOffset(s, p, by); }
vec4 ks_gl_textureLodOffset(sampler2D s, vec2 p, float level, ivec2 by) { return ks_gl_textureOffset(s, p, by); }
vec4 ks_gl_textureGradOffset(sampler2D s, vec2 p, vec2 dx, vec2 dy, ivec2 by) { return ks_gl_textureOffset(s, p, by); }
vec4 ks_gl_textureProj(sampler2D s, vec3 p) { return ks_gl_texture(s, p.xy / p.z); }
vec4 ks_gl_textureProj(sampler2D s, vec4 p) { return ks_gl_texture(s, p.xy / p.w); }
vec4 ks_gl_textureProj(sampler2D s, vec3 p, float bias) { return ks_gl_textureProj(s, p); }
vec4 ks_gl_textureProj(sampler2D s, vec4 p, float bias) { return ks_gl_textureProj(s, p); }
vec4 ks_gl_textureProjLod(sampler2D s, vec3 p, float level) { return ks_gl_textureProj(s, p); }
vec4 ks_gl_textureProjLod(sampler2D s, vec4 p, float level) { return ks_gl_textureProj(s, p); }
vec4 ks_gl_textureGather(sampler2D s, vec2 p, int c) { p.y = 1.0 - p.y; return (c == 0 ? textureGather(s, p, 0) : c == 1 ? textureGather(s, p, 1) : c == 2 ? textureGather(s, p, 2) : textureGather(s, p, 3)).wzyx; }
vec4 ks_gl_textureGather(sampler2D s, vec2 p) { return ks_gl_textureGather(s, p, 0); }
vec4 ks_gl_texelFetch(sampler2D s, ivec2 p, int level) { return texelFetch(s, ivec2(p.x, textureSize(s, 0).y - 1 - p.y), 0); }
vec4 ks_gl_texelFetchOffset(sampler2D s, ivec2 p, int level, ivec2 by) { return ks_gl_texelFetch(s, p + by, 0); }
#define ks_gl_dFdy(value) (-dFdy(value))
#define ks_gl_dFdyFine(value) (-dFdyFine(value))
#define ks_gl_dFdyCoarse(value) (-dFdyCoarse(value))
