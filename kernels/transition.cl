#include <divide.h>
#include <luma.h>
#include <random.h>

enum Kind {
    FADE, FADE_BLACK, FADE_WHITE, WIPE_LEFT, WIPE_RIGHT, WIPE_UP, WIPE_DOWN,
    CIRCLE_OPEN, CIRCLE_CLOSE, CLOCK, BLINDS, DISSOLVE, LUMA
};

// Returns when a pixel switches to the second picture, from 0 for the earliest pixel to 1 for the latest.
float switch_time(int kind, float3 first, int2 p, float2 uv, int2 size) {
    float2 extent = convert_float2(size);
    float2 d = convert_float2(p) + 0.5f - 0.5f * extent;
    switch (kind) {
    case WIPE_LEFT: return 1.0f - uv.x;
    case WIPE_RIGHT: return uv.x;
    case WIPE_UP: return 1.0f - uv.y;
    case WIPE_DOWN: return uv.y;
    case CIRCLE_OPEN: return 2.0f * native_sqrt(dot(d, d) / dot(extent, extent));
    case CIRCLE_CLOSE: return 1.0f - 2.0f * native_sqrt(dot(d, d) / dot(extent, extent));
    case CLOCK: return 0.5f - 0.5f * M_1_PI_F * atan2(d.x, d.y);
    case BLINDS: return (10 * p.x + 5) % size.x / extent.x;
    case DISSOLVE: return fraction_of(hash_at(p, 0));
    }
    return clamp(luma(first), 0.0f, 1.0f);
}

// Mixes the fraction t of b with the rest of a. Under weigh_alpha, each colour is weighted by its share of the
// result's alpha.
float4 crossfade(float4 a, float4 b, float t, bool weigh_alpha) {
    float4 c = (1.0f - t) * a + t * b;
    if (!weigh_alpha || a.w == b.w || c.w <= 0.0f) return c;
    float share = t * b.w / c.w;
    return (float4)((1.0f - share) * a.xyz + share * b.xyz, c.w);
}

// Goes from the first picture to the second over the frames.
float4 transition(float4 first, float4 second, int2 p, float2 uv, int2 size,
                  // @menu Fade, FadeBlack, FadeWhite, WipeLeft, WipeRight, WipeUp, WipeDown, CircleOpen, CircleClose, Clock, Blinds, Dissolve, Luma
                  int kind,       // @limit 0 12
                  float progress, // As in FFmpeg's xfade, 1 is the first picture and 0 the second. @bind progress @limit 0 1
                  float softness, // The width of a wipe's edge, as a part of its way. @default 0.05 @range 0 1 @limit 0 1e6
                  bool weigh_alpha) // Off treats alpha as data, like any other channel. @default 1 @limit 0 1
{
    if (progress >= 1.0f) return first;
    if (progress <= 0.0f) return second;

    float done = 1.0f - progress;
    if (kind == FADE_BLACK || kind == FADE_WHITE) {
        float4 solid = (float4)((float3)(kind == FADE_WHITE ? 1.0f : 0.0f), 1.0f);
        float4 picture = done < 0.5f ? first : second;
        float shown = fabs(2.0f * done - 1.0f);
        return picture.w == 1.0f ? mix(solid, picture, shown) : crossfade(solid, picture, shown, weigh_alpha);
    }
    if (kind != FADE) {
        float3 visible = weigh_alpha ? first.w * first.xyz : first.xyz;
        softness = clamp(softness, 1e-6f, 1e6f);
        done = quick_divide(done * (1.0f + softness) - switch_time(kind, visible, p, uv, size), softness);
        done = clamp(done, 0.0f, 1.0f);
    }
    return crossfade(first, second, done, weigh_alpha);
}
