// The blend modes of the W3C's Compositing and Blending Level 1, plus Add and Subtract. As in that specification, b is
// the colour of the backdrop (the base) and s is the colour of the source (the layer).

#include <divide.h>

enum Mode {
    NORMAL, MULTIPLY, SCREEN, OVERLAY, DARKEN, LIGHTEN, DODGE, BURN, HARD_LIGHT, SOFT_LIGHT, DIFFERENCE, EXCLUSION,
    HUE, SATURATION, COLOR, LUMINOSITY, ADD, SUBTRACT
};

float min_channel(float3 c) { return fmin(c.x, fmin(c.y, c.z)); }

float max_channel(float3 c) { return fmax(c.x, fmax(c.y, c.z)); }

float luminosity(float3 c) { return 0.3f * c.x + 0.59f * c.y + 0.11f * c.z; }

// Gives c the luminosity of another colour, and then pulls c towards grey until it fits into 0 to 1 (the W3C's SetLum).
float3 with_luminosity(float3 c, float3 other) {
    float l = luminosity(other);
    c += l - luminosity(c);
    float low = min_channel(c);
    float high = max_channel(c);
    if (low < 0.0f) c = l + (c - l) * quick_divide(fmax(l, 0.0f), fmax(l - low, 1e-20f));
    if (high > 1.0f) c = l + (c - l) * quick_divide(fmax(1.0f - l, 0.0f), fmax(high - l, 1e-20f));
    return c;
}

// Gives c the saturation of another colour (the W3C's SetSat).
float3 with_saturation(float3 c, float3 other) {
    return (c - min_channel(c)) *
           quick_divide(max_channel(other) - min_channel(other), fmax(max_channel(c) - min_channel(c), 1e-20f));
}

float3 hard_light(float3 b, float3 s) { return select(1.0f - 2.0f * (1.0f - b) * (1.0f - s), 2.0f * b * s, s <= 0.5f); }

float3 soft_light(float3 b, float3 s) {
    float3 lifted = select(native_sqrt(fmax(b, 0.0f)), ((16.0f * b - 12.0f) * b + 4.0f) * b, b <= 0.25f);
    return b + (2.0f * s - 1.0f) * select(lifted - b, b * (1.0f - b), s <= 0.5f);
}

float3 dodge(float3 b, float3 s) { return clamp(quick_divide(b, fmax(1.0f - s, 1e-20f)), 0.0f, 1.0f); }

// Returns the blended colour for two opaque pixels.
float3 blend_colours(int mode, float3 b, float3 s) {
    switch (mode) {
    case MULTIPLY: return b * s;
    case SCREEN: return b + s - b * s;
    case OVERLAY: return hard_light(s, b);
    case DARKEN: return fmin(b, s);
    case LIGHTEN: return fmax(b, s);
    case DODGE: return dodge(b, s);
    case BURN: return 1.0f - dodge(1.0f - b, 1.0f - s);
    case HARD_LIGHT: return hard_light(b, s);
    case SOFT_LIGHT: return soft_light(b, s);
    case DIFFERENCE: return fabs(b - s);
    case EXCLUSION: return b + s - 2.0f * b * s;
    case HUE: return with_luminosity(with_saturation(s, b), b);
    case SATURATION: return with_luminosity(with_saturation(b, s), b);
    case COLOR: return with_luminosity(s, b);
    case LUMINOSITY: return with_luminosity(b, s);
    case ADD: return b + s;
    case SUBTRACT: return fmax(b - s, 0.0f);
    }
    return s;
}

// Lays the second picture over the first.
float4 blend(float4 base, float4 layer,
             // @menu Normal, Multiply, Screen, Overlay, Darken, Lighten, Dodge, Burn, HardLight, SoftLight, Difference, Exclusion, Hue, Saturation, Color, Luminosity, Add, Subtract
             int mode,         // @limit 0 17
             float opacity,    // @default 1 @range 0 1 @limit 0 1
             bool weigh_alpha) // Off blends the colours as if both were opaque, and mixes alpha by the opacity alone. @default 1 @limit 0 1
{
    float3 blended = blend_colours(mode, base.xyz, layer.xyz);
    if (!weigh_alpha) return (1.0f - opacity) * base + opacity * (float4)(blended, layer.w);

    // Composite source-over. Where the base is transparent, the layer shows with its own, unblended colour.
    float layer_share = clamp(layer.w * opacity, 0.0f, 1.0f);
    float base_share = base.w * (1.0f - layer_share);
    float alpha = layer_share + base_share;
    float3 top = (1.0f - base.w) * layer.xyz + base.w * blended;
    return layer_share > 0.0f ? (float4)((layer_share * top + base_share * base.xyz) * quick_recip(alpha), alpha)
                              : base;
}
